// What the back end needs to know of a card. Tests change these numbers to reach every path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/work.hpp"

namespace eiv::cuda {

inline constexpr int warp_lanes = 32;
/// The solver takes 255 registers a lane, so no more lanes fit a multiprocessor's 65,536.
inline constexpr int most_block_lanes = 256;

/// Fewer problems price a stored matrix sooner by themselves, in one launch, than through cuSPARSE.
/// A pass over Z is always better spread over the whole card.
inline constexpr int least_to_share_a_matrix = 8;

/// Seconds on the card, by the name of the kernel or library call.
using KernelTimes = std::map<std::string, double>;

/// The shape of a launch.
struct Grid {
  int teams = 0;
  int lanes = 0;
  std::size_t shared_bytes = 0;  ///< Scratch memory for each team.
};

struct Card {
  int index = 0;
  std::string name;
  int architecture = 0;  ///< 86 for sm_86.
  std::size_t memory = 0;
  int multiprocessors = 0;
  std::size_t shared_per_multiprocessor = 0;
  std::size_t shared_per_block = 0;  ///< For a kernel that opts in.
  int block_lanes = most_block_lanes;
  /// The most dense columns that cuSPARSE is given. CUDA 13.0's leaves zeros past a grid's 65,535
  /// (CuPy's pull request 9862). docs/gpu.md says why a wider product is not cut into slices.
  int widest_sparse_product = 65'024;
  /// Conic chains are cut until there are so many for each multiprocessor.
  int chains_per_multiprocessor = 16;
  bool slow_in_double = false;  ///< Loose rounds then run in single precision.
  /// If set, each kernel is timed by itself and added here, which slows the whole.
  KernelTimes* times = nullptr;

  [[nodiscard]] std::string description() const;

  /// The model of docs/gpu.md. Infinite if the work cannot fit.
  [[nodiscard]] double seconds(const engine::Work& work) const;

  /// Enough teams of so many lanes to fill the card, but no more than there are tasks.
  [[nodiscard]] Grid grid(std::int64_t tasks, int lanes) const;
  /// The same for tasks that loop over vectors of this length.
  [[nodiscard]] Grid grid_for_vectors(std::int64_t tasks, std::int64_t length) const;
};

/// At least one; otherwise throws a `DeviceError` that says why there is none.
std::vector<Card> find_cards();

}  // namespace eiv::cuda
