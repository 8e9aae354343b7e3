#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/covariates.hpp"
#include "data/name_index.hpp"
#include "data/source.hpp"
#include "data/text.hpp"
#include "eiv/data.hpp"
#include "eiv/error.hpp"

namespace eiv {
namespace {

struct Columns {
  engine::Buffer<> z;
  engine::Buffer<> y;
  std::shared_ptr<const double> mapped;
};

/// The columns to read: first those that may become covariates, and last the subject's.
struct Plan {
  data::Request request;
  std::vector<data::Wishes> wishes;  ///< For the former.
};

Plan make_plan(const data::Source& source, const ReadOptions& options, bool keep_all,
               Dataset& out) {
  const auto& names = source.header().names;
  // Sorting the names of a wide matrix would take a good part of its fit.
  const bool names_any = !source.has_response() || !options.subject.empty() ||
                         !options.exclude.empty() || !options.categorical.empty() ||
                         !options.keep.empty();
  const data::NameIndex index({names.data(), names_any ? names.size() : 0});
  const auto place = [&](std::string_view option) {
    return fmt::format("{}, {}", option, source.file());
  };
  Plan plan;
  plan.request.interrupt = options.interrupt;
  plan.request.for_fit = true;
  plan.request.in_place = options.in_place;
  auto& response = plan.request.response;
  if (!source.has_response()) response = index.require(options.response, source.file());
  out.response = response ? names[*response] : options.response;
  const auto listed = [&](std::string_view option, std::span<const std::string> entries) {
    std::vector<bool> marks(names.size());
    for (const std::size_t j : index.require_all(entries, place(option))) {
      if (j == response) {
        throw InputError(fmt::format("{} names the response {}", option, data::quoted(names[j])));
      }
      marks[j] = true;
    }
    return marks;
  };
  const auto excluded = listed("--exclude", options.exclude);
  const auto categorical = listed("--categorical", options.categorical);
  const auto kept = listed("--keep", options.keep);
  std::optional<std::size_t> subject;
  if (!options.subject.empty()) subject = index.require(options.subject, place("--subject"));
  if (subject && subject == response) throw InputError("--subject names the response");

  for (std::size_t j = 0; j < names.size(); ++j) {
    if (j == response || j == subject || names[j].empty()) continue;
    if (excluded[j]) {
      out.excluded.push_back(names[j]);
    } else {
      plan.request.columns.push_back({j, categorical[j]});
      plan.wishes.push_back({categorical[j], keep_all || kept[j]});
    }
  }
  if (subject) plan.request.columns.push_back({*subject, true});
  if (names.front().empty()) {
    out.notes.emplace_back("the first column has no name, so it was skipped as row names");
  }
  return plan;
}

/// Whether the last cell is the sum of at least five others, to the digits that a sheet shows.
bool ends_in_sum(const auto& column) {
  double sum = 0;
  int terms = 0;
  for (const double value : column | std::views::take(std::ssize(column) - 1)) {
    if (std::isnan(value) || value == 0) continue;
    sum += value;
    ++terms;
  }
  return terms >= 5 && std::abs(column.back() - sum) < 1e-3 * std::abs(sum);
}

/// A spreadsheet's row of totals would outweigh all the others.
void refuse_totals(const data::Table& table, const Dataset& out) {
  if (!ends_in_sum(table.y)) return;
  std::size_t filled = 0;
  std::size_t sums = 0;
  for (std::size_t j = 0; j < table.names.size(); ++j) {
    filled += std::isnan(table.column(j).back()) ? 0 : 1;
    sums += ends_in_sum(table.column(j)) ? 1 : 0;
  }
  if (2 * sums < filled) return;
  throw InputError(
      fmt::format("{}: the last row holds the sum of the others, as in {}: remove the totals",
                  table.file, data::quoted(out.response)));
}

void take_subjects(data::Table& table, Dataset& out) {
  out.subject = table.names.back();
  data::Words words = table.take_subjects();
  out.subjects = std::move(words.codes);
  out.subject_names = std::move(words.levels);
}

void impose_levels(std::span<const Factor> factors, data::Table& table) {
  for (auto& [j, words] : table.words) {
    const auto known = std::ranges::find(factors, table.names[j], &Factor::name);
    if (known != factors.end()) words.order = known->levels;
  }
}

Dataset read_source(data::Source& source, const ReadOptions& options, bool keep_all) {
  Dataset out;
  out.notes = source.header().notes;
  const Plan plan = make_plan(source, options, keep_all, out);
  data::Table table = source.read(plan.request);
  if (table.rows == 0) {
    throw InputError(fmt::format("{}: the response {} is missing in every row", table.file,
                                 data::quoted(out.response)));
  }
  refuse_totals(table, out);
  out.dropped_rows = table.dropped_rows;
  if (out.dropped_rows > 0) {
    out.notes.push_back(fmt::format("dropped {} of {}, where the response {} is missing",
                                    data::counted(out.dropped_rows, "row"),
                                    out.dropped_rows + table.rows, data::quoted(out.response)));
  }
  if (!options.subject.empty()) take_subjects(table, out);

  impose_levels(options.factors, table);
  std::vector<data::Kind> kinds;
  kinds.reserve(plan.wishes.size());
  for (const data::Wishes wishes : plan.wishes) {
    kinds.push_back(classify(table, kinds.size(), wishes));
  }
  const auto columns = std::make_shared<const Columns>(
      Columns{make_covariates(table, kinds, out), std::move(table.y), source.mapped()});
  if (out.names.empty()) {
    throw InputError(fmt::format("{} has no column left to be a covariate{}", table.file,
                                 kinds.empty() ? "" : "; " + out.notes.back()));
  }
  out.z = columns->z;
  if (table.borrowed != nullptr) out.z = {table.borrowed, table.rows * out.names.size()};
  out.by_rows = table.borrowed != nullptr && table.borrowed_width > 0;
  out.mapped = table.borrowed != nullptr && columns->mapped;
  out.y = columns->y;
  out.storage = columns;
  return out;
}

}  // namespace

Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  if (data::trim(options.response).empty()) throw InputError("the response's name is empty");
  data::Source source(path, {&options.response, 1}, 2, options.in_place);
  if (source.is_matrix()) source.attach_response(options.response);
  return read_source(source, options, false);
}

// Whoever builds a bare matrix means each of its columns, so none is taken for an identifier.
Dataset read_dataset(const Frame& z, const Frame& y, const ReadOptions& options) {
  data::Source source(z, "the table");
  source.attach_response(y);
  ReadOptions named = options;
  named.response = y.names.empty() ? "y" : y.names.front();
  return read_source(source, named, source.is_matrix());
}

}  // namespace eiv
