#include "report/study_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "report/plot.hpp"
#include "report/study_tables.hpp"
#include "study/designs.hpp"

namespace eiv::report {
namespace {

constexpr std::string_view bars = "Bars are 95% Monte Carlo intervals.";

Range interval(const Estimate& estimate) {
  constexpr double normal_quantile = 1.96;
  return {estimate.value - normal_quantile * estimate.mcse,
          estimate.value + normal_quantile * estimate.mcse};
}

std::string capitalised(std::string_view title) {
  return fmt::format("{:c}{}", std::toupper(title.front()), title.substr(1));
}

/// RMSE first.
std::vector<const Measure*> plotted(const StudyResult& result) {
  std::vector<const Measure*> all = result.shown;
  const auto rmse = std::ranges::find(all, "rmse", &Measure::name);
  if (rmse != all.end()) std::rotate(all.begin(), rmse, rmse + 1);
  return all;
}

bool spans_decade(std::span<const Point> points) {
  const auto [low, high] = std::ranges::minmax(points, {}, &Point::x);
  return low.x > 0 && high.x >= 8 * low.x;
}

std::string where(const std::string& factors) { return factors.empty() ? "" : ", at " + factors; }

/// Designs that differ in one numeric factor alone.
struct Line {
  std::size_t factor = 0;
  std::vector<std::size_t> designs;
};

std::vector<Line> find_lines(const StudyResult& result) {
  std::vector<Line> lines;
  for (std::size_t f = 0; f < result.designs.front().factors.size(); ++f) {
    if (!std::holds_alternative<double>(result.designs.front().factors[f].value)) continue;
    std::map<std::string, std::size_t> places;
    for (std::size_t d = 0; d < result.designs.size(); ++d) {
      std::vector<DesignValue> others = result.designs[d].factors;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(f));
      const auto [place, fresh] = places.try_emplace(study::describe(others), lines.size());
      (fresh ? lines.emplace_back(Line{f, {}}) : lines[place->second]).designs.push_back(d);
    }
    std::erase_if(lines, [](const Line& line) { return line.designs.size() < 2; });
  }
  return lines;
}

/// All the settings if there is room, and otherwise each label's with the lowest RMSE.
std::vector<std::size_t> choose_settings(const StudyResult& result,
                                         std::span<const std::size_t> designs, std::size_t room) {
  const auto rows = rows_of(result, 0);
  std::map<std::string, std::pair<double, std::size_t>> best;
  for (std::size_t s = 0; s < rows.size(); ++s) {
    double sum = 0;
    for (const std::size_t d : designs)
      sum += std::fmin(rows_of(result, d)[s].rmse.value, HUGE_VAL);
    const std::string rival =
        rows.size() <= room ? std::to_string(s) : result.estimators[rows[s].estimator].label;
    auto& leader = best.try_emplace(rival, sum, s).first->second;
    leader = std::min(leader, {sum, s});
  }
  std::vector<std::size_t> chosen;
  chosen.reserve(best.size());
  for (const auto& [rival, leader] : best) chosen.push_back(leader.second);
  std::ranges::sort(chosen);
  return chosen;
}

std::string choice_note(std::size_t chosen, std::size_t all) {
  return chosen == all ? "" : " Each estimator is shown at its setting with the lowest RMSE.";
}

void add_line(const StudyResult& result, const Line& line, const Measure& measure,
              std::span<const std::string> names, Figures& figures) {
  const std::string& factor = result.designs.front().factors[line.factor].name;
  LinePlot plot{.x_title = factor, .y_title = std::string(measure.title), .dots = true};
  for (const std::size_t s : choose_settings(result, line.designs, palette_size)) {
    Series series{names[s], {}, static_cast<int>(plot.series.size())};
    for (const std::size_t d : line.designs) {
      const Estimate& estimate = rows_of(result, d)[s].*measure.estimate;
      series.points.push_back({std::get<double>(result.designs[d].factors[line.factor].value),
                               estimate.value, interval(estimate)});
    }
    plot.series.push_back(std::move(series));
  }
  plot.logarithmic_y = factor == "n" && measure.sloped;  // A rate is then a straight line.
  plot.logarithmic = plot.logarithmic_y || spans_decade(plot.series.front().points);
  figures.add(factor, measure,
              fmt::format("{} against {}{}. {}{}", capitalised(measure.title), factor,
                          where(VaryingFactors(result).describe(line.designs.front(), factor)),
                          bars, choice_note(plot.series.size(), names.size())),
              draw(plot));
}

void add_side_by_side(const StudyResult& result, std::size_t design, const Measure& measure,
                      std::span<const std::string> names, Figures& figures) {
  constexpr std::size_t most_plotted_rows = 25;
  IntervalPlot plot{.x_title = std::string(measure.title)};
  for (const std::size_t s : choose_settings(result, {&design, 1}, most_plotted_rows)) {
    const Estimate& estimate = rows_of(result, design)[s].*measure.estimate;
    plot.rows.push_back({names[s], estimate.value, interval(estimate)});
  }
  figures.add("design", measure,
              fmt::format("{} in design {}{}. {}{}", capitalised(measure.title), design + 1,
                          where(VaryingFactors(result).describe(design)), bars,
                          choice_note(plot.rows.size(), names.size())),
              draw(plot));
}

/// One estimator's rows in one design that differ in one or two parameters alone.
struct Sheet {
  std::vector<const Parameter*> axes;
  std::string rest;  ///< The tuning that tells it from the estimator's other sheets.
  std::vector<const StudyRow*> rows;
};

std::vector<double> levels(std::span<const StudyRow* const> rows, const Parameter& parameter) {
  std::set<double> values;
  for (const StudyRow* row : rows) {
    if (std::isfinite(row->tuning.*parameter.value)) values.insert(row->tuning.*parameter.value);
  }
  return {values.begin(), values.end()};
}

std::vector<Sheet> find_sheets(std::span<const StudyRow* const> rows) {
  std::vector<const Parameter*> varying;
  for (const Parameter& parameter : parameters()) {
    if (levels(rows, parameter).size() > 1) varying.push_back(&parameter);
  }
  if (varying.empty()) return {};
  std::ranges::sort(varying, {}, [&](const Parameter* parameter) {
    return std::pair(-std::ssize(levels(rows, *parameter)), parameter);
  });
  const auto others = varying.begin() + std::min<std::ptrdiff_t>(std::ssize(varying), 2);
  const bool guards = std::ranges::any_of(rows, [&](const StudyRow* row) {
    return row->tuning.safeguards != rows[0]->tuning.safeguards;
  });
  std::map<std::string, std::vector<const StudyRow*>> groups;
  for (const StudyRow* row : rows) {
    std::string rest = guards ? fmt::format(", safeguards {}", name(row->tuning.safeguards)) : "";
    for (const Parameter* parameter : std::span(others, varying.end())) {
      rest += fmt::format(", {} {:.4g}", parameter->name, row->tuning.*parameter->value);
    }
    groups[rest].push_back(row);
  }
  std::vector<Sheet> sheets;
  sheets.reserve(groups.size());
  for (auto& [rest, own] : groups)
    sheets.push_back({{varying.begin(), others}, rest, std::move(own)});
  return sheets;
}

/// Listed settings need not make a grid, and two points make no curve.
bool is_worth_drawing(const Sheet& sheet) {
  constexpr std::size_t most_cells = 2500;
  std::size_t cells = 1;
  for (const Parameter* axis : sheet.axes) cells *= levels(sheet.rows, *axis).size();
  return sheet.rows.size() > 2 && cells <= most_cells && 3 * sheet.rows.size() > 2 * cells;
}

std::string draw_sheet(const Sheet& sheet, const Measure& measure) {
  const Parameter& across = *sheet.axes.front();
  if (sheet.axes.size() == 1) {
    Series series{"", {}, 0};
    for (const StudyRow* row : sheet.rows) {
      const Estimate& estimate = row->*measure.estimate;
      series.points.push_back({row->tuning.*across.value, estimate.value, interval(estimate)});
    }
    return draw(LinePlot{.x_title = std::string(across.name),
                         .y_title = std::string(measure.title),
                         .logarithmic = spans_decade(series.points),
                         .dots = true,
                         .series = {series}});
  }
  const Parameter& up = *sheet.axes.back();
  HeatMap map{std::string(across.name), std::string(up.name), std::string(measure.title),
              levels(sheet.rows, across), levels(sheet.rows, up)};
  map.values.assign(map.xs.size() * map.ys.size(), std::nan(""));
  for (const StudyRow* row : sheet.rows) {
    const std::size_t x = std::ranges::find(map.xs, row->tuning.*across.value) - map.xs.begin();
    const std::size_t y = std::ranges::find(map.ys, row->tuning.*up.value) - map.ys.begin();
    if (x == map.xs.size() || y == map.ys.size()) continue;
    map.values[y * map.xs.size() + x] = (row->*measure.estimate).value;
  }
  return draw(map);
}

}  // namespace

bool Figures::has_room() {
  left_out += shown.size() < most ? 0 : 1;
  return shown.size() < most;
}

void Figures::add(std::string_view kind, const Measure& measure, std::string caption,
                  std::string drawings) {
  shown.push_back({fmt::format("{}-{}-{}", measure.name, kind, shown.size() + 1),
                   std::move(caption), std::move(drawings)});
}

Figures factor_figures(const StudyResult& result) {
  const std::vector<std::string> names = setting_names(result);
  const std::vector<Line> lines = find_lines(result);
  std::vector<bool> on_line(result.designs.size());
  for (const Line& line : lines) {
    for (const std::size_t d : line.designs) on_line[d] = true;
  }
  Figures figures;
  for (const Measure* measure : plotted(result)) {
    const auto empty = [&](const StudyRow& row) {
      return std::isnan((row.*measure->estimate).value);
    };
    if (std::ranges::all_of(result.rows, empty)) continue;
    for (const Line& line : lines) {
      if (figures.has_room()) add_line(result, line, *measure, names, figures);
    }
    for (std::size_t d = 0; d < on_line.size(); ++d) {
      if (!on_line[d] && figures.has_room()) add_side_by_side(result, d, *measure, names, figures);
    }
  }
  return figures;
}

Figures tuning_figures(const StudyResult& result) {
  const Measure& measure = *plotted(result).front();
  Figures figures;
  for (std::size_t d = 0; d < result.designs.size(); ++d) {
    std::map<std::size_t, std::vector<const StudyRow*>> by_estimator;
    for (const StudyRow& row : rows_of(result, d)) by_estimator[row.estimator].push_back(&row);
    for (const auto& [estimator, rows] : by_estimator) {
      for (const Sheet& sheet : find_sheets(rows)) {
        if (!is_worth_drawing(sheet) || !figures.has_room()) continue;
        figures.add("tuning", measure,
                    fmt::format("{} of {}{} in design {}{}. {}", capitalised(measure.title),
                                result.estimators[estimator].label, sheet.rest, d + 1,
                                where(VaryingFactors(result).describe(d)),
                                sheet.axes.size() == 1 ? bars : "The lowest value has a frame."),
                    draw_sheet(sheet, measure));
      }
    }
  }
  return figures;
}

}  // namespace eiv::report

std::vector<eiv::StudyPlot> eiv::study_plots(const StudyResult& result) {
  std::vector<StudyPlot> plots;
  for (const report::Figures& figures :
       {report::factor_figures(result), report::tuning_figures(result)}) {
    for (const auto& [name, caption, drawings] : figures.shown) {
      plots.push_back({name, caption, report::svg_document(drawings)});
    }
  }
  return plots;
}
