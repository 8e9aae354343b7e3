#include "data/columns.hpp"

#include <algorithm>
#include <cmath>

#include "data/strided.hpp"

namespace eiv::data {

const Factor* factor_of(std::span<const Factor> factors, int column) {
  const auto found = std::ranges::upper_bound(factors, column, {}, &Factor::end);
  return found != factors.end() && found->first <= column ? &*found : nullptr;
}

Observed observed(const Dataset& dataset, int column) {
  double count = 0;
  double mean = 0;
  double squares = 0;
  for (const double value : column_of(dataset.data(), column)) {
    if (std::isnan(value)) continue;
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  return {mean, std::sqrt(squares / std::max(count, 1.0))};
}

}  // namespace eiv::data
