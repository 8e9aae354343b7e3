#include "select/products.hpp"

#include "engine/modules.hpp"
#include "engine/parallel.hpp"

namespace eiv::select {

Piles::Piles(const engine::DataView& data, const engine::Moments& moments,
             std::span<const double> unit, bool centred, std::span<const std::vector<int>> piles,
             const RunOptions& run)
    : centred_(centred),
      starts_{0},
      cells_(data.n * data.p),
      z_(cells_.data(), data.p, data.n),
      spreads_(data.p),
      sums_(data.p, std::ssize(piles)),
      squares_(data.p, std::ssize(piles)),
      zy_(data.p, std::ssize(piles)),
      y_sums_(std::ssize(piles)),
      y_squares_(std::ssize(piles)),
      asked_(data.p),
      kept_(data.p),
      room_(data.n / std::ssize(piles)) {  // At most as much memory again as the data.
  std::vector<Index> place(data.n);
  for (const auto& pile : piles) {
    Index next = starts_.back();
    for (const Index row : pile) place[row] = next++;
    starts_.push_back(next);
  }
  Vector y(data.n);
  y(place) = Eigen::Map<const Vector>(data.y, data.n).array() - moments.y_centre;

  // Columns that are transposed together fill two cache lines of a row.
  const Index tile = data.by_rows ? 1024 : 16;
  const Index row_step = data.by_rows ? data.p : 1;
  const Index column_step = data.by_rows ? 1 : data.n;
  Vector factor = Vector::Zero(data.p);
  for (Index j = 0; j < data.p; ++j) {
    spreads_[j] = std::sqrt(moments.z_squares[j] / static_cast<double>(data.n));
    if (unit[j] != 0 && spreads_[j] > 0) factor[j] = 1 / spreads_[j];
  }
  constexpr double least_shared_work = 1e6;
  RunOptions shared = run;
  if (static_cast<double>(data.n) * data.p < least_shared_work) shared.threads = 1;
  engine::Monitor monitor(shared, 0);
  engine::parallel_for((data.p + tile - 1) / tile, monitor, [&](Index task, int) {
    const Index first = task * tile;
    const Index end = std::min<Index>(first + tile, data.p);
    for (Index i = 0; i < data.n; ++i) {
      const double* const from = data.z + i * row_step;
      double* const row = &z_(0, place[i]);
      for (Index j = first; j < end; ++j) {
        row[j] = (from[j * column_step] - moments.z_centre[j]) * factor[j];
      }
    }
  });
  engine::parallel_for(count(), monitor, [&](Index pile, int) {
    for (Matrix* sum : {&sums_, &squares_, &zy_}) sum->col(pile).setZero();
    y_sums_[pile] = y_squares_[pile] = 0;
    for (Index i = starts_[pile]; i < starts_[pile + 1]; ++i) {
      sums_.col(pile) += z_.col(i);
      squares_.col(pile) += z_.col(i).cwiseAbs2();
      zy_.col(pile) += y[i] * z_.col(i);
      y_sums_[pile] += y[i];
      y_squares_[pile] += y[i] * y[i];
    }
  });
  constexpr Index few = 512;
  if (data.p <= std::min(room_.load(), few)) keep_all(y, shared);
}

void Piles::keep_all(const Vector& y, const RunOptions& run) {
  const auto p = static_cast<int>(z_.rows());
  std::vector<engine::DataView> views(count());
  for (int pile = 0; pile < count(); ++pile) {
    views[pile] = {rows(pile).cols(), p, rows(pile).data(), y.data() + starts_[pile], true};
  }
  std::vector<engine::Moments> parts(count());
  engine::cpu_backend().moments(views, {.centred = false}, run, parts);
  for (Index j = 0; j < p; ++j) {
    kept_[j].resize(p, count());
    for (int pile = 0; pile < count(); ++pile) {
      kept_[j].col(pile) = cpu::Column(&parts[pile].zz[j * p], p);
    }
  }
  room_ = 0;
}

Vector Piles::multiply(int column, int pile) const {
  const Vector weights = rows(pile).row(column);
  return rows(pile) * weights;
}

// Kept or not, the piles' parts are added in one order, so threads never change the digits.
Vector Piles::cross(int column, std::span<const int> piles) const {
  Matrix& kept = kept_[column];
  std::call_once(asked_[column], [&] {
    if (room_.fetch_sub(1) <= 0) return;
    kept.resize(z_.rows(), count());
    for (int pile = 0; pile < count(); ++pile) kept.col(pile) = multiply(column, pile);
  });
  Vector sum = Vector::Zero(z_.rows());
  for (const int pile : piles) {
    if (kept.size() == 0) {
      sum += multiply(column, pile);
    } else {
      sum += kept.col(pile);
    }
  }
  return sum;
}

Products::Products(const Piles& piles, std::vector<int> chosen)
    : piles_(&piles),
      chosen_(std::move(chosen)),
      mean_(Vector::Zero(piles.z_.rows())),
      b_(mean_),
      diagonal_(mean_) {
  double y_mean = 0;
  for (const int pile : chosen_) {
    n_ += static_cast<double>(piles.rows(pile).cols());
    diagonal_ += piles.squares_.col(pile);
    b_ += piles.zy_.col(pile);
    yy_ += piles.y_squares_[pile];
    if (!piles.centred_) continue;
    mean_ += piles.sums_.col(pile);
    y_mean += piles.y_sums_[pile];
  }
  mean_ /= n_;
  y_mean /= n_;
  diagonal_ = diagonal_ / n_ - mean_.cwiseAbs2();
  b_ = b_ / n_ - y_mean * mean_;
  // A response that is constant on these rows leaves only rounding.
  const double spread = yy_ / n_ - y_mean * y_mean;
  yy_ = spread > collinear * y_mean * y_mean ? spread : 0;
}

const Vector& Products::column(int j) {
  const auto [entry, is_new] = columns_.try_emplace(j);
  if (is_new) entry->second = piles_->cross(j, chosen_) / n_ - mean_[j] * mean_;
  return entry->second;
}

}  // namespace eiv::select
