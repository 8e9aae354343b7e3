#include "report/study_columns.hpp"

#include <cmath>
#include <map>

namespace eiv::report {

template <class Cell>
void TableBuilder::add(std::string_view name, Cell cell) {
  if (place_ == table_.columns.size())
    table_.columns.push_back({std::string(name), std::vector<Cell>()});
  std::get<std::vector<Cell>>(table_.columns[place_++].cells).push_back(std::move(cell));
}

void TableBuilder::number(std::string_view name, double value) { add(name, value); }

void TableBuilder::text(std::string_view name, std::string_view value) {
  add(name, std::string(value));
}

void TableBuilder::estimate(std::string_view name, double value, double mcse) {
  number(name, value);
  number(std::string(name) + "_mcse", mcse);
}

void TableBuilder::setting(const StudyResult& result, const StudyRow& row) {
  for (const DesignValue& factor : result.designs[row.design].factors) {
    std::visit([&](const auto& value) { add(factor.name, value); }, factor.value);
  }
  const StudyEstimator& estimator = result.estimators[row.estimator];
  text("label", estimator.label);
  text("method", estimator.method->name);
  for (const Parameter& parameter : parameters()) {
    number(parameter.name, tuning_value(result, row, parameter));
  }
  text("safeguards", estimator.method->has_safeguards ? name(row.tuning.safeguards) : "");
  text("refit", estimator.refit ? "true" : "false");
}

void TableBuilder::clear() {
  for (DataTable::Column& column : table_.columns) {
    std::visit([](auto& cells) { cells.clear(); }, column.cells);
  }
}

double tuning_value(const StudyResult& result, const StudyRow& row, const Parameter& parameter) {
  const double value = row.tuning.*parameter.value;
  return result.estimators[row.estimator].method->uses(parameter) && std::isfinite(value) ? value
                                                                                          : blank;
}

}  // namespace eiv::report

namespace eiv {

std::size_t DataTable::rows() const {
  if (columns.empty()) return 0;
  return std::visit([](const auto& cells) { return cells.size(); }, columns.front().cells);
}

DataTable summary_table(const StudyResult& result) {
  std::map<std::pair<std::size_t, const Measure*>, const Slope*> slopes;
  for (const Slope& slope : result.slopes) {
    for (const std::size_t row : slope.rows) slopes[{row, slope.measure}] = &slope;
  }
  const Slope none{.rows = {}, .value = report::blank, .mcse = report::blank};
  report::TableBuilder table;
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    const StudyRow& row = result.rows[i];
    table.setting(result, row);
    table.count("replications", row.replications);
    table.count("failed", row.failed);
    for (const Measure& measure : measures()) {
      table.estimate(measure.name, (row.*measure.estimate).value, (row.*measure.estimate).mcse);
    }
    for (const Measure& measure : measures()) {
      if (!measure.sloped || slopes.empty()) continue;
      const auto found = slopes.find({i, &measure});
      const Slope& slope = found != slopes.end() ? *found->second : none;
      table.estimate(std::string(measure.name) + "_slope", slope.value, slope.mcse);
    }
    table.end_row();
  }
  return std::move(table).table();
}

DataTable differences_table(const StudyResult& result) {
  const std::size_t settings = result.rows.size() / result.designs.size();
  report::TableBuilder table;
  const auto add = [&](const StudyRow& row) {
    table.setting(result, row);
    table.text("baseline", result.estimators[result.rows[result.baseline].estimator].label);
    table.count("pairs", row.pairs);
    std::size_t m = 0;
    for (const Measure& measure : measures()) {
      if (!measure.paired) continue;
      const auto [value, mcse] = row.pairs > 0 ? row.differences.at(m++) : Difference{};
      table.estimate(measure.name, value, mcse);
    }
    table.end_row();
  };
  add(result.rows.at(0));
  table.clear();
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    if (i % settings != result.baseline) add(result.rows[i]);
  }
  return std::move(table).table();
}

DataTable timing_table(const StudyResult& result) {
  report::TableBuilder table;
  for (const StudyRow& row : result.rows) {
    table.setting(result, row);
    table.estimate(running_time.name, row.seconds.value, row.seconds.mcse);
    table.end_row();
  }
  return std::move(table).table();
}

}  // namespace eiv
