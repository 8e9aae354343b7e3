// A card is trusted only after it has agreed with the CPU, so a faulty kernel gives no answer.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "backend.hpp"
#include "eiv/error.hpp"
#include "engine/modules.hpp"
#include "model/scaling.hpp"

namespace eiv::cuda {
namespace {

/// More columns than a warp has lanes, and sizes that are multiples of nothing.
constexpr core::Design design{
    .key = 1, .n = 61, .p = 37, .rho = 0.25, .noise_sd = 0.1, .error_variance = 0.1};
constexpr std::array truth{1.0, -1.0};
constexpr Program linear{.tau = 0.3};
constexpr Program conic{.tau = 0.1, .tau2 = 0.1, .tau_inf = 0.1, .lambda2 = 1, .lambda_inf = 1};

class Comparison {
 public:
  explicit Comparison(Card card) : card_(std::move(card)) {
    cpu_.draw(design, truth, 1, sample_);
    view_ = {design.n, design.p, sample_.z.data(), sample_.y.data()};
  }

  engine::Moments moments() const { return moments_of(view_); }

  /// The same cells, taken to lie by rows, are transposed on the card.
  void moments_by_rows() const { moments_of({design.n, design.p, view_.z, view_.y, true}); }

  /// With one cell in 67 left, ZᵀZ goes to cuSPARSE.
  void sparse_moments() const {
    std::vector<double> z(sample_.z.size());
    for (std::size_t cell = 0; cell < z.size(); cell += 67) z[cell] = sample_.z[cell];
    moments_of({design.n, design.p, z.data(), view_.y});
  }

  /// `card` is the card under test, or a copy whose numbers force a certain kind of team.
  void solves(const Card& card, const engine::Moments& moments,
              std::span<const engine::Problem> problems, const SolverOptions& options) const {
    const model::Scaling scaling(view_, moments, sample_.error_variance, true);
    const core::System stored = scaling.system(true);
    core::System direct = stored;
    direct.cross = nullptr;
    direct.z = view_.z;
    const std::array systems{stored, direct};
    std::vector<engine::Solution> expected(problems.size());
    std::vector<engine::Solution> found(problems.size());
    cpu_.solve(systems, problems, options, run_, expected);
    CardBackend(card).solve(systems, problems, options, run_, found);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      require_solved(found[i].status);
      require_close(found[i].certificate.objective, expected[i].certificate.objective,
                    10 * options.tolerance, "an objective");
      std::vector<double> theta(design.p);
      for (const auto& [index, value] : found[i].theta) theta.at(index) = value;
      for (const auto& [index, value] : expected[i].theta) {
        require_close(theta[index], value, 1e-2, "a coefficient");
      }
    }
  }

  /// Draws, scaling and losses, against the CPU's draws and a fit on them.
  void replication(const engine::Moments& moments) const {
    const std::array settings{
        engine::Setting{conic, {.intercept = true, .standardize = true}, true}};
    engine::Job job{design, truth, settings, {}};
    job.stored.fill(true);
    std::vector<engine::Outcome> found;
    CardBackend(card_).replicator()->run(job, run_, found);

    const model::Scaling scaling(view_, moments, sample_.error_variance, true);
    const core::System system = scaling.system(true);
    const engine::Problem problem{0, conic};
    engine::Solution solution;
    cpu_.solve({&system, 1}, {&problem, 1}, {}, run_, {&solution, 1});
    const core::Losses expected =
        engine::losses(scaling.unscale(solution.theta).values, truth, sample_);
    require_solved(found[0].status);
    require_close(found[0].losses.squared_error, expected.squared_error, 1e-3, "a loss");
    require_close(found[0].losses.prediction_error, expected.prediction_error, 1e-3, "a loss");
  }

 private:
  engine::Moments moments_of(const engine::DataView& view) const {
    engine::Moments expected;
    engine::Moments found;
    cpu_.moments({&view, 1}, {}, run_, {&expected, 1});
    CardBackend(card_).moments({&view, 1}, {}, run_, {&found, 1});
    using engine::Moments;
    for (const auto part : {&Moments::z_centre, &Moments::zz, &Moments::z_squares, &Moments::zy}) {
      for (std::size_t i = 0; i < (expected.*part).size(); ++i) {
        require_close((found.*part).at(i), (expected.*part)[i], 1e-10, "a moment");
      }
    }
    return expected;
  }

  void require_solved(Status status) const {
    require_close(is_estimate(status) ? 0 : 1, 0, 0, "the count of failed solves");
  }

  void require_close(double found, double expected, double tolerance, std::string_view what) const {
    if (std::abs(found - expected) <= tolerance * std::max(std::abs(expected), 1.0)) return;
    throw DeviceError(fmt::format(
        "{} failed its check against the CPU ({} is {}, not {}): use --device cpu, and report what "
        "`make gpu-check` prints",
        card_.description(), what, found, expected));
  }

  Card card_;
  const engine::HostBackend& cpu_ = engine::cpu_backend();
  RunOptions run_{.threads = 1};
  engine::Sample sample_;
  engine::DataView view_;
};

}  // namespace

void self_check(const Card& card) {
  const Comparison compare(card);
  const engine::Moments moments = compare.moments();
  compare.moments_by_rows();
  compare.sparse_moments();
  compare.replication(moments);
  using Problems = std::vector<engine::Problem>;
  // Warps with a warm start, where each team prices by itself from the matrix or from Z.
  Card narrow = card;
  narrow.multiprocessors = narrow.chains_per_multiprocessor = 1;
  compare.solves(narrow, moments, Problems{{0, linear}, {0, conic, true}, {1, conic}}, {});
  // PDHG, with cuSPARSE and cuBLAS pricing from Z.
  compare.solves(card, moments, Problems{{1, linear}},
                 {.tolerance = 1e-5, .algorithm = Algorithm::pdhg});
  // cuSPARSE pricing from the matrix.
  compare.solves(card, moments, Problems(least_to_share_a_matrix, {0, linear}), {});
  const Program scad{.form = Form::scad, .lambda = 0.3, .radius = 1.5};
  compare.solves(card, moments, Problems{{0, scad}}, {});
  // A block in shared memory, and then blocks in global memory.
  compare.solves(card, moments, Problems{{0, conic}},
                 {.algorithm = Algorithm::finisher, .working_sets = false});
  Card bare = card;
  bare.shared_per_multiprocessor = 0;
  compare.solves(bare, moments, Problems{{0, conic}, {0, scad}},
                 {.algorithm = Algorithm::finisher});
}

}  // namespace eiv::cuda
