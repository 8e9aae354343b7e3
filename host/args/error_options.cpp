#include "args/error_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "args/by_column.hpp"
#include "data/numbers.hpp"
#include "data/side_tables.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"
#include "eiv/replicates.hpp"

namespace eiv::args {
namespace {

/// An option that was given, and the table that it speaks of.
struct Given {
  std::string_view option;
  std::string text;
  const Dataset* dataset;
  const Numbers* numbers;
  std::span<const Frame> frames;

  [[nodiscard]] std::vector<double> levels(ErrorScale scale) const {
    if (numbers != nullptr) return by_column(*numbers, *dataset, exact_level(scale), option);
    if (const auto number = data::parse_number(data::trim(text))) return {*number};
    std::error_code unreadable;
    if (!std::filesystem::exists(text, unreadable) && !unreadable) {
      throw InputError(
          fmt::format("{} is {}, which is neither one number nor a file of column,value", option,
                      data::quoted(text)));
    }
    return read_error_levels(text, *dataset, scale);
  }

  /// That frame, if there are any, or else that file.
  [[nodiscard]] data::Source open(std::string_view file, std::size_t frame) const {
    if (frames.empty()) return {file, dataset->names, 1};
    return {frames[frame], std::string(option)};
  }

  [[nodiscard]] Columns square() const {
    return columns(data::square_table(open(text, 0), *dataset));
  }

  [[nodiscard]] Columns table(std::string_view file, std::size_t frame) const {
    return columns(data::side_table(open(file, frame), *dataset));
  }

  static Columns columns(SideTable table) {
    return {std::move(table.columns), std::move(table.values)};
  }
};

Validation validation(const Given& given) {
  auto files = data::split(given.text, ',');
  if (!given.frames.empty()) files.resize(given.frames.size());
  if (files.size() != 2) {
    throw InputError(fmt::format("{} is {}, but must be two tables, as in TRUE.csv,MEASURED.csv",
                                 given.option, data::quoted(given.text)));
  }
  Validation out{given.table(files[0], 0), given.table(files[1], 1)};
  std::vector<int> unmatched;
  std::ranges::set_symmetric_difference(out.truth.columns, out.measured.columns,
                                        std::back_inserter(unmatched));
  if (!unmatched.empty()) {
    throw InputError(fmt::format("{}: only one of the two files has {}: give both the same columns",
                                 given.option,
                                 data::quoted(given.dataset->names[unmatched.front()])));
  }
  return out;
}

double bound(const Given& given) {
  if (const auto number = data::parse_number(data::trim(given.text))) return *number;
  throw InputError(
      fmt::format("{} is {}, but must be a number", given.option, data::quoted(given.text)));
}

struct ErrorOption {
  std::string_view name;
  std::string_view value;
  std::string_view help;
  void (*read)(const Given&, ErrorModel&);
};

using enum ErrorScale;

constexpr auto error_options = std::to_array<ErrorOption>({
    {"--error-var", "V|FILE", "its variance: one number, or a CSV of column,value",
     [](const Given& g, ErrorModel& m) { m.variance = g.levels(variance); }},
    {"--error-sd", "S|FILE", "its standard deviation, in the same way",
     [](const Given& g, ErrorModel& m) { m.sd = g.levels(sd); }},
    {"--reliability", "R|FILE", "the share of a column's variance that is signal",
     [](const Given& g, ErrorModel& m) { m.reliability = g.levels(reliability); }},
    {"--error-cov", "FILE", "its covariance matrix, with the columns' names",
     [](const Given& g, ErrorModel& m) { m.covariance = g.square(); }},
    {"--validation", "TRUE,MEASURED", "two tables of the same rows, exact and as measured",
     [](const Given& g, ErrorModel& m) { m.validation = validation(g); }},
    {"--blanks", "FILE", "readings of pure noise",
     [](const Given& g, ErrorModel& m) { m.blanks = g.table(g.text, 0); }},
    {"--error-bound", "D", "a bound on its size, for mu and l12inf-mu",
     [](const Given& g, ErrorModel& m) { m.bound = bound(g); }},
    {"--multiplier-sd", "S|FILE", "for noise that multiplies: the factor's standard deviation",
     [](const Given& g, ErrorModel& m) { m.multiplier.sd = g.levels(sd); }},
    {"--multiplier-var", "V|FILE", "or its variance",
     [](const Given& g, ErrorModel& m) { m.multiplier.variance = g.levels(variance); }},
    {"--multiplier-cov", "FILE", "or its covariance matrix",
     [](const Given& g, ErrorModel& m) { m.multiplier.covariance = g.square(); }},
    {"--multiplier-mean", "M|FILE", "and its mean (1)",
     [](const Given& g, ErrorModel& m) { m.multiplier.mean = g.levels(multiplier); }},
});

Replicates parse_replicates(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) {
    throw InputError(
        fmt::format("--replicates is {}, but must be NAME=COL1,COL2,...", data::quoted(text)));
  }
  const auto columns = data::split(text.substr(sign + 1), ',');
  return {std::string(data::trim(text.substr(0, sign))), {columns.begin(), columns.end()}};
}

}  // namespace

void add_error_options(Options& all) {
  std::vector<Option> listed{
      {"--replicates", "NAME=COLS", "columns that are readings of one covariate", Occurs::repeated},
      {"--subject", "COL", "rows that agree in this column are readings of one subject"}};
  for (const ErrorOption& option : error_options) {
    listed.push_back(
        {std::string(option.name), std::string(option.value), std::string(option.help)});
  }
  std::ranges::rotate(listed, listed.begin() + 2);
  all.add("Measurement error", std::move(listed));
}

ErrorModel read_error_model(const Arguments& arguments, Dataset& dataset, const RunOptions& run) {
  std::vector<Replicates> groups;
  std::ranges::transform(arguments.all("--replicates"), std::back_inserter(groups),
                         parse_replicates);
  Averaged averaged = average_readings(std::move(dataset), groups, run);
  dataset = std::move(averaged.dataset);
  ErrorModel model{.replicates = std::move(averaged.error)};
  for (const ErrorOption& option : error_options) {
    const std::string_view name = option.name;
    if (!arguments.has(name)) continue;
    option.read({name, arguments.text(name).value_or(""), &dataset, arguments.numbers(name),
                 arguments.frames(name)},
                model);
  }
  return model;
}

}  // namespace eiv::args
