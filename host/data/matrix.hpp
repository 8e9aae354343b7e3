// Files that hold a bare matrix. The readers throw `InputError`.
#pragma once

#include <algorithm>

#include "data/line_reader.hpp"
#include "engine/buffer.hpp"

namespace eiv::data {

struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  engine::Buffer<> values;                 ///< By columns. Finite, or NaN for a missing cell.
  std::shared_ptr<const double> mapped{};  ///< The file's own doubles, which stand in for `values`.
  bool mapped_by_rows = false;
};

/// How many rows of `columns` values transpose within the cache.
inline std::size_t block_height(std::size_t columns) {
  constexpr std::size_t block_values = 1 << 15;
  constexpr std::size_t fewest_rows = 16;  // Two cache lines of each column.
  return std::max(fewest_rows, block_values / (columns + 1));
}

/// Copies whole rows into the matrix, from row `first` on.
inline void place_rows(std::span<const double> block, std::size_t first, Matrix& matrix) {
  const std::size_t p = matrix.columns;
  for (std::size_t j = 0; j < p; ++j) {
    double* to = &matrix.values[j * matrix.rows + first];
    for (std::size_t at = j; at < block.size(); at += p) *to++ = block[at];
  }
}

bool is_npy(const LineReader& file);
/// A vector is one column. NaN, the format's only way to say so, is a missing cell.
Matrix read_npy(LineReader& file, bool may_map);

bool is_matrix_market(const LineReader& file);
Matrix read_matrix_market(LineReader& file);

}  // namespace eiv::data
