#include "model/data_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "data/limits.hpp"
#include "data/strided.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"

namespace eiv::model {
namespace {

// Doubles reach 1e±308. Values are squared and summed; without standardising, so are the entries
// of Γ, which are squares already.
constexpr double largest_value = 1e100;
constexpr double largest_unscaled = 1e50;

bool plainly_in_range(double squares, double centre, std::size_t n, double limit) {
  const double mean_square = squares / static_cast<double>(n) + centre * centre;
  return mean_square * static_cast<double>(n) <= limit * limit &&
         mean_square >= 1 / (limit * limit);
}

void check_column(std::span<const double> values, std::string_view what, double limit,
                  bool may_have_gaps) {
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (may_have_gaps && std::isnan(values[i])) continue;
    if (!std::isfinite(values[i])) {
      throw InputError(fmt::format("{} is {} in row {}, but must be finite: mend or drop the row",
                                   what, values[i], i + 1));
    }
    if (std::abs(values[i]) > limit) {
      throw InputError(
          fmt::format("{} is {} in row {}, past the limit of {}: mend it, or use larger units",
                      what, values[i], i + 1, limit));
    }
    largest = std::max(largest, std::abs(values[i]));
  }
  if (largest > 0 && largest < 1 / limit) {
    throw InputError(
        fmt::format("{} is at most {} in size, below the limit of {:g}: use smaller units", what,
                    largest, 1 / limit));
  }
}

}  // namespace

std::string column_name(const Data& data, int column) {
  return data.names.empty() ? fmt::format("z{}", column + 1) : data.names[column];
}

std::string column_names(const Data& data, std::span<const int> columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const int column : columns) names.push_back(column_name(data, column));
  return data::some_of(names);
}

// The sum of the residuals removes the first mean's rounding, which would pass for variation.
Spread spread_of(std::span<const double> values) {
  if (values.empty()) return {};
  const auto n = static_cast<double>(values.size());
  const auto total = [&](auto term) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{}, term);
  };
  const double rough = total(std::identity{}) / n;
  const auto is_gap = [](double value) { return std::isnan(value); };
  if (is_gap(rough) && std::ranges::any_of(values, is_gap)) {
    std::vector<double> observed;
    std::ranges::remove_copy_if(values, std::back_inserter(observed), is_gap);
    return spread_of(observed);
  }
  const double sum = total([&](double value) { return value - rough; });
  const double squares = total([&](double value) { return (value - rough) * (value - rough); });
  return {rough + sum / n, std::max((squares - sum * sum / n) / n, 0.0), std::ssize(values)};
}

engine::DataView view_of(const Data& data) {
  const std::size_t n = data.y.size();
  if (n < 2) {
    throw InputError(
        fmt::format("the data have {}, and a fit needs at least 2", data::counted(n, "row")));
  }
  if (data.z.empty() || data.z.size() % n != 0) {
    throw InputError(fmt::format("z has {}, but must be one or more columns of {}, as y is",
                                 data::counted(data.z.size(), "value"), n));
  }
  const std::size_t p = data.z.size() / n;
  if (p > data::max_columns) {
    throw InputError(fmt::format("z has {} columns, and the limit is {}", p, data::max_columns));
  }
  if (!data.names.empty() && data.names.size() != p) {
    throw InputError(fmt::format("z has {}, but {}", data::counted(p, "column"),
                                 data::counted(data.names.size(), "name")));
  }
  return {.n = static_cast<std::int64_t>(n),
          .p = static_cast<int>(p),
          .z = data.z.data(),
          .y = data.y.data(),
          .by_rows = data.by_rows};
}

void check_values(const Data& data, const engine::Moments& moments, bool standardize) {
  const std::size_t n = data.y.size();
  if (!plainly_in_range(moments.yy, moments.y_centre, n, largest_value)) {
    check_column(data.y, "the response", largest_value, false);
  }
  const double limit = standardize ? largest_value : largest_unscaled;
  for (std::size_t j = 0; j < moments.z_squares.size(); ++j) {
    if (plainly_in_range(moments.z_squares[j], moments.z_centre[j], n, limit)) continue;
    check_column(std::ranges::to<std::vector>(data::column_of(data, j)),
                 "column " + data::quoted(column_name(data, static_cast<int>(j))), limit, true);
  }
}

}  // namespace eiv::model
