// Some columns of a file, as numbers and words, before anything is made of them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/strided.hpp"
#include "engine/buffer.hpp"

namespace eiv::data {

/// The cells of one column that are neither missing nor a finite number.
struct Words {
  static constexpr int none = -1;

  std::vector<std::string> levels;  ///< The distinct ones, in the order of their first rows.
  std::vector<std::int64_t> lines;  ///< Where each level first stands.
  std::vector<int> codes;           ///< For each row, its level or `none`.
  std::size_t count = 0;            ///< Rows that have a level.
  std::vector<std::string> order;   ///< The levels to fit, if the caller has declared them.

  void add(std::size_t row, std::string_view cell, std::int64_t line);
  void finish(std::size_t rows);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int level = none;
  };

  /// The slot of that level, or the free one where it belongs.
  Slot& slot_of(std::uint32_t hash, std::string_view cell);

  /// An open hash table of `levels`. With a level for each row, as identifiers have, the nodes of
  /// std::unordered_map took several times as long as the rest of the reading.
  std::vector<Slot> index_;
};

struct Request {
  struct Column {
    std::size_t position = 0;
    bool as_text = false;  ///< Numbers too are words.
  };
  std::vector<Column> columns;
  std::optional<std::size_t> response{};  ///< Rows without one are dropped.
  std::function<bool()> interrupt{};
  /// The caller's memory may be borrowed unread, since a fit checks its values itself.
  bool for_fit = false;
  bool in_place = false;  ///< It may be borrowed by rows, too.
};

struct Table {
  Table(std::string file_name, std::span<const std::string> header, const Request& request);

  std::string file;
  std::string_view row_word = "line";
  std::vector<std::string> names;  ///< Of the columns that were asked for, in that order.
  std::size_t rows = 0;
  engine::Buffer<> values;             ///< By columns; NaN where there is no finite number.
  const double* borrowed = nullptr;    ///< Stands in for `values`.
  std::size_t borrowed_width = 0;      ///< If that lies by rows, the length of one.
  std::map<std::size_t, Words> words;  ///< For the columns that have any.
  engine::Buffer<> y;
  std::int64_t dropped_rows = 0;
  bool has_empty_rows = false;  ///< Between the others.

  [[nodiscard]] auto column(std::size_t j) const {
    if (borrowed_width > 0) return strided(borrowed + j, rows, borrowed_width);
    return strided((borrowed != nullptr ? borrowed : values.data()) + j * rows, rows, 1);
  }

  /// "data.csv, line 7, column 'a'", where that level first stands.
  [[nodiscard]] std::string place(std::size_t j, std::size_t level) const;

  /// The words of the last column, which names subjects. Throws `InputError` if a row has none.
  Words take_subjects();

  /// Throws `InputError` at the column's first word, if it has any.
  void require_numbers(std::size_t j) const;
};

}  // namespace eiv::data
