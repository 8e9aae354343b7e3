// The work is cut into pieces by the shape of the data alone, so threads never change the digits.
#include "cpu/backend.hpp"
#include "cpu/eigen.hpp"
#include "engine/parallel.hpp"

namespace eiv::cpu {
namespace {

using Eigen::Index;
using engine::DataView;
using engine::Moments;

constexpr Index tile_columns = 384;  ///< The side of a tile of ZᵀZ that one task forms.
constexpr Index chunk_rows = 384;    ///< Rows that are centred and multiplied at a time.
/// Multiplications below which starting a thread costs more than it saves.
constexpr double least_shared_work = 1e7;

/// Consecutive rows of a data set.
struct Rows : DataView {
  Index stride = 0;  ///< From a column to the next, or with `by_rows` from a row.
};

Index tiles(Index length) { return (length + tile_columns - 1) / tile_columns; }

/// The second pass removes the first one's rounding, so a constant column is centred exactly.
double mean(const Column& x) {
  const double rough = x.mean();
  return rough + (x.array() - rough).mean();
}

/// `summarise` for data by rows.
void summarise_rows(const Rows& data, bool centred, Index tile, Moments& out) {
  const Index first = tile * tile_columns;
  const Index count = std::min(tile_columns, data.p - first);
  const auto part = [&](engine::Buffer<>& all) {
    return Eigen::Map<Eigen::ArrayXd>(all.data() + first, count);
  };
  auto centre = part(out.z_centre);
  auto squares = part(out.z_squares);
  auto zy = part(out.zy);
  const auto row = [&](Index i) {
    return Column(data.z + i * data.stride + first, count).array() - centre;
  };
  centre = 0;
  for (int pass = 0; pass < 2 && centred; ++pass) {
    zy = 0;
    for (Index i = 0; i < data.n; ++i) zy += row(i);
    centre += zy / static_cast<double>(data.n);
  }
  squares = 0;
  zy = 0;
  for (Index i = 0; i < data.n; ++i) {
    squares += row(i).square();
    zy += row(i) * (data.y[i] - out.y_centre);
  }
}

/// Everything but ZᵀZ, for one tile's columns.
void summarise(const Rows& data, bool centred, Index tile, Moments& out) {
  if (data.by_rows) return summarise_rows(data, centred, tile, out);
  const Column y(data.y, data.n);
  for (Index j = tile * tile_columns; j < std::min<Index>((tile + 1) * tile_columns, data.p); ++j) {
    const Column z(data.z + j * data.stride, data.n);
    const double centre = centred ? mean(z) : 0;
    out.z_centre[j] = centre;
    out.z_squares[j] = (z.array() - centre).square().sum();
    out.zy[j] = ((z.array() - centre) * (y.array() - out.y_centre)).sum();
  }
}

/// One tile of ZᵀZ on or below the diagonal, and its mirror image.
void cross(const Rows& data, bool centred, Index row_tile, Index column_tile, Moments& out) {
  using Block = Eigen::Ref<const Eigen::MatrixXd>;
  using Cells = Eigen::Map<const Eigen::MatrixXd, 0, Eigen::OuterStride<>>;
  const Cells z(data.z, data.by_rows ? data.p : data.n, data.by_rows ? data.n : data.p,
                Eigen::OuterStride<>(data.stride));
  const Eigen::Map<const Eigen::RowVectorXd> centre(out.z_centre.data(), data.p);
  Eigen::Map<Eigen::MatrixXd> zz(out.zz.data(), data.p, data.p);
  const Index i = row_tile * tile_columns;
  const Index j = column_tile * tile_columns;
  const Index rows = std::min(tile_columns, data.p - i);
  const Index columns = std::min(tile_columns, data.p - j);
  auto tile = zz.block(i, j, rows, columns);
  tile.setZero();

  Eigen::MatrixXd left_copy;
  Eigen::MatrixXd right_copy;
  for (Index first = 0; first < data.n; first += chunk_rows) {
    const auto part = [&](Index from, Index count, Eigen::MatrixXd& copy) -> Block {
      const Index length = std::min(chunk_rows, data.n - first);
      if (data.by_rows) {
        copy =
            z.block(from, first, count, length).transpose().rowwise() - centre.segment(from, count);
        return copy;
      }
      const auto raw = z.block(first, from, length, count);
      if (!centred) return raw;
      copy = raw.rowwise() - centre.segment(from, count);
      return copy;
    };
    const Block left = part(i, rows, left_copy);
    if (i == j) {
      tile.selfadjointView<Eigen::Lower>().rankUpdate(left.transpose());
    } else {
      tile.noalias() += left.transpose() * part(j, columns, right_copy);
    }
  }
  if (i == j) {
    tile.triangularView<Eigen::StrictlyUpper>() = tile.transpose();
  } else {
    zz.transpose().block(i, j, rows, columns) = tile;
  }
}

void form(const Rows& data, engine::MomentOptions options, RunOptions run, Moments& out) {
  const auto p = static_cast<std::size_t>(data.p);
  const Column y(data.y, data.n);
  out.n = data.n;
  out.y_centre = options.centred ? mean(y) : 0;
  out.yy = (y.array() - out.y_centre).square().sum();
  for (auto* values : {&out.z_centre, &out.z_squares, &out.zy}) values->resize(p);
  out.zz.resize(options.cross ? p * p : 0);

  if (static_cast<double>(data.n) * data.p * (options.cross ? data.p : 10) < least_shared_work) {
    run.threads = 1;
  }
  const Index side = tiles(data.p);
  engine::Monitor monitor(run, 0);
  engine::parallel_for(side, monitor,
                       [&](Index tile, int) { summarise(data, options.centred, tile, out); });
  if (!options.cross) return;
  engine::parallel_for(side * side, monitor, [&](Index task, int) {
    if (task / side >= task % side) cross(data, options.centred, task / side, task % side, out);
  });
}

/// Tall data have too few tiles to share, so threads take bands of rows, which then merge in order.
void form(const DataView& data, engine::MomentOptions options, const RunOptions& run,
          Moments& out) {
  constexpr Index most_bands = 64;
  constexpr Index least_band = 8192;
  const Index bands = tiles(data.p) > 1 ? 1 : std::clamp<Index>(data.n / least_band, 1, most_bands);
  const Index stride = data.by_rows ? data.p : data.n;
  if (bands == 1) return form(Rows{data, stride}, options, run, out);

  std::vector<Moments> parts(bands);
  engine::Monitor monitor(run, 0);
  engine::parallel_for(bands, monitor, [&](Index band, int) {
    const Index first = data.n * band / bands;
    const Index count = data.n * (band + 1) / bands - first;
    const double* const z = data.z + first * (data.by_rows ? data.p : 1);
    form(Rows{{count, data.p, z, data.y + first, data.by_rows}, stride}, options, {.threads = 1},
         parts[band]);
  });
  out.n = 0;
  for (const Moments& part : parts) out.merge(part);
}

}  // namespace

void Backend::moments(std::span<const DataView> data, engine::MomentOptions options,
                      const RunOptions& run, std::span<Moments> out) const {
  if (data.size() == 1) {
    form(data[0], options, run, out[0]);
    return;
  }
  engine::Monitor monitor(run, 0);
  engine::parallel_for(std::ssize(data), monitor, [&](Index set, int worker) {
    form(data[set], options, {.threads = 1, .interrupt = [&] { return monitor.stopped(worker); }},
         out[set]);
  });
}

}  // namespace eiv::cpu
