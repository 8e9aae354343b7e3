// One column of a matrix that may lie by rows.
#pragma once

#include <ranges>

#include "eiv/data.hpp"

namespace eiv::data {

inline auto strided(const double* first, std::size_t count, std::size_t step) {
  return std::views::iota(0, static_cast<int>(count)) |
         std::views::transform([=](std::size_t i) { return first[i * step]; });
}

inline auto column_of(const Data& data, std::size_t j) {
  const std::size_t n = data.y.size();
  return data.by_rows ? strided(&data.z[j], n, data.z.size() / n) : strided(&data.z[j * n], n, 1);
}

}  // namespace eiv::data
