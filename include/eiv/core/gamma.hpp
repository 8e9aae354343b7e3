// The two ways in which the solver reaches Γ, for a stored matrix and for Z.
#pragma once

#include "eiv/core/state.hpp"

namespace eiv::core {

/// out = Γ[rows, columns], where `out` starts at zero.
template <class Team, class Real>
EIV_SHARED void load_gamma(Team& team, const System& system, Vec<int> rows, Vec<int> columns,
                           Matrix<Real> out) {
  if (system.cross == nullptr) team.data_block(system, rows, columns, out);
  for (int c = 0; c < out.columns; ++c) {
    const int j = columns[c];
    const double scale = system.scale[j];
    const double correction = system.correction == nullptr ? 0 : system.correction[j];
    const Vec<Real> column = out.column(c);
    if (system.cross == nullptr) {
      team.each_index(out.rows,
                      [&](int r) { column.set(r, column[r] - (rows[r] == j ? correction : 0)); });
      continue;
    }
    const double* cross = system.cross + static_cast<std::ptrdiff_t>(j) * system.p;
    team.each_index(out.rows, [&](int r) {
      const int i = rows[r];
      column.set(r, system.scale[i] * cross[i] * scale - (i == j ? correction : 0));
    });
  }
  for (int r = 0; r < system.rank; ++r) {
    team.each_index(out.rows, [&](int i) {
      const double left = system.left(r)[rows[i]];
      for (int c = 0; c < out.columns; ++c) out(i, c) -= left * system.right(r)[columns[c]];
    });
  }
}

/// Σ x[index]·value over a working set.
template <class Team>
EIV_SHARED double sparse_dot(Team& team, const double* x, const WorkingSet& set, int size) {
  return team.sums_of_indices(size,
                              [&](int s) { return std::array{x[set.index[s]] * set.value[s]}; })[0];
}

/// Adds Cᵀκ + z to `work.v`. A bound at zero takes, at no cost, all that pushes against it.
template <class Team>
EIV_SHARED void price_region(Team& team, const Solve& solve) {
  const Region& region = solve.system.region;
  const Workspace& work = solve.work;
  team.each_index(solve.progress.effort.columns, [&](int s) {
    const int j = work.columns.index[s];
    work.v.set(j, work.v[j] + work.multipliers[region.first_z() + j]);
  });
  team.each_index(region.p, [&](int j) {
    double v = work.v[j];
    for (int r = 0; r < region.constraints; ++r) {
      v += work.multipliers[Region::first_kappa + r] * region.weights(r)[j];
    }
    work.v.set(j, (v > 0 ? region.upper() : region.lower())[j] == 0 ? 0 : v);
  });
}

/// The scratch memory of `price`.
struct PricingScratch {
  Vec<double> theta;  ///< S·θ on the working set
  Vec<double> nu;     ///< S·ν on the working set
  Vec<double> z_theta;
  Vec<double> z_nu;

  template <class Team>
  EIV_SHARED static PricingScratch carve(Arena<Team>& arena, const System& system,
                                         const Effort& sizes) {
    const int n = system.cross == nullptr ? static_cast<int>(system.n) : 0;
    return {arena.template vector<double>(sizes.columns), arena.template vector<double>(sizes.rows),
            arena.template vector<double>(n), arena.template vector<double>(n)};
  }
};

/// With C·Sθ in `work.residual` and C·Sν in `work.v`, leaves b − Γθ and Γν there.
template <class Team>
EIV_SHARED void complete_prices(Team& team, const Solve& solve) {
  const System& system = solve.system;
  const Workspace& work = solve.work;
  team.each_index(system.p, [&](int i) {
    work.residual.set(i, system.b[i] - system.scale[i] * work.residual[i]);
    work.v.set(i, system.scale[i] * work.v[i]);
  });
  const auto correct = [&](const WorkingSet& set, int size, double sign, Vec<double> out) {
    if (system.correction != nullptr) {
      team.each_index(size, [&](int s) {
        const int i = set.index[s];
        out.set(i, out[i] + sign * system.correction[i] * set.value[s]);
      });
    }
    for (int r = 0; r < system.rank; ++r) {  // L·Rᵀ is symmetric.
      const double along = sign * sparse_dot(team, system.right(r), set, size);
      team.each_index(system.p, [&](int i) { out.set(i, out[i] + along * system.left(r)[i]); });
    }
  };
  correct(work.columns, solve.progress.effort.columns, 1, work.residual);
  correct(work.rows, solve.progress.effort.rows, -1, work.v);
  if (system.region.present()) price_region(team, solve);
}

/// The part of pricing that reads only the working sets' columns, of C or of Z.
template <class Team>
EIV_SHARED PricingScratch begin_prices(Team& team, const Solve& solve, Arena<Team> arena) {
  const System& system = solve.system;
  const Workspace& work = solve.work;
  const int m = solve.progress.effort.rows;
  const int k = solve.progress.effort.columns;
  const auto scratch = PricingScratch::carve(arena, system, solve.progress.effort);
  const auto scale = [&](const WorkingSet& set, int size, Vec<double> out) {
    team.each_index(size, [&](int s) { out.set(s, system.scale[set.index[s]] * set.value[s]); });
  };
  scale(work.columns, k, scratch.theta);
  scale(work.rows, m, scratch.nu);
  if (system.cross != nullptr) {
    team.add_columns(system, work.columns.index, scratch.theta, k, work.residual);
    team.add_columns(system, work.rows.index, scratch.nu, m, work.v);
  } else {
    team.data_combine(system, work.columns.index, scratch.theta, k, scratch.z_theta);
    team.data_combine(system, work.rows.index, scratch.nu, m, scratch.z_nu);
  }
  return scratch;
}

/// The stage that computes b − Γθ and Γν on all p rows and columns, by two thin products.
template <class Team>
EIV_SHARED void price(Team& team, const Solve& solve, Arena<Team> arena) {
  const PricingScratch scratch = begin_prices(team, solve, arena);
  if (solve.system.cross == nullptr) {
    team.data_correlate(solve.system, scratch.z_theta, scratch.z_nu, solve.work.residual,
                        solve.work.v);
  }
  complete_prices(team, solve);
}

}  // namespace eiv::core
