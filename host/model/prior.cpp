#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "eiv/error.hpp"
#include "model/restriction.hpp"

namespace eiv::model {
namespace {

double bound(const std::vector<double>& bounds, int j, double none) {
  if (bounds.empty()) return none;
  return bounds[bounds.size() == 1 ? 0 : j];
}

bool leaves_room(double low, double high) {
  return low <= high && low < core::infinity<double> && high > -core::infinity<double>;
}

void check_unpenalized(std::vector<int> columns, int p) {
  std::ranges::sort(columns);
  if (columns.empty()) return;
  if (columns.front() < 0 || columns.back() >= p ||
      std::ranges::adjacent_find(columns) != columns.end()) {
    throw InputError(fmt::format("unpenalized must list columns from 0 to {}, each once", p - 1));
  }
}

void check_constraint(const LinearConstraint& constraint, std::size_t number, int p) {
  if (std::ssize(constraint.weights) != p ||
      !std::ranges::all_of(constraint.weights, [](double x) { return std::isfinite(x); })) {
    throw InputError(fmt::format(
        "constraint {} needs a finite weight for each of the {} covariates", number, p));
  }
  if (!leaves_room(constraint.low, constraint.high)) {
    throw InputError(fmt::format("constraint {} asks for a value from {} to {}, and there is none",
                                 number, constraint.low, constraint.high));
  }
}

}  // namespace

double lower_bound(const Prior& prior, int j) {
  return bound(prior.lower, j, -core::infinity<double>);
}
double upper_bound(const Prior& prior, int j) {
  return bound(prior.upper, j, core::infinity<double>);
}

bool couples_coefficients(const Prior& prior) {
  return !prior.constraints.empty() ||
         std::min({prior.max_l1, prior.max_l2, prior.max_linf}) < core::infinity<double>;
}

void check(const Prior& prior, int p, std::span<const std::string> names,
           const SolverOptions& solver) {
  for (const auto& [count, what] : {std::pair{prior.unpenalized.size(), "unpenalised covariates"},
                                    {prior.constraints.size(), "linear constraints"}}) {
    if (count > max_constraints) {
      throw InputError(
          fmt::format("there are too many {}: the limit is {}", what, max_constraints));
    }
  }
  check_unpenalized(prior.unpenalized, p);
  for (const auto* bounds : {&prior.lower, &prior.upper}) {
    if (bounds->size() > 1 && std::ssize(*bounds) != p) {
      throw InputError(
          fmt::format("there are {} bounds for {} covariates: give one for all, or one for each",
                      bounds->size(), p));
    }
  }
  const bool bounded = !prior.lower.empty() || !prior.upper.empty();
  for (int j = 0; j < p && bounded; ++j) {
    if (leaves_room(lower_bound(prior, j), upper_bound(prior, j))) continue;
    throw InputError(
        fmt::format("no coefficient of '{}' lies between its lower bound {} and its upper bound {}",
                    names.empty() ? fmt::format("z{}", j + 1) : names[j], lower_bound(prior, j),
                    upper_bound(prior, j)));
  }
  for (std::size_t i = 0; i < prior.constraints.size(); ++i)
    check_constraint(prior.constraints[i], i + 1, p);
  for (const double cap : {prior.max_l1, prior.max_l2, prior.max_linf}) {
    if (!(cap > 0))
      throw InputError(fmt::format("a cap on a norm is {}, but must be above 0", cap));
  }
  if (solver.algorithm == Algorithm::pdhg && (bounded || couples_coefficients(prior))) {
    throw InputError(
        "PDHG alone does not take bounds, constraints or caps: use the default algorithm");
  }
}

}  // namespace eiv::model
