// Runs the rounds over problems that are already on the card, and leaves the answers there.
#pragma once

#include <optional>

#include "shared_pricing.hpp"

namespace eiv::cuda {

/// Throws `DeviceError` unless every problem is conic or penalised.
void require_kernels(std::span<const engine::Problem> problems);

/// Keeps its memory from batch to batch.
class Solver {
 public:
  explicit Solver(Session& session) : session_(&session) {}

  /// About what a chain of so many problems takes on the card, besides its system.
  static double chain_bytes(int p, std::int64_t n, double problems);

  /// `shared` is given if every system reads the same matrix. `on_round` is told how many problems
  /// have ended.
  void solve(const Problems& problems, const std::optional<core::System>& shared,
             const std::function<void(std::int64_t)>& on_round);

  [[nodiscard]] const Answer* answers() const { return answers_.data(); }
  [[nodiscard]] engine::Entry* entries() const { return entries_.data(); }
  /// Brings the pool of entries to the host.
  void download_entries(std::vector<engine::Entry>& out) const;

  // For `engine::run_rounds`.
  void start();
  bool regroup();
  void improve();
  void price();
  void grow();

 private:
  void improve(int g);
  Scratch scratch_for(Grid& grid, std::size_t bytes);

  Session* session_;
  Batch batch_;
  std::optional<core::System> shared_;
  std::function<void(std::int64_t)> on_round_;
  Tally tally_;
  int active_ = 0;

  DeviceArray<Chain> chains_;
  DeviceArray<std::byte> workspaces_;
  DeviceArray<Ticket> tickets_;
  DeviceArray<Tally> tally_on_card_;
  DeviceArray<Answer> answers_;
  DeviceArray<engine::Entry> entries_;
  DeviceArray<std::byte> scratch_;
  ThrustMemory thrust_;
  SharedPricing shared_pricing_;
};

}  // namespace eiv::cuda
