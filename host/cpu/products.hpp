// Products with the user's own arrays, which are large, and neither padded nor aligned.
#pragma once

#include <span>

#include "eiv/core/system.hpp"
#include "eiv/core/team.hpp"

namespace eiv::cpu {

/// One solve's part in a pass over Z: zr = (Z − centre)ᵀr, and likewise zs.
struct Correlation {
  core::Vec<double> r, s, zr, zs;
};

/// One pass serves them all, and each gets the digits that it would get alone.
void correlate(const core::System& system, std::span<const Correlation> all);

struct Products {
  static void add_columns(const core::System& system, core::Vec<int> columns, core::Vec<double> x,
                          int k, core::Vec<double> out);
  static void data_combine(const core::System& system, core::Vec<int> columns, core::Vec<double> x,
                           int k, core::Vec<double> out);
  static void data_correlate(const core::System& system, core::Vec<double> r, core::Vec<double> s,
                             core::Vec<double> zr, core::Vec<double> zs) {
    correlate(system, std::array{Correlation{r, s, zr, zs}});
  }
  static void data_block(const core::System& system, core::Vec<int> rows, core::Vec<int> columns,
                         const core::Matrix<double>& out);
};

}  // namespace eiv::cpu
