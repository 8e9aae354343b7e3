// gpu_bench tables FOLDER   the published tables on the card and on the CPU, which must agree
// gpu_bench speed FOLDER    a study and a grid on both, with the card's time by kernel
// gpu_bench steps FOLDER    the solver's steps on that study and grid, which needs no card
// FOLDER holds the tables' study files. EIV_TEST_SCALE=small shrinks the work for the emulator.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "backend.hpp"
#include "engine/modules.hpp"
#include "model/options.hpp"
#include "model/scaling.hpp"
#include "model/stopwatch.hpp"
#include "study/runner.hpp"

namespace eiv {
namespace {

const bool small = std::getenv("EIV_TEST_SCALE") != nullptr;
const char* const study_title = "Table 4's settings at n = p = 300";
const char* const grid_title =
    small ? "A grid of 16 on 60 x 40" : "A grid of 10,000 on 1,000 x 5,000";

/// The design of a table with the most or with the fewest columns.
study::Plan one_design(const std::filesystem::path& file, std::int64_t replications, bool last) {
  study::Plan plan = Study::read(file, {.replications = replications}).plan();
  study::Design design = last ? plan.designs.back() : plan.designs.front();
  design.first_row = 0;
  plan.outline.rows.resize(design.settings.size());
  plan.designs = {design};
  return plan;
}

bool tables_agree(const cuda::Card& card, const std::filesystem::path& folder) {
  constexpr double allowed = 1e-4;
  bool agree = true;
  for (int table = 1; table <= (small ? 1 : 5); ++table) {
    const auto file = folder / fmt::format("table{}.toml", table);
    const study::Plan plan = small ? one_design(file, 2, false) : Study::read(file).plan();
    const StudyResult gpu = study::run(plan, {}, cuda::CardBackend(card));
    const StudyResult cpu = study::run(plan, {}, engine::cpu_backend());
    double worst = 0;
    for (std::size_t row = 0; row < cpu.rows.size(); ++row) {
      for (const Measure* measure : cpu.shown) {
        const double difference = std::abs((gpu.rows[row].*measure->estimate).value -
                                           (cpu.rows[row].*measure->estimate).value);
        worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
      }
    }
    fmt::print("Table {}: card {:.3f} s, CPU {:.3f} s, {} failed, largest difference {:.1e}\n",
               table, gpu.seconds, cpu.seconds, gpu.failed(), worst);
    agree = agree && gpu.failed() == 0 && worst <= allowed;
  }
  return agree;
}

void by_kernel(cuda::Card card, const std::function<void(const engine::Backend&)>& work) {
  cuda::KernelTimes times;
  card.times = &times;
  work(cuda::CardBackend(card));
  for (const auto& [name, seconds] : times) fmt::print("    {:<24}{:9.4f} s\n", name, seconds);
}

struct Fits {
  double seconds = 0;
  std::vector<engine::Solution> solutions;

  [[nodiscard]] bool report() const {
    const auto mean = [&](int Effort::* count) {
      double total = 0;
      for (const auto& solution : solutions) total += solution.effort.*count;
      return total / static_cast<double>(solutions.size());
    };
    const auto [fewest, most] =
        std::ranges::minmax(solutions, {}, [](const auto& fit) { return fit.theta.size(); });
    const auto optimal = std::ranges::count(solutions, Status::optimal, &engine::Solution::status);
    fmt::print("  a solve: {:.1f} rounds, {:.1f} PDHG and {:.1f} Newton steps\n",
               mean(&Effort::rounds), mean(&Effort::pdhg_steps), mean(&Effort::finisher_steps));
    fmt::print("  it ends on {:.1f} rows and {:.1f} columns, with {} to {} non-zeros\n",
               mean(&Effort::rows), mean(&Effort::columns), fewest.theta.size(), most.theta.size());
    return optimal == std::ssize(solutions);
  }
};

/// Moments and solves for one replication of a design.
Fits fit(const engine::Backend& backend, const core::Design& design, std::span<const double> truth,
         std::span<const engine::Problem> problems, int replication = 1) {
  engine::Sample sample;
  engine::cpu_backend().draw(design, truth, replication, sample);
  model::Stopwatch stopwatch;
  const engine::DataView view{design.n, design.p, sample.z.data(), sample.y.data()};
  engine::Moments moments;
  const bool cross = backend.device() != Device::cuda || !model::left_to_card(design.n, design.p);
  backend.moments({&view, 1}, {.centred = false, .cross = cross}, {}, {&moments, 1});
  const model::Scaling scaling(view, moments, sample.error_variance, false);
  std::array systems{scaling.system(false), scaling.system(true)};
  for (core::System& system : systems) system.card_may_form = true;
  Fits fits{0, std::vector<engine::Solution>(problems.size())};
  backend.solve(systems, problems, {}, {}, fits.solutions);
  fits.seconds = stopwatch.lap();
  return fits;
}

/// A study reports no steps, so its first replications are solved one by one.
bool count_steps(const engine::Backend& backend, const std::filesystem::path& file) {
  const study::Design design = one_design(file, 1, true).designs[0];
  const engine::Needs needs(design.settings);
  Fits all;
  for (int replication = 1; replication <= (small ? 1 : 100); ++replication) {
    const Fits fits = fit(backend, design.law, design.truth, needs.problems, replication);
    all.solutions.insert(all.solutions.end(), fits.solutions.begin(), fits.solutions.end());
  }
  return all.report();
}

bool time_study(const cuda::Card& card, const std::filesystem::path& file) {
  const auto run = [&](const engine::Backend& backend, std::int64_t replications, int threads = 0) {
    return study::run(one_design(file, replications, true), {.run = {.threads = threads}}, backend);
  };
  const std::int64_t pilot = small ? 1 : 2000;
  bool solved = true;
  const auto rate = [&](const char* name, const engine::Backend& backend) {
    constexpr double seconds = 15;
    const double affordable = static_cast<double>(pilot) * seconds / run(backend, pilot).seconds;
    const StudyResult result =
        run(backend, small ? 1 : std::llround(std::clamp(affordable, 1.0, 1e5)));
    const auto solves = static_cast<double>(result.replications * std::ssize(result.rows));
    fmt::print("  {}: {} replications in {:.2f} s, {:.0f} solves a second, {} failed\n", name,
               result.replications, result.seconds, solves / result.seconds, result.failed());
    solved = solved && result.failed() == 0;
    return solves / result.seconds;
  };
  fmt::print("{}, draws and transfers included\n", study_title);
  const double on_card = rate("card", cuda::CardBackend(card));
  const double on_cpu = rate("CPU", engine::cpu_backend());
  fmt::print("  the card is {:.3g} times the CPU\n", on_card / on_cpu);
  solved = count_steps(cuda::CardBackend(card), file) && solved;
  fmt::print("  by kernel, for {} replications on one stream:\n", 2 * pilot);
  by_kernel(card, [&](const engine::Backend& backend) { run(backend, 2 * pilot, 1); });
  return solved;
}

/// One data set, with ten values each of τ, τ₂, τ∞ and λ₂.
Fits fit_grid(const engine::Backend& backend) {
  const core::Design design{1, small ? 60 : 1000, small ? 40 : 5000, 0, 0.25, 0.128, 0.5};
  std::vector<double> truth(small ? 5 : 60);
  for (std::size_t j = 0; j < truth.size(); ++j) truth[j] = 1 / (1 + 0.5 * static_cast<double>(j));
  const int values = small ? 2 : 10;
  std::vector<engine::Problem> problems;
  for (int i = 0; i < values * values * values * values; ++i) {
    // Each digit of i picks a value between two ends, in equal ratios.
    auto next = [&, rest = i](double from, double to) mutable {
      const int digit = std::exchange(rest, rest / values) % values;
      return from * std::pow(to / from, digit / (values - 1.0));
    };
    const Program program{.tau = next(0.72, 0.088),
                          .tau2 = next(0.05, 0.005),
                          .tau_inf = next(0.05, 0.005),
                          .lambda2 = next(0.25, 1),
                          .lambda_inf = 1};
    problems.push_back({1, program, engine::continues_chain(i)});
  }
  return fit(backend, design, truth, problems);
}

bool time_grid(const cuda::Card& card) {
  fmt::print("{}, moments included\n", grid_title);
  const Fits gpu = fit_grid(cuda::CardBackend(card));
  const Fits cpu = fit_grid(engine::cpu_backend());
  fmt::print("  card {:.3f} s, CPU {:.3f} s: the card is {:.3g} times the CPU\n", gpu.seconds,
             cpu.seconds, cpu.seconds / gpu.seconds);
  const bool solved = gpu.report();
  fmt::print("  by kernel:\n");
  by_kernel(card, fit_grid);
  return solved;
}

bool steps_on_the_cpu(const std::filesystem::path& file) {
  fmt::print("{}\n", study_title);
  const bool study = count_steps(engine::cpu_backend(), file);
  fmt::print("{}\n", grid_title);
  return fit_grid(engine::cpu_backend()).report() && study;
}

bool run(std::string_view what, const std::filesystem::path& folder) {
  if (what == "steps") return steps_on_the_cpu(folder / "table4.toml");
  model::Stopwatch stopwatch;
  const cuda::Card card = cuda::find_cards().front();
  cuda::self_check(card);
  fmt::print("{}, ready in {:.2f} s; CPU: {}\n", card.description(), stopwatch.lap(),
             engine::cpu_backend().description());
  if (what == "tables") return tables_agree(card, folder);
  const bool study = time_study(card, folder / "table4.toml");
  return time_grid(card) && study;
}

}  // namespace
}  // namespace eiv

int main(int argc, char** argv) try {
  // What was measured survives a time limit.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (argc != 3) throw std::invalid_argument("usage: gpu_bench tables|speed|steps FOLDER");
  return eiv::run(argv[1], argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return EXIT_FAILURE;
}
