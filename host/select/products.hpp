// The uncorrected moments that selection reads, on all rows or on a subsample of them.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "eiv/run.hpp"
#include "engine/moments.hpp"
#include "select/algebra.hpp"

namespace eiv::select {

/// The rows, standardised and dealt at random into piles. A subsample is a set of piles, so the one
/// pass over the data that multiplies a column by all the others serves every subsample.
class Piles {
 public:
  /// `piles` holds each pile's rows. Columns with a `unit` of zero become zero.
  Piles(const engine::DataView& data, const engine::Moments& moments, std::span<const double> unit,
        bool centred, std::span<const std::vector<int>> piles, const RunOptions& run);

  [[nodiscard]] int count() const { return static_cast<int>(starts_.size()) - 1; }
  /// The root mean square that each column was divided by.
  [[nodiscard]] const Vector& spreads() const { return spreads_; }

 private:
  friend class Products;

  [[nodiscard]] auto rows(int pile) const {
    return z_.middleCols(starts_[pile], starts_[pile + 1] - starts_[pile]);
  }
  /// Keeps the products of all columns, which for a few is far quicker than one by one.
  void keep_all(const Vector& y, const RunOptions& run);
  [[nodiscard]] Vector multiply(int column, int pile) const;
  /// Σ zᵢ·zᵢⱼ over these piles' rows. Safe from several threads.
  [[nodiscard]] Vector cross(int column, std::span<const int> piles) const;

  bool centred_;
  std::vector<Index> starts_;
  engine::Buffer<> cells_;
  Eigen::Map<Matrix> z_;  ///< p × n: the data's rows, pile after pile.
  Vector spreads_;
  Matrix sums_, squares_, zy_;  ///< p × piles
  Vector y_sums_, y_squares_;
  mutable std::vector<std::once_flag> asked_;
  mutable std::vector<Matrix> kept_;  ///< Each pile's part of `cross`, while there is room.
  mutable std::atomic<Index> room_;
};

/// A = ZᵀZ/n, b = Zᵀy/n and yᵀy/n on some piles, centred on their own rows.
class Products {
 public:
  Products(const Piles& piles, std::vector<int> chosen);

  [[nodiscard]] double n() const { return n_; }
  /// The rows, less one for an intercept.
  [[nodiscard]] double dof() const { return n_ - (piles_->centred_ ? 1 : 0); }
  [[nodiscard]] double yy() const { return yy_; }
  [[nodiscard]] const Vector& b() const { return b_; }
  [[nodiscard]] const Vector& diagonal() const { return diagonal_; }
  /// A column of A. It stays valid as long as this object.
  const Vector& column(int j);

 private:
  const Piles* piles_;
  std::vector<int> chosen_;
  double n_ = 0;
  double yy_ = 0;
  Vector mean_, b_, diagonal_;
  std::map<int, Vector> columns_;
};

}  // namespace eiv::select
