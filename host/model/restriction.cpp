#include "model/restriction.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "eiv/error.hpp"
#include "engine/modules.hpp"

namespace eiv::model {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Column = Eigen::Map<const VectorXd>;

VectorXd gamma_column(const core::System& system, int j) {
  VectorXd column(system.p);
  engine::cpu_backend().column(system, j, column.data());
  return column;
}

/// The bounds on a scaled coefficient, rounded inwards so that they hold in the data's units.
std::pair<double, double> scaled_bounds(const Prior& prior, int j, double unit) {
  const double low = lower_bound(prior, j);
  const double high = upper_bound(prior, j);
  std::pair scaled{low / unit, high / unit};
  if (scaled.first * unit < low) scaled.first = std::nextafter(scaled.first, scaled.second);
  if (scaled.second * unit > high) scaled.second = std::nextafter(scaled.second, scaled.first);
  return scaled;
}

}  // namespace

Restriction::Restriction(const core::System& system, std::span<const double> unit,
                         const Prior& prior)
    : given_(system) {
  for (const int j : prior.unpenalized) {
    if (unit[j] == 0) continue;  // A constant column is out already.
    const auto [lower, upper] = scaled_bounds(prior, j, unit[j]);
    free_.push_back({j, 0, lower, upper});
  }
  if (!free_.empty()) eliminate();
  if (!prior.lower.empty() || !prior.upper.empty() || couples_coefficients(prior)) {
    attach_region(unit, prior);
  }
}

void Restriction::eliminate() {
  const int p = given_.p;
  const auto rank = std::ssize(free_);
  eliminated_.resize(2 * rank * p);
  Eigen::Map<MatrixXd> left(eliminated_.data(), p, rank);
  Eigen::Map<MatrixXd> right(eliminated_.data() + rank * p, p, rank);
  std::vector<int> u(rank);
  for (int r = 0; r < rank; ++r) {
    u[r] = free_[r].column;
    left.col(r) = gamma_column(given_, u[r]);
  }

  // With a unit diagonal, the columns' own units cannot make Γ_UU look singular.
  constexpr double singular = 1e-10;
  const MatrixXd block = left(u, Eigen::all);
  const VectorXd shrink =
      block.diagonal().unaryExpr([](double x) { return x == 0 ? 1 : 1 / std::sqrt(std::abs(x)); });
  const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(shrink.asDiagonal() * block *
                                                      shrink.asDiagonal());
  determined_ = eigen.eigenvalues()[0] > singular;
  const VectorXd reciprocals =
      eigen.eigenvalues().unaryExpr([](double x) { return std::abs(x) > singular ? 1 / x : 0; });
  const MatrixXd vectors = shrink.asDiagonal() * eigen.eigenvectors();
  const MatrixXd inverse = vectors * reciprocals.asDiagonal() * vectors.transpose();

  left(u, Eigen::all).setZero();
  right.noalias() = left * inverse;
  const VectorXd alone = inverse * VectorXd(Column(given_.b, p)(u));
  scale_.assign(given_.scale, given_.scale + p);
  b_.assign(given_.b, given_.b + p);
  if (given_.correction != nullptr) correction_.assign(given_.correction, given_.correction + p);
  Eigen::Map<VectorXd>(b_.data(), p) -= left * alone;
  for (int r = 0; r < rank; ++r) {
    free_[r].alone = alone[r];
    scale_[u[r]] = b_[u[r]] = 0;
    if (!correction_.empty()) correction_[u[r]] = 0;
  }
}

void Restriction::substitute(LinearConstraint& constraint) const {
  const core::System reduced = system();
  Eigen::Map<VectorXd> weights(constraint.weights.data(), given_.p);
  for (int r = 0; r < reduced.rank; ++r) {
    const double weight = std::exchange(weights[free_[r].column], 0);
    weights -= weight * Column(reduced.right(r), given_.p);
    constraint.low -= weight * free_[r].alone;
    constraint.high -= weight * free_[r].alone;
  }
  if (const double largest = weights.lpNorm<Eigen::Infinity>(); largest > 0) {
    weights /= largest;
    constraint.low /= largest;
    constraint.high /= largest;
  }
}

void Restriction::attach_region(std::span<const double> unit, const Prior& prior) {
  const int p = given_.p;
  const double* solved = system().scale;
  std::vector<LinearConstraint> rows = prior.constraints;
  std::vector<double> lower(p, -core::infinity<double>);
  std::vector<double> upper(p, core::infinity<double>);
  double distance = 0;
  for (int j = 0; j < p; ++j) {
    const double low = lower_bound(prior, j);
    const double high = upper_bound(prior, j);
    const bool allows_zero = low <= 0 && high >= 0;
    if ((low == -core::infinity<double> && high == core::infinity<double>) ||
        (unit[j] == 0 && allows_zero))
      continue;
    if (solved[j] ==
        0) {  // It is not a variable of the system, so its bounds constrain the others.
      rows.push_back({std::vector<double>(p), low, high});
      rows.back().weights[j] = 1;
      continue;
    }
    std::tie(lower[j], upper[j]) = scaled_bounds(prior, j, unit[j]);
    distance = std::max({distance, lower[j], -upper[j]});
    region_.bounded = true;
  }
  for (LinearConstraint& row : rows) {
    for (int j = 0; j < p; ++j) row.weights[j] *= unit[j];
    substitute(row);
    distance = std::max({distance, row.low, -row.high});
  }

  region_.p = p;
  region_.constraints = static_cast<int>(rows.size());
  region_.capped = std::min({prior.max_l1, prior.max_l2, prior.max_linf}) < core::infinity<double>;
  if (!region_.bounded && !region_.capped && rows.empty()) return;
  region_values_ = {prior.max_l1, prior.max_l2, prior.max_linf, distance};
  const auto add = [&](const std::vector<double>& values) {
    region_values_.insert(region_values_.end(), values.begin(), values.end());
  };
  add(lower);
  add(upper);
  for (const auto& row : rows) region_values_.push_back(row.low);
  for (const auto& row : rows) region_values_.push_back(row.high);
  for (const auto& row : rows) add(row.weights);
}

void Restriction::require_determined() const {
  if (determined_) return;
  throw InputError(
      "the unpenalised covariates are collinear, or become so once their stated error is "
      "removed, so their coefficients are not determined: penalise or exclude some of them");
}

core::System Restriction::system() const {
  core::System out = given_;
  if (!region_values_.empty()) {
    out.region = region_;
    out.region.values = region_values_.data();
  }
  if (free_.empty()) return out;
  out.scale = scale_.data();
  out.correction = correction_.empty() ? nullptr : correction_.data();
  out.b = b_.data();
  out.eliminated = eliminated_.data();
  out.rank = static_cast<int>(free_.size());
  return out;
}

std::vector<engine::Entry> Restriction::complete(std::span<const engine::Entry> theta) const {
  std::vector<engine::Entry> out(theta.begin(), theta.end());
  const core::System reduced = system();
  for (int r = 0; r < reduced.rank; ++r) {
    double value = free_[r].alone;
    for (const auto& entry : theta) value -= reduced.right(r)[entry.index] * entry.value;
    // Its bounds were linear constraints, which hold only to the tolerance.
    out.push_back({free_[r].column, std::clamp(value, free_[r].lower, free_[r].upper)});
  }
  if (!free_.empty()) std::ranges::sort(out, {}, &engine::Entry::index);
  return out;
}

}  // namespace eiv::model
