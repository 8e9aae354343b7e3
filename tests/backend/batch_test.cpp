#include <algorithm>
#include <cmath>

#include "backend/suite.hpp"
#include "eiv/error.hpp"
#include "support/transposed.hpp"

namespace eiv::test {
namespace {

Instance example(int p = 19) {
  std::mt19937_64 random(p);
  return make_instance(random, Kind::correlated, 40, p);
}

TEST(Batch, MayBeEmpty) { EXPECT_TRUE(solve_all({}, {}).empty()); }

TEST(Batch, MayHoldMoreProblemsThanAGridDimension) {
  const auto instance = identity_instance({3, -2});
  std::vector<engine::Problem> problems(65'600, {0, {.tau = 5}, false});
  problems.back().program.tau = 1;
  const auto fits = solve_all({instance.system()}, problems);
  EXPECT_TRUE(std::ranges::all_of(fits, [](auto& fit) { return fit.status == Status::optimal; }));
  EXPECT_TRUE(fits[65'598].theta.empty());
  EXPECT_NEAR(fits.back().certificate.objective, 3, 1e-6);
}

TEST(Batch, MayMixSystemsOfDifferentSizesAndSources) {
  const std::vector instances{example(1), example(37), example(11)};
  std::vector<core::System> systems;
  std::vector<engine::Problem> problems;
  for (int s = 0; s < 3; ++s) {
    systems.push_back(instances[s].system(s != 2));
    for (int i = 0; i <= s; ++i) {
      const double tau = instances[s].b_max() / (3 + i);
      problems.push_back({s, {.tau = tau, .tau2 = 0.05, .lambda2 = 1}, i > 0});
    }
  }
  const auto fits = solve_all(systems, problems);
  for (std::size_t i = 0; i < fits.size(); ++i) {
    EXPECT_EQ(recheck(instances[problems[i].system], problems[i].program, fits[i]), "") << i;
  }
}

TEST(Batch, ChainsThatSharePassesOverZAreCertifiedInEitherLayout) {
  std::mt19937_64 random(1);
  const Instance instance =
      make_instance(random, Kind::correlated, scaled(1'001, 21), scaled(301, 29));
  const std::vector<double> rows = by_rows(instance.z, instance.n);
  std::vector<engine::Problem> problems(scaled(25, 3));
  for (int i = 0; i < std::ssize(problems); ++i) {
    problems[i] = {
        0, {.tau = instance.b_max() / (2 + 0.2 * i), .tau2 = 0.05, .lambda2 = 1}, i % 5 % 3 != 0};
  }
  for (const bool transposed : {false, true}) {
    core::System system = instance.system(false);
    if (transposed) system.z = rows.data();
    system.by_rows = transposed;
    std::vector<engine::Solution> shared(problems.size());
    std::vector<engine::Solution> alone(problems.size());
    backend().solve({&system, 1}, problems, {}, {.threads = 1}, shared);
    backend().solve({&system, 1}, problems, {}, {.threads = 16}, alone);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      EXPECT_EQ(recheck(instance, problems[i].program, shared[i]), "") << i;
      EXPECT_EQ(dense(shared[i].theta, instance.p), dense(alone[i].theta, instance.p)) << i;
    }
  }
}

TEST(Batch, ASolveThatRunsOutOfStepsSaysSoAndKeepsTrueBounds) {
  const auto instance = example();
  const Program program{.tau = 0.02 * instance.b_max(), .tau1 = 0.01};
  const double optimum = solve(instance, program).certificate.objective;
  for (const Algorithm algorithm : {Algorithm::pdhg, Algorithm::finisher}) {
    const auto fit = solve(instance, program, {.algorithm = algorithm, .max_iterations = 2});
    EXPECT_EQ(fit.status, Status::iteration_limit);
    EXPECT_EQ(fit.effort.pdhg_steps + fit.effort.finisher_steps, 2);
    EXPECT_GT(fit.certificate.objective, optimum);
    EXPECT_LT(fit.certificate.lower_bound, optimum);
  }
}

TEST(Batch, ASystemThatIsNotFiniteFailsAlone) {
  const auto good = example();
  auto bad_b = good;
  auto bad_gamma = good;
  bad_b.b[3] = NAN;
  std::ranges::fill(bad_gamma.cross, NAN);
  const Program program{.tau = 0.2 * good.b_max()};
  const auto fits =
      solve_all({bad_b.system(), bad_gamma.system(), good.system()}, {{0, program, false},
                                                                      {0, program, true},
                                                                      {1, program, false},
                                                                      {1, program, true},
                                                                      {2, program, false}});
  for (int i = 0; i < 4; ++i) EXPECT_EQ(fits[i].status, Status::numerical_error) << i;
  EXPECT_EQ(recheck(good, program, fits[4]), "");
}

TEST(Batch, AnInfeasibleProblemIsNamedAndDoesNotSpoilItsChain) {
  // Γ = [1 1; 1 1] gives both rows the same value, which cannot be within τ of both 1 and −1.
  auto instance = from_gamma({1.5, 1, 1, 1.5}, {1, -1});
  instance.error_share = 0.5;
  instance.correction = {0.5, 0.5};
  const Program loosened{.tau = 0.5, .tau1 = 0.25};
  const auto fits = solve_all({instance.system()}, {{0, {.tau = 0.5}, false}, {0, loosened, true}});
  EXPECT_EQ(fits[0].status, Status::infeasible);
  EXPECT_EQ(recheck(instance, loosened, fits[1]), "");
  EXPECT_NEAR(fits[1].certificate.objective, 2, 1e-6);
}

TEST(Batch, StopsWhenTheCallerInterrupts) {
  const auto instance = example();
  const std::vector<engine::Problem> problems(4, {0, {.tau = 0.1 * instance.b_max()}, false});
  EXPECT_THROW(solve_all({instance.system()}, problems, {}, {.interrupt = [] { return true; }}),
               Interrupted);
}

TEST(Batch, ReportsProgressUpToItsTotal) {
  const auto instance = identity_instance({3, -2});
  std::pair<std::int64_t, std::int64_t> last;
  solve_all({instance.system()}, std::vector<engine::Problem>(3, {0, {.tau = 1}, false}), {},
            {.progress = [&](std::int64_t done, std::int64_t total) { last = {done, total}; }});
  EXPECT_EQ(last.first, 3);
  EXPECT_EQ(last.second, 3);
}

TEST(Batch, GivesTheSameDigitsOnAnyNumberOfThreads) {
  if (backend().device() != Device::cpu) GTEST_SKIP() << "a GPU agrees to the tolerance";
  const auto instance = example(60);
  std::mt19937_64 random(1);
  std::vector<engine::Problem> problems;
  problems.reserve(100);
  for (std::size_t i = 0; i < 100; ++i) {
    problems.push_back(
        {static_cast<int>(i / 48 % 2), make_program(random, instance), engine::continues_chain(i)});
  }
  const std::vector systems{instance.system(), instance.system(false)};
  const auto one = solve_all(systems, problems, {}, {.threads = 1});
  const auto five = solve_all(systems, problems, {}, {.threads = 5});
  for (std::size_t i = 0; i < one.size(); ++i) {
    EXPECT_EQ(dense(one[i].theta, 60), dense(five[i].theta, 60)) << i;
  }
}

}  // namespace
}  // namespace eiv::test
