// Tables about the covariates: blanks, validation samples and covariance matrices.
#include "data/side_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "data/name_index.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"

namespace eiv {
namespace {

/// The covariates, and after them the names that a side file may hold to no effect.
std::vector<std::string> known_names(const Dataset& dataset) {
  std::vector<std::string> names = dataset.names;
  names.insert(names.end(), dataset.excluded.begin(), dataset.excluded.end());
  for (const Factor& factor : dataset.factors) names.push_back(factor.name);
  names.push_back(dataset.response);
  names.push_back(dataset.subject);
  return names;
}

/// For each covariate that the file holds, its position there. The first `skip` hold none.
std::map<int, std::size_t> match(const data::Source& source, std::span<const std::string> known,
                                 std::size_t p, std::size_t skip) {
  const auto& names = source.header().names;
  if (source.is_matrix() && names.size() != p) {
    throw InputError(fmt::format(
        "{} has {} and no names, but the data have {}: give it one for each", source.file(),
        data::counted(names.size(), "column"), data::counted(p, "covariate")));
  }
  const data::NameIndex index(known);
  std::map<int, std::size_t> positions;
  for (std::size_t at = skip; at < names.size(); ++at) {
    if (names[at].empty()) continue;
    const std::size_t j =
        source.is_matrix() ? at : index.require(names[at], source.file() + ", against the data");
    if (j < p && !positions.emplace(j, at).second) {
      throw InputError(fmt::format("{} has two columns for {}: keep one", source.file(),
                                   data::quoted(known[j])));
    }
  }
  if (positions.empty()) throw InputError(fmt::format("{} names no covariate", source.file()));
  return positions;
}

/// Reads those columns and, if `labelled`, the file's first as text after them.
data::Table read_matched(data::Source& source, const std::map<int, std::size_t>& positions,
                         bool labelled, SideTable& out) {
  data::Request request;
  for (const auto& [covariate, position] : positions) {
    out.columns.push_back(covariate);
    request.columns.push_back({position});
  }
  if (labelled) request.columns.push_back({0, true});
  data::Table table = source.read(request);
  for (std::size_t j = 0; j < positions.size(); ++j) table.require_numbers(j);
  return table;
}

/// For each position in the header, the row that belongs to it: by its name if the rows have any
/// that are not mere numbers, and otherwise in order.
std::vector<std::size_t> rows_by_position(const data::Source& source, const data::Table& table,
                                          bool labelled) {
  const auto& names = source.header().names;
  const std::size_t skip = labelled ? 1 : 0;
  if (table.rows != names.size() - skip) {
    throw InputError(fmt::format("{} has {} and {}, but must be square", table.file,
                                 data::counted(table.rows, "row"),
                                 data::counted(names.size() - skip, "column")));
  }
  std::vector<std::size_t> rows(names.size());
  for (std::size_t i = 0; i < table.rows; ++i) rows[i + skip] = i;
  const auto found = labelled ? table.words.find(table.names.size() - 1) : table.words.end();
  if (found == table.words.end()) return rows;
  const auto& labels = found->second.levels;
  const data::NameIndex index(labels);
  const auto header = std::span(names).subspan(1);
  const bool named =
      std::ranges::all_of(header, [&](const auto& name) { return index.find(name).has_value(); });
  if (!named && (labels.front() == "0" || labels.front() == "1")) return rows;
  for (std::size_t at = 1; at < names.size(); ++at) {
    rows[at] = index.require(names[at], table.file + ", among the names of its rows");
  }
  return rows;
}

}  // namespace

SideTable data::side_table(Source source, const Dataset& dataset) {
  SideTable out;
  const auto positions = match(source, known_names(dataset), dataset.names.size(), 0);
  const data::Table table = read_matched(source, positions, false, out);
  out.rows = static_cast<std::int64_t>(table.rows);
  out.values.assign(table.values.begin(), table.values.end());
  return out;
}

SideTable data::square_table(Source source, const Dataset& dataset) {
  const auto known = known_names(dataset);
  const bool labelled =
      !source.is_matrix() && !data::NameIndex(known).find(source.header().names.front());
  const auto positions = match(source, known, dataset.names.size(), labelled ? 1 : 0);
  SideTable out;
  const data::Table table = read_matched(source, positions, labelled, out);
  const auto rows = rows_by_position(source, table, labelled);
  out.rows = std::ssize(positions);
  for (std::size_t j = 0; j < positions.size(); ++j) {
    for (const auto& [covariate, position] : positions) {
      out.values.push_back(table.column(j)[static_cast<int>(rows[position])]);
      if (!std::isnan(out.values.back())) continue;
      throw InputError(fmt::format("{}: the entry for {} and {} is missing: fill both triangles",
                                   table.file, data::quoted(dataset.names[covariate]),
                                   data::quoted(table.names[j])));
    }
  }
  return out;
}

SideTable read_side_table(const std::filesystem::path& path, const Dataset& dataset) {
  return data::side_table({path, dataset.names, 1}, dataset);
}

SideTable read_square_table(const std::filesystem::path& path, const Dataset& dataset) {
  return data::square_table({path, dataset.names, 1}, dataset);
}

}  // namespace eiv
