// A table with replicate readings, in columns or in rows, becomes one of their means.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "data/name_index.hpp"
#include "data/strided.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"
#include "eiv/replicates.hpp"
#include "model/data_checks.hpp"
#include "model/errors/outliers.hpp"
#include "model/errors/pooling.hpp"

namespace eiv {
namespace {

using model::Readings;

struct Numbers {
  std::vector<double> z;
  std::vector<double> y;
};

void store(Numbers numbers, Dataset& dataset) {
  auto storage = std::make_shared<const Numbers>(std::move(numbers));
  dataset.z = storage->z;
  dataset.y = storage->y;
  dataset.storage = std::move(storage);
  dataset.by_rows = dataset.mapped = false;
}

void store_by_columns(Dataset& dataset) {
  Numbers numbers{.z = {}, .y = {dataset.y.begin(), dataset.y.end()}};
  numbers.z.reserve(dataset.z.size());
  for (int j = 0, p = model::view_of(dataset.data()).p; j < p; ++j) {
    numbers.z.append_range(data::column_of(dataset.data(), j));
  }
  store(std::move(numbers), dataset);
}

void check_finite(const Dataset& dataset) {
  const auto n = static_cast<std::size_t>(model::view_of(dataset.data()).n);
  for (std::size_t at = 0; at < dataset.z.size(); ++at) {
    if (!std::isinf(dataset.z[at])) continue;
    throw InputError(
        fmt::format("column {} is {} in row {}, but must be finite: mend or drop the row",
                    data::quoted(dataset.names.at(at / n)), dataset.z[at], at % n + 1));
  }
}

/// A slip in one reading moves its siblings' deviations too, so the subject is named with them all.
void note_outliers(const Readings& readings, std::span<const std::string> variables,
                   std::span<const std::string> subjects, Dataset& out) {
  const std::size_t rows = readings.subject.size();
  model::Outliers outliers;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const auto column = readings.values.subspan(v * rows, rows);
    const auto [mean, count] = model::subject_means(column, readings);
    std::vector<double> furthest(readings.subjects, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t r = 0; r < rows; ++r) {
      const int i = readings.subject[r];
      if (count[i] < 2) continue;
      const double deviation =
          std::abs(column[r] - mean[i]) * std::sqrt(count[i] / (count[i] - 1.0));
      furthest[i] = std::fmax(furthest[i], deviation);
    }
    for (const std::size_t i : outliers.find(furthest)) {
      if (!outliers.wants_names()) break;
      constexpr std::size_t most_shown = 8;
      std::vector<double> values;
      for (std::size_t r = 0; r < rows && values.size() < most_shown; ++r) {
        if (std::cmp_equal(readings.subject[r], i) && !std::isnan(column[r]))
          values.push_back(column[r]);
      }
      outliers.name(fmt::format("{} {} ({:.6g})", data::quoted(variables[v]),
                                subjects.empty() ? fmt::format("in fitted row {}", i + 1)
                                                 : "of subject " + data::quoted(subjects[i]),
                                fmt::join(values, ", ")));
    }
  }
  if (auto note = outliers.note("readings")) out.notes.push_back(std::move(*note));
}

/// Each group's columns, by number. Corrects the groups' spelling to the table's.
std::vector<std::vector<int>> find_columns(const Dataset& dataset, std::span<Replicates> groups) {
  const data::NameIndex index(dataset.names);
  std::vector<std::vector<int>> found;
  std::vector<bool> used(dataset.names.size());
  for (Replicates& group : groups) {
    const std::string place = "the replicates of " + data::quoted(group.name);
    if (group.name.empty() || group.columns.size() < 2) {
      throw InputError(place + " need a name and at least two columns, as in NAME=COL1,COL2");
    }
    found.emplace_back();
    for (std::string& name : group.columns) {
      const auto is_text = [&](const auto& factor) {
        return name == factor.name || name.starts_with(factor.name + "=");
      };
      if (std::ranges::any_of(dataset.factors, is_text)) {
        throw InputError(fmt::format("{}: {} holds text, and readings must be numbers", place,
                                     data::quoted(name)));
      }
      const std::size_t j = index.require(name, place);
      if (used[j]) {
        throw InputError(
            fmt::format("{}: {} is listed twice: keep one", place, data::quoted(name)));
      }
      used[j] = true;
      name = dataset.names[j];
      found.back().push_back(static_cast<int>(j));
    }
  }
  return found;
}

/// Each group's mean takes the place of its first column. Returns those places.
std::vector<int> replace_columns(std::span<const std::vector<int>> columns,
                                 std::span<const double> means, Dataset& dataset) {
  constexpr int kept = -1;
  constexpr int dropped = -2;
  const std::size_t n = dataset.y.size();
  std::vector<int> role(dataset.names.size(), kept);
  for (int g = 0; g < std::ssize(columns); ++g) {
    for (const int j : columns[g]) role[j] = j == columns[g].front() ? g : dropped;
  }
  Numbers numbers{.z = {}, .y = {dataset.y.begin(), dataset.y.end()}};
  std::vector<std::string> names;
  std::vector<int> moved(role.size());
  for (std::size_t j = 0; j < role.size(); ++j) {
    if (role[j] == dropped) continue;
    moved[j] = static_cast<int>(names.size());
    names.push_back(role[j] == kept ? dataset.names[j] : dataset.replicates[role[j]].name);
    const auto values =
        role[j] == kept ? dataset.z.subspan(j * n, n) : means.subspan(role[j] * n, n);
    numbers.z.insert(numbers.z.end(), values.begin(), values.end());
  }
  if (const auto twice = data::NameIndex(names).duplicate()) {
    throw InputError(
        fmt::format("the replicates are called {}, and so is another column: choose "
                    "another name",
                    data::quoted(names[twice->first])));
  }
  for (auto& factor : dataset.factors) factor.first = moved[factor.first];
  dataset.names = std::move(names);
  store(std::move(numbers), dataset);
  std::vector<int> places;
  for (const auto& group : columns) places.push_back(moved[group.front()]);
  return places;
}

Replication average_columns(Dataset& dataset, const RunOptions& run) {
  const auto columns = find_columns(dataset, dataset.replicates);
  const std::size_t n = dataset.y.size();
  const std::size_t rows = n * std::ranges::max(columns, {}, &std::vector<int>::size).size();
  std::vector<double> values(rows * columns.size(), std::numeric_limits<double>::quiet_NaN());
  std::vector<std::string> names;
  for (std::size_t g = 0; g < columns.size(); ++g) {
    names.push_back(dataset.replicates[g].name);
    for (std::size_t r = 0; r < columns[g].size(); ++r) {
      std::copy_n(&dataset.z[columns[g][r] * n], n, &values[g * rows + r * n]);
    }
  }
  std::vector<int> subject(rows);
  for (std::size_t r = 0; r < rows; ++r) subject[r] = static_cast<int>(r % n);
  const Readings readings{values, subject, static_cast<int>(n)};
  model::Pooled pooled = model::pool(readings, run);
  for (std::size_t g = 0; g < columns.size(); ++g) {
    if (pooled.error.freedom[g] > 0 || !dataset.subjects.empty()) continue;
    throw InputError(
        fmt::format("no row has two readings of {}, so they tell nothing of its "
                    "error: check its columns",
                    data::quoted(names[g])));
  }
  note_outliers(readings, names, {}, dataset);
  pooled.error.covariance.columns = replace_columns(columns, pooled.means, dataset);
  return std::move(pooled.error);
}

void check_subjects(const Dataset& dataset) {
  const int count = static_cast<int>(dataset.subject_names.size());
  std::vector<bool> seen(count);
  const auto is_known = [&](int i) { return i >= 0 && i < count && (seen[i] = true); };
  if (dataset.subjects.size() != dataset.y.size() ||
      !std::ranges::all_of(dataset.subjects, is_known) || std::ranges::contains(seen, false)) {
    throw InputError("each row needs a subject's number, and each named subject a row");
  }
  if (std::cmp_equal(count, dataset.y.size())) {
    throw InputError(
        fmt::format("no value of {} is in two rows, so there are no replicates: name "
                    "another column, or another error model",
                    data::quoted(dataset.subject)));
  }
}

Replication average_rows(Dataset& dataset, const RunOptions& run) {
  check_subjects(dataset);
  const Readings readings{dataset.z, dataset.subjects,
                          static_cast<int>(dataset.subject_names.size())};
  model::Pooled pooled = model::pool(readings, run);
  for (const auto& factor : dataset.factors) {
    const auto indicators = std::span(pooled.means)
                                .subspan(static_cast<std::size_t>(factor.first) * readings.subjects,
                                         (factor.levels.size() - 1) * readings.subjects);
    const auto mixed = std::ranges::find_if(indicators, [](double v) { return v > 0 && v < 1; });
    if (mixed == indicators.end()) continue;
    throw InputError(fmt::format(
        "the text column {} differs between the rows of subject {}, and text cannot be averaged: "
        "mend or exclude it",
        data::quoted(factor.name),
        data::quoted(dataset.subject_names[(mixed - indicators.begin()) % readings.subjects])));
  }
  std::vector<double> y = model::subject_means(dataset.y, readings).mean;
  bool y_varies = false;
  for (std::size_t r = 0; r < dataset.y.size(); ++r)
    y_varies |= dataset.y[r] != y[dataset.subjects[r]];
  dataset.notes.push_back(fmt::format(
      "averaged {} into {}{}", data::counted(dataset.y.size(), "row"),
      data::counted(y.size(), "subject"), y_varies ? ", and the response with them" : ""));
  std::vector<std::string> lone;
  for (std::size_t j = 0; j < dataset.names.size(); ++j) {
    if (pooled.error.freedom[j] == 0) lone.push_back(dataset.names[j]);
  }
  if (!lone.empty()) {
    dataset.notes.push_back(fmt::format("no subject has two readings of {}", data::some_of(lone)));
  }
  note_outliers(readings, dataset.names, dataset.subject_names, dataset);
  store({std::move(pooled.means), std::move(y)}, dataset);
  dataset.subjects.clear();
  return std::move(pooled.error);
}

}  // namespace

// With both kinds, the means of the columns vary between a subject's rows by all of their error.
Averaged average_readings(Dataset dataset, std::span<const Replicates> groups,
                          const RunOptions& run) {
  Replication error;
  if (groups.empty() && dataset.subjects.empty()) return {std::move(dataset), error};
  if (dataset.names.empty()) throw InputError("replicate readings need the columns' names");
  if (dataset.by_rows) store_by_columns(dataset);
  check_finite(dataset);
  dataset.replicates.assign(groups.begin(), groups.end());
  if (!groups.empty()) error = average_columns(dataset, run);
  if (!dataset.subjects.empty()) error = average_rows(dataset, run);
  return {std::move(dataset), std::move(error)};
}

}  // namespace eiv
