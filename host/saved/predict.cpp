#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "data/name_index.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"
#include "eiv/model.hpp"
#include "saved/matching.hpp"

namespace eiv {
namespace {

using data::Table;
using data::Words;

/// The prediction that each row belongs to: its own, or its subject's.
struct Groups {
  std::vector<int> of_row;
  std::size_t count = 0;
};

/// The mean of one covariate's readings in each group; NaN without any.
class Means {
 public:
  explicit Means(const Groups& groups)
      : groups_(&groups), sums_(groups.count), counts_(groups.count) {}

  void add(const auto& readings) {
    for (std::size_t i = 0; i < readings.size(); ++i) {
      if (std::isnan(readings[i])) continue;
      sums_[groups_->of_row[i]] += readings[i];
      ++counts_[groups_->of_row[i]];
    }
  }

  std::vector<double> take() {
    for (std::size_t g = 0; g < sums_.size(); ++g) sums_[g] /= counts_[g];
    return std::move(sums_);
  }

 private:
  const Groups* groups_;
  std::vector<double> sums_;
  std::vector<double> counts_;
};

void add_term(const Rule& rule, std::size_t term, std::span<const double> z,
              std::span<double> predictions) {
  for (std::size_t i = 0; i < z.size(); ++i) {
    predictions[i] += rule.coefficients[term].value * (std::isnan(z[i]) ? rule.means[term] : z[i]);
  }
}

/// Python writes True, R writes TRUE, and JSON true.
std::string level_key(const std::string& level) {
  std::string bare = data::lower(level);
  return bare == "true" || bare == "false" ? bare : level;
}

/// Each row's level among the factor's, or NaN.
std::vector<double> levels_of(const Table& table, std::size_t j, const Factor& factor,
                              const PredictOptions& options, Predictions& out) {
  std::vector<double> rows(table.rows, std::nan(""));
  if (!table.words.contains(j)) return rows;
  const Words& words = table.words.at(j);
  std::unordered_map<std::string, double> known;
  for (double code = 0; const std::string& level : factor.levels) known[level] = code++;
  for (const std::string& level : factor.levels) known.emplace(level_key(level), known[level]);
  std::vector<double> codes;
  std::vector<std::string> unseen;
  for (const std::string& level : words.levels) {
    const auto found = known.find(known.contains(level) ? level : level_key(level));
    if (found == known.end() && !options.unseen_as_missing) {
      throw InputError(fmt::format(
          "{} holds {}, a category that the fit never saw (it saw {}): mend it, or set --unseen "
          "to missing",
          table.place(j, codes.size()), data::quoted(level), data::some_of(factor.levels)));
    }
    if (found == known.end()) unseen.push_back(level);
    codes.push_back(found == known.end() ? std::nan("") : found->second);
  }
  if (!unseen.empty()) {
    out.notes.push_back(fmt::format("new categories of {}, taken as missing: {}",
                                    data::quoted(factor.name), data::some_of(unseen)));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (words.codes[i] != Words::none) rows[i] = codes[words.codes[i]];
  }
  return rows;
}

std::vector<double> indicator(std::vector<double> levels, int own) {
  for (double& level : levels) {
    if (!std::isnan(level)) level = level == own ? 1 : 0;
  }
  return levels;
}

void add_inputs(const Model& model, std::span<const saved::Input> inputs, const Table& table,
                const Groups& groups, const PredictOptions& options, Predictions& out) {
  const Rule& rule = model.rule(options.covariates);
  out.values.assign(groups.count, rule.intercept);
  std::vector<bool> filled(groups.count);
  std::vector<std::string> gappy;
  for (const saved::Input& input : inputs) {
    const Factor* factor = input.factor;
    std::vector<double> levels;
    if (factor != nullptr) levels = levels_of(table, input.columns.front(), *factor, options, out);
    std::vector<double> z;
    for (std::size_t term = input.first_term; term < input.end_term; ++term) {
      Means means(groups);
      for (const std::size_t j : input.columns) {
        if (factor != nullptr) {
          means.add(indicator(levels, rule.coefficients[term].column - factor->first + 1));
        } else {
          table.require_numbers(j);
          means.add(table.column(j));
        }
      }
      z = means.take();
      add_term(rule, term, z, out.values);
    }
    if (std::ranges::none_of(z, [](double v) { return std::isnan(v); })) continue;
    for (std::size_t g = 0; g < z.size(); ++g) filled[g] = filled[g] || std::isnan(z[g]);
    gappy.push_back(factor != nullptr ? factor->name
                                      : model.names[rule.coefficients[input.first_term].column]);
  }
  if (gappy.empty()) return;
  out.notes.push_back(fmt::format("in {} of {}, the fitted rows' mean stood in for a missing {}",
                                  std::ranges::count(filled, true),
                                  data::counted(groups.count, "prediction"), data::some_of(gappy)));
}

/// Requests the column that labels the predictions, if there is one. True if it is the subject's.
bool request_labels(const Model& model, const data::Source& source, const PredictOptions& options,
                    data::Request& request, Predictions& out) {
  const data::NameIndex index(source.header().names);
  const auto subject = model.subject.empty() ? std::nullopt : index.find(model.subject);
  auto at = subject;
  if (!options.id.empty()) at = index.require(options.id, "--id, " + source.file());
  if (subject && at != subject) {
    throw InputError(fmt::format("the predictions are for each {}, which labels them: drop --id",
                                 data::quoted(model.subject)));
  }
  if (!subject && !model.subject.empty()) {
    out.notes.push_back(fmt::format("the table has no column {}, so each row is its own subject",
                                    data::quoted(model.subject)));
  }
  if (at) {
    request.columns.push_back({*at, true});
    out.label_name = source.header().names[*at];
  }
  return subject.has_value();
}

Groups group_rows(Table& table, bool by_subject, Predictions& out) {
  if (by_subject) {
    Words words = table.take_subjects();
    out.labels = std::move(words.levels);
    return {std::move(words.codes), out.labels.size()};
  }
  if (!out.label_name.empty()) {
    const Words& words = table.words[table.names.size() - 1];
    for (const int code : words.codes) {
      out.labels.push_back(code == Words::none ? "" : words.levels[code]);
    }
    out.labels.resize(table.rows);
  }
  Groups groups{std::vector<int>(table.rows), table.rows};
  std::ranges::iota(groups.of_row, 0);
  return groups;
}

Predictions predict_rows(const Model& model, data::Source source, const PredictOptions& options) {
  Predictions out;
  out.notes.emplace_back(
      options.covariates == Covariates::exact
          ? "the new covariates are taken as exact, so the corrected coefficients were used"
          : "the new covariates are taken to be as noisy as the fitted ones, so the attenuated "
            "coefficients were used (--covariates exact if they have no error)");
  std::ranges::copy(source.header().notes, std::back_inserter(out.notes));
  saved::Match match = saved::match(model, model.rule(options.covariates), source, out.notes);
  match.request.interrupt = options.interrupt;
  const bool by_subject = request_labels(model, source, options, match.request, out);
  Table table = source.read(match.request);
  if (table.has_empty_rows)
    out.notes.emplace_back("empty rows were skipped, and have no prediction");
  const Groups groups = group_rows(table, by_subject, out);
  add_inputs(model, match.inputs, table, groups, options, out);
  return out;
}

}  // namespace

Predictions predict(const Model& model, const std::filesystem::path& path,
                    const PredictOptions& options) {
  return predict_rows(model, {path, saved::covariate_names(model), 1}, options);
}

Predictions predict(const Model& model, const Frame& frame, const PredictOptions& options) {
  const std::string name = "the table";
  data::Source source(frame, name);
  const bool in_order = source.is_matrix() && source.header().names.size() == model.names.size() &&
                        model.factors.empty() && model.excluded.empty();
  if (!in_order) return predict_rows(model, std::move(source), options);
  const Frame named{frame.parts, model.names};
  return predict_rows(model, {named, name}, options);
}

std::vector<double> predict(const Model& model, std::span<const double> z, Covariates covariates) {
  const std::size_t p = model.names.size();
  if (p == 0 || z.size() % p != 0) {
    throw InputError(fmt::format("{} cannot be rows of the model's {}",
                                 data::counted(z.size(), "value"), data::counted(p, "covariate")));
  }
  const Rule& rule = model.rule(covariates);
  std::vector<double> values(z.size() / p, rule.intercept);
  for (std::size_t term = 0; term < rule.coefficients.size(); ++term) {
    const int j = rule.coefficients[term].column;
    const auto column = z.subspan(j * values.size(), values.size());
    const auto infinite = std::ranges::find_if(column, [](double v) { return std::isinf(v); });
    if (infinite != column.end()) {
      throw InputError(fmt::format("column {} is infinite in row {}: mend it, or make it NaN",
                                   data::quoted(model.names[j]), infinite - column.begin() + 1));
    }
    add_term(rule, term, column, values);
  }
  return values;
}

}  // namespace eiv
