// Solves problems in the host's memory, a batch of whole chains at a time.
#include "backend.hpp"
#include "engine/rounds.hpp"
#include "solver.hpp"
#include "systems.hpp"

namespace eiv::cuda {
namespace {

/// Problems with their systems, ready to go to the card.
struct Parcel {
  CardSystems systems;
  std::vector<engine::Problem> problems;
  Problems view;

  Parcel(std::span<const core::System> all, std::span<const engine::Problem> wanted)
      : problems(wanted.begin(), wanted.end()) {
    for (engine::Problem& problem : problems) {
      const core::System& system = all[problem.system];
      problem.system = systems.add(system);
      view.p = std::max(view.p, system.p);
      view.multipliers = std::max(view.multipliers, system.region.multipliers());
      if (system.cross == nullptr) view.n = std::max(view.n, system.n);
    }
  }
};

void collect(Session& session, const Solver& solver, std::span<engine::Solution> out) {
  std::vector<Answer> answers(out.size());
  std::vector<engine::Entry> entries;
  session.download(answers.data(), solver.answers(), answers.size());
  solver.download_entries(entries);
  for (std::size_t i = 0; i < out.size(); ++i) {
    const Answer& answer = answers[i];
    const engine::Entry* const theta = entries.data() + answer.first_entry;
    const engine::Entry* const nu = theta + answer.theta_size;
    out[i].status = answer.status;
    out[i].certificate = answer.certificate;
    out[i].effort = answer.effort;
    out[i].theta.assign(theta, nu);
    out[i].nu.assign(nu, nu + answer.nu_size);
  }
}

/// A round takes as long with a few chains as with thousands, so a small batch gives up some warm
/// starts for fewer rounds. A penalised path stays whole, since its answers depend on them.
std::vector<std::size_t> short_chain_starts(const Card& card,
                                            std::span<const engine::Problem> problems) {
  const std::vector<std::size_t> given = engine::chain_starts(problems);
  const std::size_t wanted = card.multiprocessors * card.chains_per_multiprocessor;
  const std::size_t longest = std::max<std::size_t>(problems.size() / wanted, 1);
  std::vector<std::size_t> starts;
  for (std::size_t c = 0; c + 1 < given.size(); ++c) {
    const std::size_t length = given[c + 1] - given[c];
    const bool may_cut = problems[given[c]].program.form == Form::conic;
    const std::size_t pieces = may_cut ? (length + longest - 1) / longest : 1;
    for (std::size_t i = 0; i < pieces; ++i) starts.push_back(given[c] + i * length / pieces);
  }
  starts.push_back(problems.size());
  return starts;
}

double bytes_per_chain(const Parcel& all, double chains) {
  const double length = static_cast<double>(all.problems.size()) / chains;
  return all.systems.bytes() / chains + Solver::chain_bytes(all.view.p, all.view.n, length);
}

}  // namespace

void CardBackend::solve(std::span<const core::System> systems,
                        std::span<const engine::Problem> problems, const SolverOptions& options,
                        const RunOptions& run, std::span<engine::Solution> out) const {
  if (problems.empty()) return;
  require_kernels(problems);
  const std::vector<std::size_t> starts = short_chain_starts(card_, problems);
  const std::int64_t chains = std::ssize(starts) - 1;
  const double bytes = bytes_per_chain(Parcel(systems, problems), static_cast<double>(chains));
  Session session(card_);
  session.begin(run, std::ssize(problems));
  std::int64_t reported = 0;  // A batch that is repeated must not count twice.

  in_batches(chains, bytes, Session::budget(), [&](std::int64_t first, std::int64_t count) {
    const std::size_t begin = starts[first];
    const std::size_t size = starts[first + count] - begin;
    std::vector<int> own_starts;
    for (std::int64_t c = first; c <= first + count; ++c) {
      own_starts.push_back(static_cast<int>(starts[c] - begin));
    }
    Parcel parcel(systems, problems.subspan(begin, size));
    DeviceArray<engine::Problem> problem_memory;
    DeviceArray<int> start_memory;
    Problems& view = parcel.view;
    view.systems = parcel.systems.upload(session, size);
    view.problems = session.put<engine::Problem>(problem_memory, parcel.problems);
    view.chain_starts = session.put<int>(start_memory, own_starts);
    view.chains = static_cast<int>(count);
    view.count = static_cast<int>(size);
    view.options = options;

    Solver solver(session);
    solver.solve(view, parcel.systems.shared(), [&](std::int64_t solved) {
      const std::int64_t done = std::max(reported, static_cast<std::int64_t>(begin) + solved);
      session.monitor().advance(done - std::exchange(reported, done));
    });
    collect(session, solver, out.subspan(begin, size));
  });
  session.monitor().finish();
}

}  // namespace eiv::cuda
