#include "cpu/products.hpp"

#include <algorithm>

#include "cpu/eigen.hpp"
#include "cpu/pack.hpp"

namespace eiv::cpu {
namespace {

using core::Vec;

/// Calls `f` with column j of Z, less its centre.
void with_column(const core::System& system, int j, auto f) {
  if (system.by_rows) {
    using Step = Eigen::InnerStride<>;
    const Eigen::Map<const Eigen::ArrayXd, 0, Step> z(system.z + j, system.n, Step(system.p));
    f(z - system.centre[j]);
  } else {
    f(Column(system.z + j * system.n, system.n).array() - system.centre[j]);
  }
}

/// So many columns, or rows, share each load of the vectors.
constexpr int together = 4;

void correlate_columns(const core::System& system, int first, const Correlation& with) {
  const std::int64_t n = system.n;
  const auto index = [&](int c) { return std::min(first + c, system.p - 1); };
  std::array<Pack<double>, together> with_r{};
  std::array<Pack<double>, together> with_s{};
  std::int64_t i = 0;
  for (; i + width <= n; i += width) {
    for (int c = 0; c < together; ++c) {
      const Pack<double> z = load(system.z + index(c) * n + i) - system.centre[index(c)];
      with_r[c] += z * load(with.r.data + i);
      with_s[c] += z * load(with.s.data + i);
    }
  }
  for (int c = 0; c < together; ++c) {
    double total_r = fold(with_r[c], std::plus<>());
    double total_s = fold(with_s[c], std::plus<>());
    for (std::int64_t rest = i; rest < n; ++rest) {
      const double z = system.z[index(c) * n + rest] - system.centre[index(c)];
      total_r += z * with.r[rest];
      total_s += z * with.s[rest];
    }
    with.zr.set(index(c), total_r);
    with.zs.set(index(c), total_s);
  }
}

/// Adds the rows from `top` on to the entries [first, end).
void correlate_rows(const core::System& system, std::int64_t top, int first, int end,
                    const Correlation& with) {
  std::array<const double*, together> rows{};
  std::array<double, together> r{};
  std::array<double, together> s{};
  for (int c = 0; c < together; ++c) {
    rows[c] = system.z + std::min(top + c, system.n - 1) * system.p;
    if (top + c >= system.n) continue;
    r[c] = with.r[top + c];
    s[c] = with.s[top + c];
  }
  EIV_INDEPENDENT
  for (int j = first; j < end; ++j) {
    double total_r = with.zr[j];
    double total_s = with.zs[j];
    for (int c = 0; c < together; ++c) {
      const double z = rows[c][j] - system.centre[j];
      total_r += z * r[c];
      total_s += z * s[c];
    }
    with.zr.set(j, total_r);
    with.zs.set(j, total_s);
  }
}

}  // namespace

void Products::add_columns(const core::System& system, Vec<int> columns, Vec<double> x, int k,
                           Vec<double> out) {
  const Eigen::Index p = system.p;
  const auto term = [&](int s) { return x[s] * Column(system.cross + columns[s] * p, p); };
  Eigen::Map<Eigen::VectorXd> total(out.data, p);
  total.setZero();
  int s = 0;
  for (; s + 4 <= k; s += 4) total += term(s) + term(s + 1) + term(s + 2) + term(s + 3);
  for (; s < k; ++s) total += term(s);
}

void Products::data_combine(const core::System& system, Vec<int> columns, Vec<double> x, int k,
                            Vec<double> out) {
  Eigen::Map<Eigen::ArrayXd> total(out.data, system.n);
  total.setZero();
  for (int s = 0; s < k; ++s) {
    if (x[s] == 0) continue;
    with_column(system, columns[s], [&](const auto& z) { total += x[s] * z; });
  }
}

void correlate(const core::System& system, std::span<const Correlation> all) {
  if (!system.by_rows) {
    for (int first = 0; first < system.p; first += together) {
      for (const Correlation& with : all) correlate_columns(system, first, with);
    }
    return;
  }
  constexpr int tile = 2048;  // So many sums of each solve stay in the second-level cache.
  for (int first = 0; first < system.p; first += tile) {
    const int end = std::min(first + tile, system.p);
    for (const Correlation& with : all) {
      for (double* sums : {with.zr.data, with.zs.data}) std::fill(sums + first, sums + end, 0);
    }
    for (std::int64_t top = 0; top < system.n; top += together) {
      for (const Correlation& with : all) correlate_rows(system, top, first, end, with);
    }
  }
}

void Products::data_block(const core::System& system, Vec<int> rows, Vec<int> columns,
                          const core::Matrix<double>& out) {
  constexpr Eigen::Index chunk = 512;  // rows of Z at a time, so the copies stay small
  Eigen::MatrixXd left;
  Eigen::MatrixXd right;
  Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>> block(out.data, out.rows, out.columns,
                                                             Eigen::OuterStride<>(out.stride));
  for (Eigen::Index first = 0; first < system.n; first += chunk) {
    const Eigen::Index length = std::min(chunk, system.n - first);
    const auto gather = [&](Vec<int> index, int count, Eigen::MatrixXd& to) {
      to.resize(length, count);
      for (int c = 0; c < count; ++c) {
        const int j = index[c];
        with_column(system, j,
                    [&](const auto& z) { to.col(c) = system.scale[j] * z.segment(first, length); });
      }
    };
    gather(rows, out.rows, left);
    gather(columns, out.columns, right);
    block.noalias() += left.transpose() * right;
  }
}

}  // namespace eiv::cpu
