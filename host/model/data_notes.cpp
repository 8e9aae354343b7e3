// What a user should know of the errors, the gaps and the columns that are left out.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/strided.hpp"
#include "data/text.hpp"
#include "model/data_checks.hpp"
#include "model/error_model.hpp"

namespace eiv::model {
namespace {

using Notes = std::vector<std::string>;

constexpr std::size_t most_named = 5;

void on_reliability(const Observations& all, Notes& out) {
  if (all.errors().freedom.empty()) return;
  std::vector<ColumnError> columns = summarise_errors(all).columns;
  std::erase_if(columns, [&](const auto& c) { return std::isinf(all.errors().freedom[c.column]); });
  if (columns.empty()) return;
  const auto shown = [&](const ColumnError& c) {
    return fmt::format("{:.3g} for {}", c.reliability,
                       data::quoted(column_name(all.rows().data, c.column)));
  };
  if (columns.size() <= most_named) {
    Notes each(columns.size());
    std::ranges::transform(columns, each.begin(), shown);
    out.push_back(fmt::format("the readings imply a reliability of {}", fmt::join(each, ", ")));
    return;
  }
  std::ranges::stable_sort(columns, {}, &ColumnError::reliability);
  out.push_back(fmt::format(
      "the readings imply reliabilities from {} to {}, with a median of {:.3g}",
      shown(columns.front()), shown(columns.back()), columns[columns.size() / 2].reliability));
}

/// Readings of some columns may be mistaken for a model of them all.
void on_exact(const Observations& all, Notes& out) {
  if (all.errors().freedom.empty()) return;
  std::vector<double> variance = all.errors().variance;
  const Data& data = all.rows().data;
  for (const auto& factor : data.factors) {
    std::fill(variance.begin() + factor.first, variance.begin() + factor.end(), 1);
  }
  std::vector<int> exact;
  for (int j = 0; j < all.p(); ++j) {
    if (variance[j] == 0 && all.scaling().units()[j] > 0) exact.push_back(j);
  }
  if (exact.empty()) return;
  out.push_back(fmt::format("took {} to be exact: {}", data::counted(exact.size(), "other column"),
                            column_names(data, exact)));
}

void on_pairs(const Rows& rows, std::vector<int> columns, Notes& out) {
  // Two columns can only miss each other if their shares sum to at most one.
  std::ranges::stable_sort(columns, {}, [&](int j) { return rows.pattern.share(j); });
  std::size_t count = 0;
  Notes named;
  for (std::size_t s = 0; s < columns.size(); ++s) {
    for (std::size_t t = s + 1; t < columns.size(); ++t) {
      const auto [j, k] = std::minmax(columns[s], columns[t]);
      if (rows.pattern.share(j) > 1.01 - rows.pattern.share(k)) break;
      if (rows.pattern.share(j, k) > 0 || ++count > most_named) continue;
      named.push_back(fmt::format("{} and {}", data::quoted(column_name(rows.data, j)),
                                  data::quoted(column_name(rows.data, k))));
    }
  }
  if (count == 0) return;
  out.push_back(fmt::format(
      "no row observes both columns of {}, which are taken to be uncorrelated: {}{}",
      data::counted(count, "pair"), fmt::join(named, "; "), count > most_named ? "; …" : ""));
}

/// Whether the response is plainly higher or lower where a column is missing.
bool depends_on_response(const Data& data, int j, const Spread& response) {
  constexpr double standard_errors = 5;
  const std::size_t n = data.y.size();
  const auto column = data::column_of(data, j);
  double sum = 0;
  double count = 0;
  for (int i = 0; i < std::ssize(column); ++i) {
    if (!std::isnan(column[i])) continue;
    sum += data.y[i] - response.mean;
    ++count;
  }
  // The variance of a sum that is drawn without replacement. A few cells say nothing of a skewed y.
  const double rest = static_cast<double>(n) - count;
  return std::min(count, rest) >= fewest_cells && response.variance > 0 &&
         std::abs(sum) > standard_errors * std::sqrt(response.variance * count * rest /
                                                     static_cast<double>(n - 1));
}

void on_gaps(const Rows& rows, Notes& out) {
  if (rows.pattern.complete()) return;
  double missing = 0;
  std::vector<int> kept;
  std::vector<int> mostly;
  std::vector<int> dependent;
  const Spread response = spread_of(rows.data.y);
  for (const int j : rows.pattern.incomplete()) {
    missing += (1 - rows.pattern.share(j)) * static_cast<double>(rows.view.n);
    if (std::ranges::binary_search(rows.too_few, j)) continue;
    kept.push_back(j);
    if (rows.pattern.share(j) < 0.5) mostly.push_back(j);
    if (depends_on_response(rows.data, j, response)) dependent.push_back(j);
  }
  out.push_back(fmt::format("allowed for {} in {}, taken to be missing completely at random",
                            data::counted(std::llround(missing), "empty cell"),
                            data::counted(rows.pattern.incomplete().size(), "column")));
  if (!mostly.empty()) {
    out.push_back(fmt::format("most cells are missing in {}: {}",
                              data::counted(mostly.size(), "column"),
                              column_names(rows.data, mostly)));
  }
  if (!dependent.empty()) {
    out.push_back(
        fmt::format("the gaps are not at random in {}, where the response differs in the rows that "
                    "lack them: {}. Exclude them, or doubt their coefficients",
                    data::counted(dependent.size(), "column"), column_names(rows.data, dependent)));
  }
  if (!rows.too_few.empty()) {
    out.push_back(fmt::format("left out {} with under {} observed cells: {}",
                              data::counted(rows.too_few.size(), "column"), fewest_cells,
                              column_names(rows.data, rows.too_few)));
  }
  on_pairs(rows, std::move(kept), out);
}

void on_constants(const Observations& all, Notes& out) {
  std::vector<int> constant;
  std::ranges::set_difference(all.scaling().constant_columns(), all.rows().too_few,
                              std::back_inserter(constant));
  if (!constant.empty()) {
    out.push_back(fmt::format("the coefficient is 0 for {}: {}",
                              data::counted(constant.size(), "constant column"),
                              column_names(all.rows().data, constant)));
  }
  if (all.scaling().constant_response()) {
    out.emplace_back("the response is constant, so every coefficient is 0");
  }
}

}  // namespace

Notes data_notes(const Observations& all) {
  Notes out;
  on_reliability(all, out);
  on_exact(all, out);
  out.insert(out.end(), all.errors().notes.begin(), all.errors().notes.end());
  on_gaps(all.rows(), out);
  on_constants(all, out);
  return out;
}

}  // namespace eiv::model
