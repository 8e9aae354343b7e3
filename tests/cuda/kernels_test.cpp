#include "cuda/card_fixture.hpp"

namespace eiv::test {
namespace {

using Teams = OnCard;
constexpr SolverOptions whole{.working_sets = false};

TEST_F(Teams, AWarpTakesWorkingSetsOfUpTo32AndABlockTheRest) {
  for (const int p : {1, 2, 31, 32, 33}) {
    times.clear();
    const Instance instance = instance_of(50, p);
    EXPECT_EQ(certified(instance, {{0, conic(instance)}}, whole)[0].effort.columns, p);
    EXPECT_EQ(ran("improve, warp, double"), p <= 32) << p;
    EXPECT_EQ(ran("improve, block, double"), p > 32) << p;
  }
}

TEST_F(Teams, BlocksSolveOnEitherSideOfEachLimitOfSharedMemory) {
  // Under the 48 KB above which a kernel must opt in, over it, just within sm_86's limit, and past
  // every card's.
  for (const int p : {34, 51, 63, 113}) {
    const Instance instance = instance_of(50, p);
    certified(instance, {{0, conic(instance)}, {0, conic(instance, 0.5)}}, whole);
  }
  EXPECT_TRUE(ran("improve, block, double"));
  EXPECT_TRUE(ran("improve, general, double"));
}

TEST_F(Teams, PdhgAloneRunsOnABlockInSharedAndInGlobalMemory) {
  const Instance instance = instance_of(80, 35);
  for (const std::size_t shared : {card.shared_per_multiprocessor, std::size_t{0}}) {
    card.shared_per_multiprocessor = shared;
    const auto fits =
        certified(instance, {{0, conic(instance, 0.6)}},
                  {.tolerance = 1e-4, .algorithm = Algorithm::pdhg, .working_sets = false});
    EXPECT_EQ(fits[0].effort.finisher_steps, 0);
    EXPECT_TRUE(ran("improve, block, double"));
    EXPECT_EQ(ran("improve, general, double"), shared == 0);
  }
}

TEST_F(Teams, BlocksPriceAndGrowWhereThereAreManyColumns) {
  const Instance instance = instance_of(30, 547);
  for (const bool stored : {true, false}) certified(instance, grid(instance, 2, 2), {}, stored);
}

TEST_F(Teams, MoreProblemsThanTeamsAreAllTakenFromTheQueue) {
  card.multiprocessors = 1;
  const Instance instance = instance_of(30, 3);
  certified(instance, grid(instance, 75, 1));
}

TEST_F(Teams, ChainsOfDifferentLengthsStartFromTheirLastAnswerUnlessTheCardHasRoomForAll) {
  const Instance instance = instance_of(60, 41);
  const auto steps = [&](int length) {
    int total = 0;
    for (const auto& fit : certified(instance, grid(instance, 11, length))) {
      total += fit.effort.finisher_steps;
    }
    return total;
  };
  card.multiprocessors = card.chains_per_multiprocessor = 1;
  EXPECT_LT(steps(4), steps(1));
  card.chains_per_multiprocessor = 11;
  EXPECT_EQ(steps(4), steps(1));
}

TEST_F(Teams, AProgramOfAnotherFormIsRefusedAndNotTakenForAConicOne) {
  EXPECT_THROW(certified(instance_of(30, 3), {{0, {.form = Form::omp, .sparsity = 1}}}),
               DeviceError);
}

using Precision = OnCard;

TEST_F(Precision, RandomProblemsOfEveryKindAreCertifiedInEither) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100; ++i) {
    const auto n = static_cast<int>(3 + random() % 90);
    const auto p = static_cast<int>(25 + random() % 60);
    const Instance instance = make_instance(random, static_cast<Kind>(i % kinds), n, p);
    card.slow_in_double = i % 2 == 0;
    SCOPED_TRACE(i);
    certified(instance, {{0, make_program(random, instance)}}, {}, i % 3 != 0);
  }
}

TEST_F(Precision, LooseRoundsRunInSingleOnACardThatIsSlowInDouble) {
  card.slow_in_double = true;
  for (int kind = 0; kind < kinds; ++kind) {
    const Instance instance = instance_of(60, 53, static_cast<Kind>(kind));
    certified(instance, {{0, conic(instance, 0.2)}, {0, {.tau = 0.01 * instance.b_max()}}});
  }
  for (const char* kernel : {"warp, single", "general, single", "warp, double"}) {
    EXPECT_TRUE(ran(std::string("improve, ") + kernel)) << kernel;
  }
}

TEST_F(Precision, NumbersBeyondSinglePrecisionFallToDouble) {
  card.slow_in_double = true;
  for (const double unit : {1e-60, 1e60}) {
    Instance instance = instance_of(60, 41);
    for (double& scale : instance.scale) scale *= std::sqrt(unit);
    for (double& correction : instance.correction) correction *= unit;
    const Program program{.tau = 0.3 * instance.b_max()};
    const core::System system = instance.system();
    const engine::Problem problem{0, program};
    engine::Solution found;
    engine::Solution expected;
    cuda::CardBackend(card).solve({&system, 1}, {&problem, 1}, {}, {}, {&found, 1});
    engine::cpu_backend().solve({&system, 1}, {&problem, 1}, {}, {}, {&expected, 1});
    EXPECT_EQ(found.status, Status::optimal);
    EXPECT_NEAR(found.certificate.objective / expected.certificate.objective, 1, 1e-6);
  }
  EXPECT_TRUE(ran("improve, warp, single"));
}

TEST_F(Precision, ACardThatIsFastInDoubleUsesNothingElse) {
  const Instance instance = instance_of(60, 53);
  certified(instance, {{0, conic(instance)}});
  EXPECT_FALSE(ran("improve, warp, single"));
}

using Libraries = OnCard;

TEST_F(Libraries, AGridIsPricedAtOnceAgainstItsStoredMatrix) {
  const Instance instance = instance_of(40, 47);
  certified(instance, grid(instance, 19, 2));
  EXPECT_TRUE(ran("cuSPARSE"));
  EXPECT_TRUE(ran("Thrust"));
}

TEST_F(Libraries, AGridIsPricedInOnePassOverItsData) {
  const Instance instance = instance_of(23, 47);
  certified(instance, grid(instance, 7, 2), {}, false);
  EXPECT_TRUE(ran("cuSPARSE"));
  EXPECT_TRUE(ran("cuBLAS"));
}

TEST_F(Libraries, AGridThatRepaysItsMatrixFormsThatOnTheCard) {
  const Instance instance = instance_of(23, 47);
  core::System system = instance.system(false);
  system.card_may_form = true;
  // Both are too few to share a stored matrix, while any pass over Z goes through cuSPARSE.
  for (const int count : {7, 5}) {
    const auto problems = grid(instance, count, 2);
    std::vector<engine::Solution> fits(count);
    cuda::CardBackend(card).solve({&system, 1}, problems, {}, {}, fits);
    for (int i = 0; i < count; ++i) EXPECT_EQ(recheck(instance, problems[i].program, fits[i]), "");
    EXPECT_EQ(ran("cuSPARSE"), count == 5);
  }
}

TEST_F(Libraries, MomentsOfSparseDataComeFromASparseProduct) {
  for (const bool centred : {true, false}) {
    expect_the_cpus_moments(card, Table(701, 13, 0.01), {.centred = centred});
  }
  EXPECT_TRUE(ran("cuSPARSE"));
  expect_the_cpus_moments(card, Table(9, 5, 0));
}

TEST_F(Libraries, AProductTooWideForCusparseGoesElsewhere) {
  card.widest_sparse_product = 4;
  expect_the_cpus_moments(card, Table(701, 13, 0.01));
  const Instance instance = instance_of(23, 29);
  for (const bool stored : {true, false}) certified(instance, grid(instance, 9, 1), {}, stored);
  EXPECT_FALSE(ran("cuSPARSE"));
}

TEST_F(Libraries, SparseProductsTakeEveryAlignmentOfRowsAndColumns) {
  for (int width = 1; width <= 8; ++width) {
    expect_the_cpus_moments(card, Table(700 + width / 2, width, 0.005));
    const Instance instance = instance_of(8 + width / 2, width);
    for (const bool stored : {true, false}) certified(instance, grid(instance, 9, 1), {}, stored);
  }
  EXPECT_TRUE(ran("cuSPARSE"));
}

TEST_F(Libraries, OneFilledColumnAmongSparseOnesKeepsTheProductDense) {
  Table table(101, 103, 0.001);
  for (int i = 0; i < table.n; ++i) table.z[i] = 1e5 + table.y[i];
  expect_the_cpus_moments(card, table);
  EXPECT_FALSE(ran("cuSPARSE"));
}

using SelfCheck = OnCard;

TEST_F(SelfCheck, RunsEveryKernel) {
  card.slow_in_double = true;
  cuda::self_check(card);
  EXPECT_EQ(times.size(), 17);
}

using Interrupt = OnCard;

TEST_F(Interrupt, ReachesAKernelThatWouldNeverEnd) {
  // No iterate meets a negative tolerance, and two billion steps take any card hours.
  card.times = nullptr;
  const Instance instance = instance_of(40, 20);
  const core::System system = instance.system();
  const engine::Problem problem{0, conic(instance)};
  const SolverOptions endless{-1, Algorithm::pdhg, false, 2'000'000'000};
  engine::Solution out;
  const auto late = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  const RunOptions run{.interrupt = [&] { return std::chrono::steady_clock::now() > late; }};
  EXPECT_THROW(cuda::CardBackend(card).solve({&system, 1}, {&problem, 1}, endless, run, {&out, 1}),
               Interrupted);
}

}  // namespace
}  // namespace eiv::test
