#include "columns.hpp"
#include "launch.cuh"

namespace eiv::cuda {
namespace {

/// Each column's centre and sum of squares. A task is a run of columns, y counted among them.
struct Summarise {
  DataSets data;
  MomentsView out;
  double* centred_z;  ///< Null for moments about zero.
  double* centred_y;
  int run;

  __device__ void operator()(BlockTeam& team, std::int64_t task) const {
    const int n = data.n;
    const std::int64_t end = core::min((task + 1) * run, data.count * (data.p + 1));
    for (std::int64_t column = task * run; column < end; ++column) {
      const std::int64_t set = column / (data.p + 1);
      const bool response = column % (data.p + 1) == data.p;
      const std::int64_t offset = (response ? set : column - set) * n;
      const double* const from = (response ? data.y : data.z) + offset;
      double* const to = response ? centred_y : centred_z;
      // The second pass removes the first one's rounding, so a constant column is centred exactly.
      double centre = 0;
      for (int pass = 0; pass < 2 && to != nullptr; ++pass) {
        centre += team.total(n, [&](int i) { return from[i] - centre; }) / n;
      }
      const double squares = team.total(n, [&](int i) {
        const double value = from[i] - centre;
        if (to != nullptr) to[offset + i] = value;
        return value * value;
      });
      core::once(team, [&] {
        out.centres[column] = centre;
        out.squares[column] = squares;
      });
    }
  }
};

struct SubtractCentre {
  double* z;
  int n;
  const double* centres;

  __device__ void operator()(BlockTeam& team, std::int64_t j) const {
    team.each_index(n, [&](int i) { z[j * n + i] -= centres[j]; });
  }
};

struct GatherColumn {
  double* to;
  const double* rows;
  int count;
  std::int64_t n;
  std::int64_t p;

  __device__ void operator()(BlockTeam& team, std::int64_t j) const {
    team.each_index(count, [&](int i) { to[j * n + i] = rows[i * p + j]; });
  }
};

}  // namespace

double CardMoments::bytes(double n, double p, engine::MomentOptions options) {
  return sizeof(double) * (p + 1) * (3 + (options.centred ? n : 0) + (options.cross ? p : 0));
}

MomentsView CardMoments::form(Session& session, const DataSets& data, engine::MomentOptions options,
                              const SparseRows* sparse) {
  const std::int64_t p = data.p;
  const std::int64_t columns = data.count * (p + 1);
  MomentsView out{.centred = data,
                  .centres = centres_.reserve(columns),
                  .squares = squares_.reserve(columns),
                  .zy = zy_.reserve(data.count * p),
                  .zz = options.cross ? zz_.reserve(data.count * p * p) : nullptr};
  double* const z = options.centred ? z_.reserve(data.count * p * data.n) : nullptr;
  double* const y = options.centred ? y_.reserve(data.count * data.n) : nullptr;
  if (options.centred) out.centred = {data.n, data.p, data.count, z, y};

  constexpr int cells_per_task = 4096;
  const int run = std::clamp(cells_per_task / data.n, 1, 16);
  const std::int64_t tasks = (columns + run - 1) / run;
  launch(session, "centre", Summarise{data, out, z, y, run}, tasks,
         session.card().grid_for_vectors(tasks, data.n));

  const Matrices centred{out.centred.z, data.n, p};
  cross_products(session, centred, {out.centred.y, data.n, 1}, data.count, out.zy);
  if (!options.cross) return out;
  if (sparse == nullptr) {
    cross_products(session, centred, centred, data.count, out.zz);
  } else {
    // Centred columns sum to zero, so the left factor need not be centred, and stays sparse.
    sparse_product(session, *sparse, centred.data, p, CUSPARSE_ORDER_COL, out.zz, workspace_);
  }
  return out;
}

void upload_transposed(Session& session, double* to, const double* from, int n, int p) {
  constexpr int most_cells = 1 << 23;  // At a time, so that the card need not hold Z twice.
  const int height = std::max(most_cells / p, 1);
  DeviceArray<double> rows;
  for (std::int64_t first = 0; first < n; first += height) {
    const auto count = static_cast<int>(std::min<std::int64_t>(height, n - first));
    session.put<double>(rows, {from + first * p, static_cast<std::size_t>(count) * p});
    launch(session, "transpose", GatherColumn{to + first, rows.data(), count, n, p}, p,
           session.card().grid_for_vectors(p, count));
    session.wait();
  }
}

void subtract_centres(Session& session, double* z, int n, int p, const double* centres) {
  launch(session, "centre", SubtractCentre{z, n, centres}, p,
         session.card().grid_for_vectors(p, n));
}

}  // namespace eiv::cuda
