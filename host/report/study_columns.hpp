// Builds a `DataTable` row by row, and the columns that every table of a study begins with.
#pragma once

#include <limits>
#include <string_view>

#include "eiv/study.hpp"

namespace eiv::report {

/// A cell with no number.
inline constexpr double blank = std::numeric_limits<double>::quiet_NaN();

/// Each row must have the same cells in the same order. The first row names them.
class TableBuilder {
 public:
  void number(std::string_view name, double value);
  void count(std::string_view name, std::int64_t value) {
    number(name, static_cast<double>(value));
  }
  void text(std::string_view name, std::string_view value);
  /// The value, and then `NAME_mcse`.
  void estimate(std::string_view name, double value, double mcse);
  /// The design's factors, the label, the method, its tuning and `refit`.
  void setting(const StudyResult& result, const StudyRow& row);
  void end_row() { place_ = 0; }

  /// Drops the rows and keeps the columns, so that a table with no rows still has names.
  void clear();
  [[nodiscard]] const DataTable& table() const& { return table_; }
  [[nodiscard]] DataTable table() && { return std::move(table_); }

 private:
  template <class Cell>
  void add(std::string_view name, Cell cell);

  DataTable table_;
  std::size_t place_ = 0;
};

/// NaN where the method has no such value, or the data choose it.
double tuning_value(const StudyResult& result, const StudyRow& row, const Parameter& parameter);

}  // namespace eiv::report
