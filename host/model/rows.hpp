// Some rows of a data set with their moments, before any scaling or error model.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "eiv/data.hpp"
#include "engine/backend.hpp"
#include "model/data_checks.hpp"

namespace eiv::model {

/// How a data set is read. What it points to must outlive everything that is made from it.
struct Reading {
  bool standardize = true;
  bool intercept = true;
  bool stored = true;  ///< Whether ZᵀZ is formed.
  const engine::Backend* backend = nullptr;
  RunOptions run{};
  bool by_columns = false;     ///< Copies a Z that lies by rows.
  bool card_may_form = false;  ///< As in `core::System`.
};

/// A column with fewer cells than this, and a gap in most rows, has no usable variance: its
/// estimate would be off by half or more. It is left out.
inline constexpr std::int64_t fewest_cells = 10;

/// Which cells of some rows are observed.
class Pattern {
 public:
  Pattern() = default;

  /// Fills the gaps in `z`, which has n rows, with their column's observed mean or with zero.
  Pattern(std::span<double> z, std::int64_t n, bool with_means);

  [[nodiscard]] bool complete() const { return incomplete_.empty(); }
  [[nodiscard]] const std::vector<int>& incomplete() const { return incomplete_; }

  /// Each column's share of observed cells; empty if all are complete.
  [[nodiscard]] const std::vector<double>& shares() const { return share_; }
  [[nodiscard]] double share(int j) const { return complete() ? 1 : share_[j]; }

  /// The share of rows that observe both columns.
  [[nodiscard]] double share(int j, int k) const;

 private:
  std::int64_t n_ = 0;
  std::size_t words_ = 0;
  std::vector<int> incomplete_;
  std::vector<double> share_;
  std::vector<int> place_;           ///< Each column's position in `incomplete_`, or −1.
  std::vector<std::uint64_t> seen_;  ///< A bit for each cell of the incomplete columns.
};

/// MᵀM, for a matrix with n rows.
engine::Buffer<> cross_products(std::span<const double> matrix, std::int64_t n,
                                const engine::Backend& backend, const RunOptions& run);

struct Rows {
  Data data;  ///< The whole data set, as given.
  Reading reading;
  std::vector<int> index;  ///< Which rows; empty for all.
  /// Z with its gaps filled. Its pointers are null where the moments came from merging.
  engine::DataView view;
  engine::Moments moments;
  std::vector<Spread> spreads;  ///< Of the whole data set, if its moments are about zero.
  Pattern pattern;
  std::vector<int> too_few;  ///< Columns below `fewest_cells`, which are filled with zero.
  engine::Buffer<> z;        ///< What `view` points to, unless that is the caller's.
  engine::Buffer<> y;
};

/// Throws `InputError` for sizes or values that cannot be fitted.
std::shared_ptr<const Rows> all_rows(const Data& data, const Reading& reading);

/// At least one row, numbered as in the whole data set.
std::shared_ptr<const Rows> some_rows(const Rows& all, std::vector<int> index,
                                      const Reading& reading);

/// For each of two or more folds, which share out all the rows, the rows outside it.
std::vector<std::shared_ptr<const Rows>> rows_outside(const Rows& all,
                                                      std::span<const std::vector<int>> folds);

}  // namespace eiv::model
