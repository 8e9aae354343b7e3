// Each thread takes whole chains, and solves their problems in turn.
#include <utility>

#include "cpu/backend.hpp"
#include "cpu/team.hpp"
#include "eiv/core/solver.hpp"
#include "engine/rounds.hpp"

namespace eiv::cpu {
namespace {

using Arena = core::Arena<Team>;

/// Memory that grows when asked, and forgets what it held.
class Memory {
 public:
  Arena arena(std::size_t bytes) {
    if (bytes > buffer_.size()) {
      buffer_ = engine::Buffer<std::byte>();
      buffer_.resize(2 * bytes);  // Pages that are never touched cost nothing.
    }
    return Arena(buffer_.data());
  }

 private:
  engine::Buffer<std::byte> buffer_;
};

/// The stages of one problem at a time.
class Worker {
 public:
  void start(const Team& team, const core::System& system, const engine::Problem& problem,
             const SolverOptions& options, bool warm) {
    team_ = team;
    const int multipliers = system.region.multipliers();
    Arena count;
    core::Workspace::carve(count, system.p, multipliers);
    Arena arena = workspace_.arena(count.used());
    solve_ = {system, problem.program, options,
              core::Workspace::carve(arena, system.p, multipliers), solve_.progress};
    core::start(team_, solve_, warm);
  }

  bool regroup() {
    if (solve_.progress.done || team_.interrupted()) return false;
    arena_ = scratch_.arena(core::scratch_bytes<Team, double>(solve_));
    return true;
  }
  void improve() {
    if (solve_.program.form == Form::conic) return core::improve<double>(team_, solve_, arena_);
    const std::size_t bytes = core::descent::scratch_bytes<Team>(solve_);
    core::descent::improve(team_, solve_, lasting_.arena(bytes),
                           bytes == std::exchange(lasting_bytes_, bytes));
  }
  Correlation begin_prices() {
    const core::PricingScratch scratch = core::begin_prices(team_, solve_, arena_);
    return {scratch.z_theta, scratch.z_nu, solve_.work.residual, solve_.work.v};
  }
  void complete_prices() { core::complete_prices(team_, solve_); }
  void grow() { core::grow(team_, solve_); }

  void collect(engine::Solution& out) const {
    engine::collect(solve_.progress, solve_.work.rows, solve_.work.columns, out);
  }

 private:
  Team team_;
  core::Solve solve_;
  Memory workspace_;
  Memory scratch_;
  Memory lasting_;  ///< A penalised path keeps its block of Γ here from round to round.
  std::size_t lasting_bytes_ = 0;
  Arena arena_;
};

/// What all threads of a call share.
struct Call {
  std::span<const core::System> systems;
  std::span<const engine::Problem> problems;
  SolverOptions options;
  std::span<engine::Solution> out;
  engine::Monitor* monitor;
};

/// Some chains on one system, which go through their rounds in step and so share each pass over Z.
class Bundle {
 public:
  static constexpr std::size_t most_chains = 8;

  /// `starts` ends with the end of the last chain.
  void run(const Call& call, std::span<const std::size_t> starts, int thread) {
    call_ = &call;
    thread_ = thread;
    system_ = &call.systems[call.problems[starts[0]].system];
    chains_.clear();
    for (std::size_t c = 0; c + 1 < starts.size(); ++c) {
      chains_.push_back({&workers_.at(c), starts[c], starts[c + 1]});
    }
    engine::run_rounds(*this);
  }

  void start() {
    for (const Chain& chain : chains_) start(chain, false);
  }
  bool regroup() {
    for (Chain& chain : chains_) {
      while (!chain.worker->regroup()) {
        if (call_->monitor->stopped(thread_)) return false;
        chain.worker->collect(call_->out[chain.problem]);
        call_->monitor->advance(1);
        if (++chain.problem == chain.end) break;
        start(chain, true);
      }
    }
    std::erase_if(chains_, [](const Chain& chain) { return chain.problem == chain.end; });
    return !chains_.empty();
  }
  void improve() {
    for (const Chain& chain : chains_) chain.worker->improve();
  }
  void price() {
    std::array<Correlation, most_chains> all;
    for (std::size_t c = 0; c < chains_.size(); ++c) all.at(c) = chains_[c].worker->begin_prices();
    if (system_->cross == nullptr) correlate(*system_, std::span(all).first(chains_.size()));
    for (const Chain& chain : chains_) chain.worker->complete_prices();
  }
  void grow() {
    for (const Chain& chain : chains_) chain.worker->grow();
  }

 private:
  struct Chain {
    Worker* worker;
    std::size_t problem;
    std::size_t end;
  };

  void start(const Chain& chain, bool warm) const {
    chain.worker->start(Team(*call_->monitor, thread_), *system_, call_->problems[chain.problem],
                        call_->options, warm);
  }

  const Call* call_ = nullptr;
  int thread_ = 0;
  const core::System* system_ = nullptr;
  std::array<Worker, most_chains> workers_;
  std::vector<Chain> chains_;
};

/// The first chain of each bundle, and last the number of chains. Only a Z too large for the cache
/// is worth sharing; any other chain goes alone, so that its own data stay there.
std::vector<std::size_t> bundle_starts(const Call& call, std::span<const std::size_t> starts) {
  constexpr std::int64_t cached_cells = 1 << 18;
  const std::size_t chains = starts.size() - 1;
  const std::size_t threads = engine::worker_count(call.monitor->run(), std::ssize(starts) - 1);
  const std::size_t most = std::min((chains + threads - 1) / threads, Bundle::most_chains);
  const auto system_of = [&](std::size_t chain) { return call.problems[starts[chain]].system; };
  std::vector<std::size_t> firsts;
  for (std::size_t c = 0; c < chains; ++c) {
    const core::System& system = call.systems[system_of(c)];
    const bool joins = c > 0 && system_of(c) == system_of(c - 1) && c - firsts.back() < most &&
                       system.cross == nullptr && system.n * system.p > cached_cells;
    if (!joins) firsts.push_back(c);
  }
  firsts.push_back(chains);
  return firsts;
}

}  // namespace

// Pricing θ = −eⱼ where b = 0 leaves the column as the residual.
void Backend::column(const core::System& system, int j, double* out) const {
  const engine::Buffer<> zeros(system.p, 0.0);
  core::Solve solve{.system = system, .program{}, .options{}, .work{}, .progress{}};
  solve.system.b = zeros.data();
  solve.system.region = {};
  solve.progress.effort.columns = 1;
  const auto carve = [&](Arena arena) {
    solve.work = core::Workspace::carve(arena, system.p, 0);
    return arena;
  };
  Arena count = carve({});
  core::PricingScratch::carve(count, system, solve.progress.effort);
  Memory memory;
  const Arena rest = carve(memory.arena(count.used()));
  solve.work.columns.index.set(0, j);
  solve.work.columns.value.set(0, -1);
  Team team;
  core::price(team, solve, rest);
  std::copy_n(solve.work.residual.data, system.p, out);
}

void Backend::solve(std::span<const core::System> systems,
                    std::span<const engine::Problem> problems, const SolverOptions& options,
                    const RunOptions& run, std::span<engine::Solution> out) const {
  const std::vector<std::size_t> starts = engine::chain_starts(problems);
  engine::Monitor monitor(run, std::ssize(problems));
  const Call call{systems, problems, options, out, &monitor};
  const std::vector<std::size_t> firsts = bundle_starts(call, starts);
  std::vector<Bundle> bundles(engine::worker_count(run, std::ssize(firsts) - 1));
  engine::parallel_for(std::ssize(firsts) - 1, monitor, [&](std::size_t b, int thread) {
    bundles[thread].run(call, std::span(starts).subspan(firsts[b], firsts[b + 1] - firsts[b] + 1),
                        thread);
  });
}

}  // namespace eiv::cpu
