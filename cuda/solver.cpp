#include "solver.hpp"

#include <limits>
#include <numeric>

#include "engine/rounds.hpp"

namespace eiv::cuda {
namespace {

/// Registers let a multiprocessor run 256 of the solver's lanes. The first and third tiers take the
/// problems whose shared memory allows as many.
std::array<Tier, tier_count> tiers_of(const Card& card) {
  constexpr std::size_t driver_bytes = 1024;  // Kept of each block's shared memory, from sm_80 on.
  constexpr int any = std::numeric_limits<int>::max();
  const auto room = [&](std::size_t teams, std::size_t reserved) {
    const std::size_t part =
        std::min(card.shared_per_multiprocessor / teams, card.shared_per_block + driver_bytes);
    return part - std::min(part, driver_bytes + reserved);
  };
  const std::size_t reserved = reserved_shared_bytes();
  return {{{warp_lanes, room(most_block_lanes / warp_lanes, 0), warp_lanes},
           {warp_lanes, room(1, 0), warp_lanes},
           {any, room(2, reserved), std::max(card.block_lanes / 2, 2 * warp_lanes)},
           {any, room(1, reserved), card.block_lanes},
           {any, 0, card.block_lanes}}};
}

/// The leanest kernel that can take the group.
auto kernel_for(Mode mode, const Group& group) {
  if (mode == penalised) return descend;
  const bool single = mode == in_single;
  if (group.grid.lanes == warp_lanes) {
    return single ? improve<float, Shape::warp> : improve<double, Shape::warp>;
  }
  if (single) return improve<float, Shape::general>;
  const bool lean = mode == in_double && group.scratch.memory == nullptr;
  return lean ? improve<double, Shape::block> : improve<double, Shape::general>;
}

}  // namespace

void require_kernels(std::span<const engine::Problem> problems) {
  for (const engine::Problem& problem : problems) {
    if (problem.program.form <= Form::cocolasso) continue;
    throw DeviceError("a GPU has no kernel for this method: use --device cpu");
  }
}

double Solver::chain_bytes(int p, std::int64_t n, double problems) {
  constexpr double answer_bytes = sizeof(engine::Problem) + sizeof(Answer) + 1000;
  const double prices = 2 * sizeof(double) * static_cast<double>(p + n);
  return static_cast<double>(sizeof(Chain) + workspace_bytes(p)) + prices + problems * answer_bytes;
}

void Solver::solve(const Problems& problems, const std::optional<core::System>& shared,
                   const std::function<void(std::int64_t)>& on_round) {
  const std::size_t each = workspace_bytes(problems.p, problems.multipliers);
  batch_ = {.given = problems,
            .tiers = tiers_of(session_->card()),
            .single_precision = session_->card().slow_in_double,
            .chains = session_->blank(chains_, problems.chains),
            .workspaces = workspaces_.reserve(problems.chains * each),
            .workspace_bytes = each,
            .tickets = tickets_.reserve(problems.chains),
            .tally = tally_on_card_.reserve(1),
            .answers = session_->blank(answers_, problems.count),
            .entries = entries_.data()};
  shared_ = shared;
  on_round_ = on_round;
  engine::run_rounds(*this);
}

void Solver::download_entries(std::vector<engine::Entry>& out) const {
  out.resize(tally_.entries);
  session_->download(out.data(), entries(), out.size());
}

void Solver::start() {
  session_->zero(batch_.tally, 1);
  active_ = batch_.given.chains;
  cuda::start(*session_, batch_);
}

bool Solver::regroup() {
  session_->download(&tally_, batch_.tally, 1);
  on_round_(static_cast<std::int64_t>(tally_.solved));
  const auto left =
      static_cast<int>(std::reduce(tally_.next.chains.begin(), tally_.next.chains.end()));
  if (left == 0) return false;
  cuda::regroup(*session_, thrust_, batch_.tickets, active_, left);
  active_ = left;

  // A round ends at most one problem of each chain whose answer is not zero.
  if (const std::size_t needed = tally_.entries + tally_.next.members;
      needed > entries_.capacity()) {
    DeviceArray<engine::Entry> larger;
    session_->copy_on_card(session_->blank(larger, 2 * needed), entries(), tally_.entries);
    session_->wait();
    entries_ = std::move(larger);
    batch_.entries = entries();
  }
  return true;
}

/// Leaves the grid with as many teams as there is memory for.
Scratch Solver::scratch_for(Grid& grid, std::size_t bytes) {
  bytes = whole_lines(bytes);
  if (grid.teams * bytes > scratch_.capacity()) {
    session_->wait();
    scratch_ = {};
    const double wanted = 1.5 * static_cast<double>(grid.teams * bytes);
    scratch_.reserve(
        std::max(bytes, static_cast<std::size_t>(std::min(wanted, Session::budget()))));
    grid.teams = static_cast<int>(std::min<std::size_t>(grid.teams, scratch_.capacity() / bytes));
  }
  return {scratch_.data(), bytes};
}

void Solver::improve(int g) {
  const Card& card = session_->card();
  const auto& chains = tally_.next.chains;
  const auto count = static_cast<int>(chains.at(g));
  if (count == 0) return;
  const int tier = g % tier_count;
  Group group{batch_.chains,
              batch_.tickets + std::reduce(chains.begin(), chains.begin() + g),
              count,
              card.grid(count, batch_.tiers.at(tier).lanes),
              {}};
  if (tier == tier_count - 1) {
    group.grid.teams = std::min(count, card.multiprocessors);
    group.scratch = scratch_for(group.grid, tally_.next.bytes.at(g));
  } else {
    group.grid.shared_bytes = tally_.next.bytes.at(g);
  }
  kernel_for(static_cast<Mode>(g / tier_count), group)(*session_, group);
}

// A tier lasts as long as its slowest problem, so they run side by side, and the largest first.
// That one alone uses the scratch memory.
void Solver::improve() {
  static_assert(Session::branches == tier_count);
  session_->side_by_side([&](int branch) {
    for (int g = tier_count - 1 - branch; g < group_count; g += tier_count) improve(g);
  });
}

void Solver::price() {
  const auto suits_cusparse = [&](const core::System& system) {
    const bool stored = system.cross != nullptr;
    return (!stored || active_ >= least_to_share_a_matrix) &&
           (stored ? system.p : system.n) <= session_->card().widest_sparse_product &&
           std::in_range<int>(tally_.next.members);
  };
  if (shared_ && suits_cusparse(*shared_)) {
    shared_pricing_.price(*session_, thrust_, batch_, *shared_, active_,
                          static_cast<int>(tally_.next.members));
    return;
  }
  const Problems& given = batch_.given;
  Grid grid = session_->card().grid_for_vectors(active_, std::max<std::int64_t>(given.p, given.n));
  const Scratch scratch = scratch_for(grid, pricing_bytes(given));
  cuda::price(*session_, batch_, active_, grid, scratch);
}

void Solver::grow() { cuda::grow(*session_, batch_, active_); }

}  // namespace eiv::cuda
