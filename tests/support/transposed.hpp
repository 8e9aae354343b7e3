#pragma once

#include <vector>

namespace eiv::test {

/// A matrix of n rows, from columns to rows.
inline std::vector<double> by_rows(const std::vector<double>& columns, std::size_t n) {
  std::vector<double> rows(columns.size());
  for (std::size_t k = 0; k < rows.size(); ++k)
    rows[k % n * (rows.size() / n) + k / n] = columns[k];
  return rows;
}

}  // namespace eiv::test
