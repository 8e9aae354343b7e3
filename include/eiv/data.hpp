// The data that a fit reads, and tables in files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "eiv/frame.hpp"

namespace eiv {

/// A text column. Each level but the first has an indicator among the covariates, measured without
/// error. Where the text is missing, all its indicators are.
struct Factor {
  std::string name;
  std::vector<std::string> levels;  ///< At least two. The first is the reference.
  int first = 0;                    ///< The covariate of the second level; the others follow it.

  /// One past its last covariate.
  [[nodiscard]] int end() const { return first + static_cast<int>(levels.size()) - 1; }
};

/// A view of data that the caller owns. Nothing is copied or changed.
struct Data {
  /// The n × p covariates, one column after another unless `by_rows`. NaN is a missing cell.
  std::span<const double> z;
  std::span<const double> y;             ///< The n responses.
  std::span<const std::string> names{};  ///< p names, for messages. Empty means z1, z2, …
  std::span<const Factor> factors{};     ///< In the order of their covariates.
  /// Empty or, for each row, its subject's number from zero. A subject's rows are replicates.
  std::span<const int> subjects{};
  bool by_rows = false;
};

/// In each list, an entry is one name or, failing that, names with commas between them. Letter case
/// matters only where two names differ in nothing else.
struct ReadOptions {
  /// The response's column or, beside a NumPy or Matrix Market matrix, its file.
  std::string response;
  std::vector<std::string> exclude{};  ///< Columns to leave out.
  /// Called now and then; returning true makes the call throw `Interrupted`.
  std::function<bool()> interrupt{};
  std::string subject{};                   ///< The column that says whose readings a row holds.
  std::vector<std::string> categorical{};  ///< Columns to read as text, whatever they hold.
  std::vector<std::string> keep{};         ///< Columns to fit though they look like identifiers.
  /// Levels to give these text columns, whatever they hold. Any other counts as the first.
  std::vector<Factor> factors{};
  /// Leaves a matrix of doubles where it lies, by rows too. A NumPy file is then mapped, and must
  /// not be rewritten while the result lives.
  bool in_place = false;
};

/// Columns that are readings of one covariate.
struct Replicates {
  std::string name;
  std::vector<std::string> columns;
};

/// A table that was read from a file. Copies share its numbers.
struct Dataset {
  std::string response;  ///< As the file spells it.
  /// The covariates, in the file's order. An indicator is called `column=level`.
  std::vector<std::string> names;
  std::vector<Factor> factors;
  std::string subject;                     ///< Its column, or empty.
  std::vector<int> subjects;               ///< Numbered in the order of their first rows.
  std::vector<std::string> subject_names;  ///< By number.
  std::vector<Replicates> replicates;      ///< The covariates that are means of the file's columns.
  std::vector<std::string> excluded;       ///< Columns left out, on request or as identifiers.
  std::int64_t dropped_rows = 0;           ///< Rows left out because they have no response.
  std::vector<std::string> notes;          ///< Sentences for the user on how the file was read.
  std::span<const double> z;
  std::span<const double> y;
  std::shared_ptr<const void> storage;  ///< Owns what `z` and `y` point to.
  bool by_rows = false;                 ///< Only after reading `in_place`.
  bool mapped = false;                  ///< Likewise: `z` is the file's own memory.

  /// Valid as long as this object is.
  [[nodiscard]] Data data() const { return {z, y, names, factors, subjects, by_rows}; }
};

/// Reads a table with a header, whose cells are separated by commas, tabs or semicolons, or a NumPy
/// or Matrix Market matrix. Each may be gzipped, and `-` is standard input. Throws `InputError`,
/// which names the line and the column.
Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options);

/// The same for columns in memory, with the response in a frame of its own. The result points into
/// `z` if that is one matrix by columns, of which no row or column is left out.
Dataset read_dataset(const Frame& z, const Frame& y, const ReadOptions& options = {});

enum class ErrorScale : std::uint8_t { variance, sd, reliability, multiplier };

/// The level of a covariate that has no error.
constexpr double exact_level(ErrorScale scale) {
  return scale == ErrorScale::variance || scale == ErrorScale::sd ? 0 : 1;
}

/// Reads rows of `column,value` into one value for each covariate; those left out are exact.
/// A header is optional, and is refused if it names another scale. Throws `InputError`.
std::vector<double> read_error_levels(const std::filesystem::path& path, const Dataset& dataset,
                                      ErrorScale scale);

/// Numbers about some of the covariates.
struct SideTable {
  std::vector<int> columns;  ///< The covariates that it covers, in rising order.
  std::int64_t rows = 0;
  std::vector<double> values;  ///< One column after another. NaN is a missing cell.
};

/// Reads a table of blanks, or one half of a validation sample. Columns are matched by name; the
/// response, text columns and those left out of `dataset` are skipped, and any other is refused.
/// A matrix with no names must have one column for each covariate. Throws `InputError`.
SideTable read_side_table(const std::filesystem::path& path, const Dataset& dataset);

/// The same for a square matrix with no missing cell, whose rows come back in the order of its
/// columns. Row names are optional. Symmetry is not checked here.
SideTable read_square_table(const std::filesystem::path& path, const Dataset& dataset);

}  // namespace eiv
