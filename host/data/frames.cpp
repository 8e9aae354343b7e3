#include "data/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/cell_reader.hpp"
#include "data/limits.hpp"
#include "data/name_index.hpp"
#include "data/numbers.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"

namespace eiv::data {
namespace {

/// With `numbers`, the cells are read as a file's are, and those that spell one go there. A
/// declared column keeps the order of those of its levels that occur.
void read_words(const Frame::Text& text, std::span<const std::size_t> kept, double* numbers,
                Words& words) {
  std::vector<bool> used(text.levels.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const int code = text.codes[kept[i]];
    if (code < 0) continue;
    const std::string_view cell = text.levels[code];
    if (text.categorical ? cell.empty() : is_missing(trim(cell))) continue;
    const double number =
        numbers == nullptr ? HUGE_VAL : parse_number(trim(cell)).value_or(HUGE_VAL);
    if (std::isfinite(number)) {
      numbers[i] = number;
    } else {
      used[code] = true;
      words.add(i, text.categorical ? cell : trim(cell), static_cast<std::int64_t>(kept[i]) + 1);
    }
  }
  words.finish(kept.size());
  for (std::size_t level = 0; level < used.size() && text.categorical; ++level) {
    if (used[level]) words.order.push_back(text.levels[level]);
  }
}

}  // namespace

FrameReader::FrameReader(const Frame& frame, std::string name)
    : frame_(&frame), name_(std::move(name)) {
  for (const auto& part : frame.parts) {
    const auto* numbers = std::get_if<Frame::Numbers>(&part);
    const auto* text = std::get_if<Frame::Text>(&part);
    const std::size_t rows = numbers != nullptr ? numbers->rows : text->codes.size();
    if (&part != frame.parts.data() && rows != rows_) {
      throw InputError(fmt::format("{} has columns of {} and of {} rows", name_, rows_, rows));
    }
    rows_ = rows;
    if (numbers != nullptr) {
      check_size(static_cast<double>(rows), static_cast<double>(numbers->columns), name_);
      for (std::ptrdiff_t j = 0; std::cmp_less(j, numbers->columns); ++j) {
        columns_.push_back({numbers->values + j * numbers->column_step, numbers->row_step});
      }
    } else if (rows > 0 && std::ranges::max(text->codes) >= std::ssize(text->levels)) {
      throw InputError(fmt::format("{} has a text column with a code past its levels", name_));
    } else {
      columns_.push_back({.text = text});
    }
  }
  if (columns_.empty() || rows_ == 0) {
    throw InputError(fmt::format("{} is empty: it has {} and {}", name_, counted(rows_, "row"),
                                 counted(columns_.size(), "column")));
  }
  if (!frame.names.empty() && frame.names.size() != columns_.size()) {
    throw InputError(fmt::format("{} has {}, but {}", name_, counted(columns_.size(), "column"),
                                 counted(frame.names.size(), "name")));
  }
}

std::vector<std::string> FrameReader::names() const {
  std::vector<std::string> names = frame_->names;
  names.resize(columns_.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (names[j].empty()) names[j] = fmt::format("z{}", j + 1);
  }
  if (const auto twins = frame_->names.empty() ? std::nullopt : NameIndex(names).duplicate()) {
    throw InputError(fmt::format("{} has two columns called {}: rename one", name_,
                                 data::quoted(names[twins->first])));
  }
  return names;
}

engine::Buffer<> FrameReader::as_response() const {
  if (columns_.size() != 1) {
    throw InputError(fmt::format("{} has {} columns, but must be one", name_, columns_.size()));
  }
  if (columns_.front().text != nullptr) {
    throw InputError(
        fmt::format("{} holds categories, but the model is linear: give it numbers", name_));
  }
  engine::Buffer<> y(rows_);
  for (std::size_t i = 0; i < rows_; ++i) y[i] = columns_.front().at(i);
  return y;
}

bool FrameReader::is_packed(const Request& request, std::size_t row_step,
                            std::size_t column_step) const {
  const double* next = nullptr;
  for (const auto& [position, as_text] : request.columns) {
    const Column& column = columns_[position];
    if (as_text || column.text != nullptr || std::cmp_not_equal(column.step, row_step))
      return false;
    if (next != nullptr && column.values != next) return false;
    next = column.values + column_step;
  }
  return next != nullptr;
}

// In tiles, so that a matrix by rows transposes within the cache.
void FrameReader::copy_numbers(const Request& request, std::span<const std::size_t> kept,
                               Table& table) const {
  constexpr std::size_t height = 64;
  const std::size_t n = kept.size();
  table.values.resize(n * request.columns.size());
  for (std::size_t first = 0; first < n; first += height) {
    if (request.interrupt && first % (height * height) == height && request.interrupt()) {
      throw Interrupted();
    }
    const std::size_t end = std::min(first + height, n);
    double* to = table.values.data();
    for (const auto& wanted : request.columns) {
      const Column column = columns_[wanted.position];
      if (column.text != nullptr) {
        std::fill(to + first, to + end, std::nan(""));
      } else {
        for (std::size_t i = first; i < end; ++i) to[i] = column.at(kept[i]);
      }
      to += n;
    }
  }
}

void FrameReader::read(const Request& request, std::span<const std::size_t> kept,
                       Table& table) const {
  table.row_word = "row";
  if (request.for_fit && kept.size() == rows_) {
    const std::size_t width = request.columns.size();
    const bool by_columns = is_packed(request, 1, rows_);
    if (by_columns || (request.in_place && is_packed(request, width, 1))) {
      table.borrowed = columns_[request.columns.front().position].values;
      table.borrowed_width = by_columns ? 0 : width;
      return;
    }
  }
  copy_numbers(request, kept, table);
  for (std::size_t j = 0; j < request.columns.size(); ++j) {
    const Frame::Text* text = columns_[request.columns[j].position].text;
    if (text != nullptr) {
      const bool as_text = text->categorical || request.columns[j].as_text;
      read_words(*text, kept, as_text ? nullptr : &table.values[j * kept.size()], table.words[j]);
      if (table.words[j].count == 0) table.words.erase(j);
    } else if (!request.for_fit) {
      const auto column = table.column(j);
      const auto infinite = std::ranges::find_if(column, [](double v) { return std::isinf(v); });
      if (infinite == column.end()) continue;
      throw InputError(fmt::format("{}, row {}, column {} is infinite: mend it, or make it missing",
                                   name_, infinite - column.begin() + 1,
                                   data::quoted(table.names[j])));
    }
  }
}

}  // namespace eiv::data
