// The pair (Γ, b), through which every estimator reads the data.
#pragma once

#include <cstdint>

#include "eiv/core/region.hpp"

namespace eiv::core {

/// Γ = S·C·S − diag(correction) − L·Rᵀ, where C = (Z − centre)ᵀ(Z − centre) and S = diag(scale).
///
/// C is stored, or is applied straight from Z; exactly one of `cross` and `z` is set. A system owns
/// nothing, so systems that differ in their scaling or their error model share one matrix.
struct System {
  int p = 0;
  std::int64_t n = 0;                  ///< Rows of Z; read only with `z`.
  const double* cross = nullptr;       ///< C: p × p, both triangles.
  const double* z = nullptr;           ///< Z: n × p, by columns unless `by_rows`.
  const double* centre = nullptr;      ///< p values; read only with `z`.
  const double* scale = nullptr;       ///< p values, 1/√n included. Zero leaves a column out.
  const double* correction = nullptr;  ///< The diagonal of D̂, scaled; null for none.
  const double* b = nullptr;           ///< p values, scaled.
  /// L and then R, each p × `rank` by columns: what eliminating unpenalised covariates takes from
  /// Γ.
  const double* eliminated = nullptr;
  int rank = 0;
  Region region{};
  /// yᵀy/n where Γ and b are plain moments of one Z, which makes the lasso convex and gives it a
  /// dual; otherwise negative.
  double yy = -1;
  bool by_rows = false;
  bool card_may_form = false;  ///< A card may replace Z by C, if that pays.

  /// From a cell of Z to the one below it, and to the one beside it.
  EIV_SHARED std::int64_t row_step() const { return by_rows ? p : 1; }
  EIV_SHARED std::int64_t column_step() const { return by_rows ? 1 : n; }
  EIV_SHARED const double* left(int r) const { return eliminated + std::ptrdiff_t{r} * p; }
  EIV_SHARED const double* right(int r) const { return left(rank + r); }
};

/// One entry of a sparse vector.
struct Entry {
  int index = 0;
  double value = 0;
};

}  // namespace eiv::core
