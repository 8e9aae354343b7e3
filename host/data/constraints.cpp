// Tables of linear constraints.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "data/cell_reader.hpp"
#include "data/header.hpp"
#include "data/name_index.hpp"
#include "data/side_tables.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"
#include "eiv/prior.hpp"

namespace eiv {
namespace {

using data::RowReader;

/// The places of a row's cells.
struct Places {
  std::size_t low = 0;
  std::size_t high = 0;
  std::size_t width = 0;
  std::vector<std::pair<std::size_t, std::size_t>> weights{};  ///< Each with its covariate.
};

/// The last such cell, since a covariate may be called `low` too.
std::optional<std::size_t> place_of(const RowReader& rows, std::string_view title) {
  for (std::size_t at = rows.cells().size(); at-- > 0;) {
    if (data::lower(rows.cells()[at]) == title) return at;
  }
  return std::nullopt;
}

Places find_limits(RowReader& rows) {
  for (int above = 0; above <= data::most_title_rows && rows.next_uncut(); ++above) {
    for (const char separator : data::separators) {
      if (!rows.try_separator(separator)) continue;
      const auto low = place_of(rows, "low");
      const auto high = place_of(rows, "high");
      if (low && high) return {*low, *high, std::max(*low, *high) + 1};
    }
  }
  throw InputError(fmt::format("{} must be a header: names of covariates, and then low,high",
                               rows.file().place(1)));
}

Places read_layout(RowReader& rows, const Dataset& dataset) {
  Places layout = find_limits(rows);
  const auto cells = rows.cells();
  const data::NameIndex index(dataset.names);
  std::set<std::size_t> named;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const bool row_names = at == 0 && cells[at].empty();
    const bool trailing = at >= layout.width && cells[at].empty();
    if (at == layout.low || at == layout.high || row_names || trailing) continue;
    const std::size_t column = index.require(cells[at], rows.place());
    if (!named.insert(column).second) {
      throw InputError(fmt::format("{} names {} twice", rows.place(), data::quoted(cells[at])));
    }
    layout.weights.emplace_back(at, column);
  }
  if (named.empty()) throw InputError(fmt::format("{} names no covariate", rows.place()));
  layout.width = std::max(layout.width, layout.weights.back().first + 1);
  return layout;
}

void check_limits(const LinearConstraint& constraint, std::string_view place) {
  if (constraint.low > constraint.high ||
      (std::isinf(constraint.low) && std::isinf(constraint.high))) {
    throw InputError(fmt::format("{} needs a low or a high, with low not above high", place));
  }
}

LinearConstraint read_row(const RowReader& rows, const Places& layout, const Dataset& dataset,
                          data::CellReader& reader) {
  const auto cells = rows.cells();
  if (cells.size() < layout.width ||
      !std::ranges::all_of(cells.subspan(layout.width), &std::string_view::empty)) {
    throw InputError(fmt::format("{} has {}, but the header has {}", rows.place(),
                                 data::counted(cells.size(), "cell"), layout.width));
  }
  // `value` comes in as what an empty cell means, which for a limit may also be spelt out as Inf.
  const auto read = [&](std::size_t at, std::string_view name, double& value) {
    if (data::is_missing(cells[at])) return;
    const double number = reader.number(cells[at], name);
    if (!std::isfinite(number) && number != value) {
      throw InputError(fmt::format("{}: the value for {} {}: give a number, or leave it empty",
                                   rows.place(), data::quoted(name),
                                   data::describe_bad_cell(cells[at])));
    }
    value = number;
  };
  LinearConstraint constraint{std::vector<double>(dataset.names.size())};
  for (const auto& [at, j] : layout.weights) read(at, dataset.names[j], constraint.weights[j]);
  read(layout.low, "low", constraint.low);
  read(layout.high, "high", constraint.high);
  check_limits(constraint, rows.place());
  return constraint;
}

}  // namespace

std::vector<LinearConstraint> read_constraints(const std::filesystem::path& path,
                                               const Dataset& dataset) {
  RowReader rows(path);
  const Places layout = read_layout(rows, dataset);
  data::CellReader reader(rows);
  std::vector<LinearConstraint> constraints;
  while (constraints.size() <= max_constraints && rows.next()) {
    constraints.push_back(read_row(rows, layout, dataset, reader));
  }
  reader.finish();
  if (constraints.empty()) {
    throw InputError(fmt::format("{} has a header and no rows", path.string()));
  }
  return constraints;
}

std::vector<LinearConstraint> data::constraints_of(Source source, const Dataset& dataset) {
  const auto& names = source.header().names;
  const std::size_t p = dataset.names.size();
  const std::size_t width = names.size();
  if (source.is_matrix() ? width != p + 2
                         : width < 3 || names[width - 2] != "low" || names[width - 1] != "high") {
    throw InputError(
        fmt::format("{} must have the covariates' weights, and then low and high", source.file()));
  }
  Request request{.columns = {}, .for_fit = true};  // A limit may be infinite.
  for (std::size_t at = 0; at < width; ++at) request.columns.push_back({at});
  const Table table = source.read(request);
  const NameIndex index(dataset.names);
  std::vector<LinearConstraint> constraints(std::min(table.rows, max_constraints + 1),
                                            {std::vector<double>(p)});
  for (std::size_t at = 0; at < width; ++at) {
    table.require_numbers(at);
    const bool is_weight = at + 2 < width;
    const std::size_t j =
        is_weight && !source.is_matrix() ? index.require(names[at], table.file) : at;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      auto& [weights, low, high] = constraints[i];
      double& limit = at + 2 == width ? low : high;
      const double cell = table.column(at)[static_cast<int>(i)];
      if (!std::isnan(cell)) (is_weight ? weights[j] : limit) = cell;
    }
  }
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    check_limits(constraints[i], fmt::format("{}, row {}", table.file, i + 1));
  }
  return constraints;
}

}  // namespace eiv
