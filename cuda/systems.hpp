// Copies systems from the host to the card. An array that several of them share goes once.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "eiv/core/system.hpp"
#include "session.hpp"

namespace eiv::cuda {

class CardSystems {
 public:
  /// Returns the system's index on the card. Its arrays must live until `upload`.
  int add(const core::System& system);

  /// What the systems added so far will take on the card.
  [[nodiscard]] double bytes() const;

  /// `solves` will read them. If that repays it, a Z that may be is replaced by its ZᵀZ.
  const core::System* upload(Session& session, std::size_t solves);

  /// After `upload`: one of the systems, if they all read the same matrix.
  [[nodiscard]] std::optional<core::System> shared() const;

 private:
  /// The matrix, what is subtracted from its columns, its rows and columns, and `by_rows`.
  using MatrixKey = std::tuple<const double*, const double*, std::int64_t, int, bool>;
  static MatrixKey key_of(const core::System& system);
  void form_cross(Session& session, std::size_t solves);

  std::map<const core::System*, int> indices_;
  std::vector<core::System> systems_;
  std::map<MatrixKey, std::size_t> matrices_;  ///< Where each starts.
  std::size_t matrix_cells_ = 0;
  std::size_t vector_cells_ = 0;

  DeviceArray<double> matrix_memory_;
  DeviceArray<double> cross_memory_;
  DeviceArray<double> vector_memory_;
  DeviceArray<core::System> system_memory_;
};

}  // namespace eiv::cuda
