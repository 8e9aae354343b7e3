// Dense algebra on a working set, in shared or in global memory.
#pragma once

#include "lanes.cuh"

namespace eiv::cuda {

using core::Matrix;
using core::Vec;

template <class Lanes>
struct Dense {
  template <class T>
  __device__ static void multiply(Matrix<T> a, Vec<T> x, Vec<T> out) {
    Lanes::each(a.rows, [&](int i) {
      out.set(i, series<T>(a.columns, [&](int j) { return a(i, j) * x[j]; }));
    });
  }

  template <class T>
  __device__ static void multiply_transposed(Matrix<T> a, Vec<T> y, Vec<T> out) {
    Lanes::each(a.columns, [&](int j) {
      out.set(j, series<T>(a.rows, [&](int i) { return a(i, j) * y[i]; }));
    });
  }

  /// A lane takes a 2 × 2 tile, which needs five loads for four products.
  template <class T>
  __device__ static void weighted_gram(Matrix<T> a, Vec<T> h, Matrix<T> k) {
    Lanes::each(k.columns, [&](int j) {
      EIV_UNROLL(1)
      for (int i = core::max(j, a.rows); i < k.rows; ++i) k(i, j) = 0;
    });
    each_in_triangle((a.rows + 1) / 2, [&](int row_tile, int column_tile) {
      // With an odd number of rows the last tile repeats one, and writes the same entry twice.
      const std::array i{2 * row_tile, core::min(2 * row_tile + 1, a.rows - 1)};
      const std::array j{2 * column_tile, core::min(2 * column_tile + 1, a.rows - 1)};
      std::array<T, 4> tile{};
      EIV_UNROLL(one_warp ? 1 : 4)
      for (int l = 0; l < a.columns; ++l) {
        const std::array left{a(i[0], l) * h[l], a(i[1], l) * h[l]};
        for (int c = 0; c < 4; ++c) tile[c] += left[c % 2] * a(j[c / 2], l);
      }
      for (int c = 0; c < 4; ++c) k(i[c % 2], j[c / 2]) = tile[c];
    });
  }

  /// Leaves L·D below the diagonal of `k`, and 1/D in `inverse`. Columns must go in turn, so a
  /// block first takes all earlier panels out of a panel, which occupies every lane.
  template <class T>
  __device__ static void factor(Matrix<T> k, Vec<T> floor, Vec<T> inverse) {
    const int n = k.rows;
    const auto less_columns = [&](int i, int j, int first, int end) {
      return k(i, j) - series<T>(end - first, [&](int l) {
               return k(i, first + l) * (k(j, first + l) * inverse[first + l]);
             });
    };
    const auto finish_panel = [&](int first, int end) {
      Lanes::barrier();
      EIV_UNROLL(1)
      for (int j = first; j < end; ++j) {
        Lanes::share(n - j, [&](int below) {
          const T entry = k(j + below, j) = less_columns(j + below, j, first, j);
          if (below == 0) inverse.set(j, 1 / core::guard_pivot(entry, floor[j]));
        });
        Lanes::barrier();
      }
    };
    if constexpr (one_warp) {
      finish_panel(0, n);
    } else {
      constexpr int panel = 8;
      for (int first = 0; first < n; first += panel) {
        const int end = core::min(first + panel, n);
        Lanes::each(first == 0 ? 0 : (n - first) * (end - first), [&](int entry) {
          const int i = first + entry % (n - first);
          const int j = first + entry / (n - first);
          if (i >= j) k(i, j) = less_columns(i, j, 0, first);
        });
        finish_panel(first, end);
      }
    }
  }

  template <class T>
  __device__ static void solve(Matrix<T> k, Vec<T> inverse, Vec<T> x) {
    // The way back is the way forward, from the last entry and along the transpose.
    EIV_UNROLL(1)
    for (int step = 1; step >= -1; step -= 2) {
      const int origin = step > 0 ? 0 : k.rows - 1;
      const T* const corner = &k(origin, origin);
      const std::ptrdiff_t down = step > 0 ? 1 : -k.stride;
      const std::ptrdiff_t across = step > 0 ? k.stride : -1;
      substitute(k.rows, step, inverse + origin, x + origin,
                 [&](int i, int j) { return corner[i * down + j * across]; });
    }
    Lanes::each(k.rows, [&](int i) { x.set(i, x[i] * inverse[i]); });
  }

 protected:
  /// One lane's sum of n terms. It is unrolled so that the loads overlap.
  template <class T, class Term>
  __device__ static T series(int n, Term term) {
    T total = 0;
    EIV_UNROLL(one_warp ? 2 : 4)
    for (int i = 0; i < n; ++i) total += term(i);
    return total;
  }

 private:
  static constexpr bool one_warp = Lanes::most_lanes == warp_lanes;

  /// xᵢ −= Σ lower(i, j)·xⱼ·inverseⱼ over j < i, where the vectors' entries lie `step` apart. The
  /// first warp takes 32 unknowns at a time in its registers, so they wait for no barrier.
  template <class T, class Lower>
  __device__ static void substitute(int n, int step, Vec<T> inverse, Vec<T> x, Lower lower) {
    EIV_UNROLL(1)
    for (int first = 0; first < n; first += warp_lanes) {
      const int end = core::min(first + warp_lanes, n);
      Lanes::barrier();
      if (one_warp || Lanes::lane() < warp_lanes) {
        const int i = first + Lanes::lane();
        T value = i < end ? x[i * step] : 0;
        const T own_inverse = i < end ? inverse[i * step] : 0;
        EIV_UNROLL(one_warp ? 1 : 4)
        for (int j = first; j < end - 1; ++j) {
          const T entry = j < i && i < end ? lower(i, j) : 0;
          value -= entry * Lanes::of_lane(j - first, value * own_inverse);
        }
        if (i < end) x.set(i * step, value);
      }
      Lanes::each(n - end, [&](int below) {
        const int i = end + below;
        x.set(i * step, x[i * step] - series<T>(end - first, [&](int l) {
                          const int j = first + l;
                          return lower(i, j) * (x[j * step] * inverse[j * step]);
                        }));
      });
    }
  }

  /// f(i, j) for j ≤ i < n. Columns c and n − 1 − c together are n + 1 long, so no lane idles.
  template <class F>
  __device__ static void each_in_triangle(int n, F f) {
    Lanes::each((n + 1) * n / 2, [&](int entry) {
      const int c = entry / (n + 1);
      const int r = entry % (n + 1);
      const bool first = r < n - c;
      f(first ? c + r : r - 1, first ? c : n - 1 - c);
    });
  }
};

}  // namespace eiv::cuda
