#include "data/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/cell_reader.hpp"
#include "data/delimited.hpp"
#include "data/numbers.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"

namespace eiv::data {
namespace {

std::optional<Matrix> read_matrix(LineReader& file, bool may_map) {
  if (is_npy(file)) return read_npy(file, may_map);
  if (is_matrix_market(file)) return read_matrix_market(file);
  return std::nullopt;
}

/// One number on each line, under an optional name.
engine::Buffer<> read_lines(LineReader file) {
  RowReader rows(std::move(file));
  CellReader reader(rows);
  engine::Buffer<> values;
  for (bool first = true; rows.next_uncut(); first = false) {
    const std::string_view cell =
        rows.try_separator('\t') && rows.cells().size() == 1 ? rows.cells().front() : ",";
    const double value = reader.number(cell, "response");
    if (std::isfinite(value) || is_missing(cell)) {
      values.push_back(value);
    } else if (!first || parse_number(cell) || cell.contains(',')) {
      throw InputError(fmt::format("{} must hold one finite number, or NA", rows.place()));
    }
  }
  reader.finish();
  return values;
}

engine::Buffer<> read_vector(const std::filesystem::path& path) {
  LineReader file(path);
  auto matrix = read_matrix(file, false);
  if (!matrix) return read_lines(std::move(file));
  if (matrix->rows != 1 && matrix->columns != 1) {
    throw InputError(fmt::format("{} is {} × {}, but the response must be one column", file.name(),
                                 matrix->rows, matrix->columns));
  }
  return std::move(matrix->values);
}

Frame frame_of_mapped(const Matrix& matrix) {
  Frame::Numbers numbers{matrix.mapped.get(), matrix.rows, matrix.columns, 1, 1};
  if (matrix.mapped_by_rows) {
    numbers.row_step = static_cast<std::ptrdiff_t>(matrix.columns);
  } else {
    numbers.column_step = static_cast<std::ptrdiff_t>(matrix.rows);
  }
  return {.parts = {numbers}};
}

/// Turns a column's numbers into words.
void spell_out(Table& table, std::size_t j) {
  for (std::size_t i = 0; i < table.rows; ++i) {
    double& value = table.values[j * table.rows + i];
    if (std::isnan(value)) continue;
    table.words[j].add(i, fmt::to_string(value), static_cast<std::int64_t>(i) + 1);
    value = std::nan("");
  }
  if (table.words.contains(j)) table.words[j].finish(table.rows);
}

}  // namespace

Source::Source(const std::filesystem::path& path, std::span<const std::string> wanted,
               std::size_t fewest, bool may_map) {
  LineReader lines(path);
  file_ = lines.name();
  if (auto matrix = read_matrix(lines, may_map)) {
    matrix_ = std::move(*matrix);
    nameless_ = true;
    for (std::size_t j = 1; j <= matrix_.columns; ++j) {
      header_.names.push_back(fmt::format("z{}", j));
    }
    if (matrix_.mapped) {
      mapped_frame_ = std::make_unique<const Frame>(frame_of_mapped(matrix_));
      frame_.emplace(*mapped_frame_, file_);
    }
  } else {
    header_ = read_header(rows_.emplace(std::move(lines)), wanted, fewest);
  }
}

Source::Source(const Frame& frame, std::string name)
    : file_(std::move(name)), frame_(std::in_place, frame, file_), nameless_(frame.names.empty()) {
  header_.names = frame_->names();
  matrix_.rows = frame_->rows();
}

void Source::attach_response(const Frame& frame) {
  y_ = FrameReader(frame, "the response").as_response();
  if (y_.size() == matrix_.rows) return;
  throw InputError(fmt::format("the response has {}, but {} has {}: give one for each row",
                               counted(y_.size(), "value"), file_, counted(matrix_.rows, "row")));
}

void Source::attach_response(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (path != "-" && !std::filesystem::exists(path, unreadable)) {
    throw InputError(fmt::format(
        "{} is a matrix with no names, so --response must be a second file, but {} is none", file_,
        data::quoted(path.string())));
  }
  y_ = read_vector(path);
  if (y_.size() != matrix_.rows) {
    throw InputError(
        fmt::format("{} has {}, but {} has {}: {}", path.string(), counted(y_.size(), "value"),
                    file_, counted(matrix_.rows, "row"),
                    y_.size() == matrix_.columns
                        ? "save the matrix transposed, with a row for each response"
                        : "give one response for each row, with NA for a missing one"));
  }
}

Table Source::read(const Request& request) {
  if (rows_) return read_delimited(*rows_, header_.names, request);
  Table table(file_, header_.names, request);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < matrix_.rows; ++i) {
    if (!y_.empty() && std::isnan(y_[i])) continue;
    kept.push_back(i);
    if (!y_.empty()) table.y.push_back(y_[i]);
  }
  table.rows = kept.size();
  table.dropped_rows = static_cast<std::int64_t>(matrix_.rows - table.rows);
  frame_ ? frame_->read(request, kept, table) : read_matrix_columns(request, kept, table);
  for (std::size_t j = 0; j < request.columns.size(); ++j) {
    if (request.columns[j].as_text && !table.words.contains(j)) spell_out(table, j);
  }
  return table;
}

void Source::read_matrix_columns(const Request& request, std::span<const std::size_t> kept,
                                 Table& table) {
  // Columns that keep their order only move forward, so they can close up in place.
  const bool in_place = std::ranges::is_sorted(request.columns, std::ranges::less_equal(),
                                               &Request::Column::position);
  const std::size_t size = table.rows * request.columns.size();
  const double* const from = matrix_.values.data();
  table.values = in_place ? std::move(matrix_.values) : engine::Buffer<>(size);
  double* to = table.values.data();
  for (const auto& wanted : request.columns) {
    for (const std::size_t i : kept) *to++ = from[wanted.position * matrix_.rows + i];
  }
  table.values.resize(size);
}

}  // namespace eiv::data
