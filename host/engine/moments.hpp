// All that the estimators need to know of a set of rows, before any scaling or error model.
#pragma once

#include <cstdint>

#include "engine/buffer.hpp"

namespace eiv::engine {

/// Rows of data that the caller owns.
struct DataView {
  std::int64_t n = 0;
  int p = 0;
  const double* z = nullptr;  ///< n × p, by columns unless `by_rows`.
  const double* y = nullptr;
  bool by_rows = false;
};

struct MomentOptions {
  bool centred = true;  ///< About the means; otherwise about zero.
  bool cross = true;    ///< False leaves `zz` empty, for a Γ that is read straight from Z.
};

/// Sums of products about a centre, which is the means or zero.
struct Moments {
  std::int64_t n = 0;
  Buffer<> z_centre;
  double y_centre = 0;
  Buffer<> zz;         ///< p × p, both triangles, or empty.
  Buffer<> z_squares;  ///< The diagonal of `zz`, present even where that is empty.
  Buffer<> zy;
  double yy = 0;

  /// Adds other rows of the same columns, such as another fold, formed with the same options.
  void merge(const Moments& other);
};

}  // namespace eiv::engine
