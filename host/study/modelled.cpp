#include "study/modelled.hpp"

#include <algorithm>
#include <memory>

#include "engine/parallel.hpp"
#include "model/stopwatch.hpp"
#include "study/drawn.hpp"
#include "study/host_fits.hpp"

namespace eiv::study {
namespace {

/// Some replications, held until their direct chains are solved.
class ModelledFits {
 public:
  /// `out` has a fresh outcome for each setting of each replication.
  ModelledFits(const ModelledJob& work, std::span<Outcome> out)
      : work_(&work), out_(out), draws_(out.size() / work.job.settings.size()) {}

  void prepare(std::size_t r, std::uint32_t replication, const RunOptions& run) {
    Drawn& drawn = *(draws_[r] = std::make_unique<Drawn>(*work_->design, replication, run));
    std::size_t place = r * work_->job.settings.size();
    for (const Chain* chain : work_->chains) {
      const std::span<Outcome> own = out_.subspan(place, chain->size);
      place += chain->size;
      if (chain->route != Route::direct) {
        run_on_host(*work_, *chain, drawn, run, own);
        continue;
      }
      const model::Observations& observations = read(r, *chain);
      static_cast<void>(observations.system());  // Forms any matrix, outside the timed part.
      if (!work_->plan->checks_truth(*work_->design, *chain)) continue;
      const Feasibility truth(observations, drawn.data().truth);
      for (std::size_t s = 0; s < own.size(); ++s) {
        own[s].feasible = truth.under(work_->design->settings[chain->first + s].program);
      }
    }
  }

  void solve(const engine::Backend& backend, const RunOptions& run) {
    std::size_t place = 0;
    for (const Chain* chain : work_->chains) {
      if (chain->route == Route::direct) pose(*chain, place);
      place += chain->size;
      if (work_->job.timed || chain == work_->chains.back()) solve_posed(backend, run);
    }
  }

 private:
  struct Target {
    std::size_t outcome;
    const model::Scaling* scaling;
  };

  const model::Observations& read(std::size_t r, const Chain& chain) {
    const Setting& setting = work_->design->settings[chain.first];
    return draws_[r]->observe(setting.preparation,
                              work_->job.moment_options(setting.preparation).cross,
                              setting.corrects);
  }

  void pose(const Chain& chain, std::size_t place) {
    for (std::size_t r = 0; r < draws_.size(); ++r) {
      const model::Observations& observations = read(r, chain);
      for (std::size_t s = 0; s < chain.size; ++s) {
        const Setting& setting = work_->design->settings[chain.first + s];
        problems_.push_back({static_cast<int>(systems_.size()), setting.program, setting.warm});
        targets_.push_back({r * work_->job.settings.size() + place + s, &observations.scaling()});
      }
      systems_.push_back(observations.system());
    }
  }

  void solve_posed(const engine::Backend& backend, const RunOptions& run) {
    if (problems_.empty()) return;
    std::vector<engine::Solution> solutions(problems_.size());
    model::Stopwatch stopwatch;
    backend.solve(systems_, problems_, work_->job.solver, run, solutions);
    const double seconds = stopwatch.lap() / static_cast<double>(problems_.size());
    for (std::size_t i = 0; i < solutions.size(); ++i) {
      const auto [place, scaling] = targets_[i];
      Outcome& outcome = out_[place];
      outcome.status = solutions[i].status;
      if (work_->job.timed) outcome.seconds = static_cast<float>(seconds);
      if (!is_estimate(outcome.status)) continue;
      draws_[place / work_->job.settings.size()]->score(scaling->unscale(solutions[i].theta).values,
                                                        outcome);
    }
    systems_.clear();
    problems_.clear();
    targets_.clear();
  }

  const ModelledJob* work_;
  std::span<Outcome> out_;
  std::vector<std::unique_ptr<Drawn>> draws_;
  std::vector<core::System> systems_;
  std::vector<engine::Problem> problems_;
  std::vector<Target> targets_;
};

}  // namespace

void run_modelled(const ModelledJob& work, const engine::Backend& backend, const RunOptions& run,
                  std::vector<Outcome>& out) {
  const Job& job = work.job;
  const std::size_t settings = job.settings.size();
  out.assign(job.count * settings, {});
  engine::Monitor monitor(run, 0);
  std::vector<RunOptions> alone(engine::worker_count(run, static_cast<std::int64_t>(job.count)));
  for (int worker = 0; worker < std::ssize(alone); ++worker) {
    alone[worker] = {.device = Device::cpu, .threads = 1, .interrupt = [&monitor, worker] {
                       return monitor.stopped(worker);
                     }};
  }
  ModelledFits batch(work, out);
  engine::parallel_for(static_cast<std::int64_t>(job.count), monitor,
                       [&](std::int64_t r, int worker) {
                         batch.prepare(r, job.first + static_cast<std::uint32_t>(r), alone[worker]);
                       });
  batch.solve(backend, run);
}

}  // namespace eiv::study
