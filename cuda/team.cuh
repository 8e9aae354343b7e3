// The card's two teams: a warp for a small problem, and a block for anything else.
#pragma once

#include "dense.cuh"
#include "eiv/core/system.hpp"

namespace eiv::cuda {

/// On the card Z is centred and by columns, so nothing here reads `centre` or `by_rows`.
template <bool OneWarp>
class Team : public Lanes<OneWarp>, public Dense<Lanes<OneWarp>> {
  using Base = Lanes<OneWarp>;

 public:
  __device__ explicit Team(Signals* signals) : Base(signals) {}

  __device__ static void add_columns(const core::System& system, Vec<int> columns, Vec<double> x,
                                     int k, Vec<double> out) {
    combine(system.cross, system.p, columns, x, k, out);
  }

  __device__ static void data_combine(const core::System& system, Vec<int> columns, Vec<double> x,
                                      int k, Vec<double> out) {
    combine(system.z, rows_of(system), columns, x, k, out);
  }

  __device__ static void data_correlate(const core::System& system, Vec<double> r, Vec<double> s,
                                        Vec<double> zr, Vec<double> zs) {
    for (int j = 0; j < system.p; ++j) {
      const double* z = system.z + j * system.n;
      const auto totals =
          Base::sums(rows_of(system), [&](int i) { return std::array{z[i] * r[i], z[i] * s[i]}; });
      if (Base::lane() == 0) {
        zr.set(j, totals[0]);
        zs.set(j, totals[1]);
      }
    }
    Base::barrier();
  }

  /// A lane takes an entry, and walks down its two columns; the cache turns that into whole lines.
  template <class T>
  __device__ static void data_block(const core::System& system, Vec<int> rows, Vec<int> columns,
                                    Matrix<T> out) {
    Base::barrier();
    Base::share(std::int64_t{out.rows} * out.columns, [&](std::int64_t entry) {
      const auto r = static_cast<int>(entry % out.rows);
      const auto c = static_cast<int>(entry / out.rows);
      const double* left = system.z + rows[r] * system.n;
      const double* right = system.z + columns[c] * system.n;
      const auto product =
          Team::template series<double>(rows_of(system), [&](int i) { return left[i] * right[i]; });
      out(r, c) = static_cast<T>(system.scale[rows[r]] * product * system.scale[columns[c]]);
    });
    Base::barrier();
  }

 private:
  __device__ static int rows_of(const core::System& system) { return static_cast<int>(system.n); }

  __device__ static void combine(const double* matrix, int rows, Vec<int> columns, Vec<double> x,
                                 int k, Vec<double> out) {
    Base::each(rows, [&](int i) {
      out.set(i, Team::template series<double>(k, [&](int s) {
                return matrix[std::ptrdiff_t{columns[s]} * rows + i] * x[s];
              }));
    });
  }
};

using WarpTeam = Team<true>;
using BlockTeam = Team<false>;

}  // namespace eiv::cuda
