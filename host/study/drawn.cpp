#include "study/drawn.hpp"

#include <algorithm>
#include <cmath>

#include "engine/modules.hpp"
#include "model/error_model.hpp"
#include "study/key.hpp"

namespace eiv::study {
namespace {

/// Cv, with C as in `core::System`.
std::vector<double> cross_times(const core::System& system, std::span<const double> v) {
  std::vector<double> out(system.p);
  std::vector<double> fitted(system.cross == nullptr ? system.n : 0);
  const auto centred = [&](std::int64_t i, std::int64_t j) {
    return system.z[i * system.row_step() + j * system.column_step()] - system.centre[j];
  };
  for (std::int64_t j = 0; j < std::ssize(v); ++j) {
    if (v[j] == 0) continue;
    for (std::int64_t i = 0; i < std::ssize(fitted); ++i) fitted[i] += v[j] * centred(i, j);
    if (system.cross == nullptr) continue;
    for (int k = 0; k < system.p; ++k) out[k] += v[j] * system.cross[j * system.p + k];
  }
  for (int k = 0; k < system.p; ++k) {
    for (std::int64_t i = 0; i < std::ssize(fitted); ++i) out[k] += fitted[i] * centred(i, k);
  }
  return out;
}

}  // namespace

Drawn::Drawn(const Design& design, std::uint32_t replication, const RunOptions& run)
    : data_(draw_measured(design.law, design.truth, replication)),
      seed_(design_key(design.law.key, {{"replication", static_cast<double>(replication)}})),
      run_(&run) {}

const ErrorModel& Drawn::error(const Preparation& how) const {
  static const ErrorModel exact{.variance = {0}};
  return how.true_covariates ? exact : data_.error;
}

const model::Observations& Drawn::observe(const Preparation& how, bool stored, bool corrected) {
  const auto place = [&](bool with_error) {
    return std::tuple(engine::source_of(how), how.standardize, stored, with_error);
  };
  const engine::Sample& sample = data_.sample;
  const model::Observations& all =
      readings_
          .try_emplace(place(false),
                       Data{.z = how.true_covariates ? sample.x : sample.z, .y = sample.y},
                       model::Reading{.standardize = how.standardize,
                                      .intercept = how.intercept,
                                      .stored = stored,
                                      .backend = &engine::cpu_backend(),
                                      .run = *run_})
          .first->second;
  if (!corrected || how.true_covariates) return all;
  if (!readings_.contains(place(true))) {
    readings_.emplace(place(true),
                      all.with(model::estimate_errors(all, error(how), Spelling::key)));
  }
  return readings_.at(place(true));
}

void Drawn::score(std::vector<engine::Entry> coefficients, Outcome& outcome) const {
  outcome.coefficients = std::move(coefficients);
  outcome.losses = engine::losses(outcome.coefficients, data_.truth, data_.sample);
}

Feasibility::Feasibility(const model::Observations& observations, std::span<const double> truth) {
  const core::System system = observations.system();
  const auto units = observations.scaling().units();
  std::vector<double> theta(system.p);
  std::vector<double> scaled(system.p);
  for (std::size_t j = 0; j < truth.size(); ++j) {
    theta[j] = units[j] == 0 ? 0 : truth[j] / units[j];
    scaled[j] = system.scale[j] * theta[j];
    l1_ += std::abs(theta[j]);
    l2_ = std::hypot(l2_, theta[j]);
    largest_ = std::max(largest_, std::abs(theta[j]));
  }
  const std::vector<double> product = cross_times(system, scaled);
  for (int j = 0; j < system.p; ++j) {
    const double correction = system.correction != nullptr ? system.correction[j] * theta[j] : 0;
    residual_ =
        std::max(residual_, std::abs(system.b[j] - system.scale[j] * product[j] + correction));
  }
}

bool Feasibility::under(const Program& program) const {
  return residual_ <=
         program.tau + program.tau1 * l1_ + program.tau2 * l2_ + program.tau_inf * largest_;
}

}  // namespace eiv::study
