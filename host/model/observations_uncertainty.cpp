// What `Observations` says of other rows, and of the error in D̂ itself.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/strided.hpp"
#include "model/observations.hpp"

namespace eiv::model {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

// A held-out fold is too small to count its own pairs, many of which would be empty. Each product
// is divided by the share of all rows that observe it instead, which keeps the score unbiased.
double Observations::score(std::span<const int> rows, std::span<const engine::Entry> theta) const {
  const Data& data = rows_->data;
  const Pattern& pattern = all_->pattern;
  const auto unit = scaling().units();
  std::vector<double> fitted(rows.size());
  std::vector<std::pair<int, std::vector<double>>> gapped;  // θⱼ·Z̃ⱼ for the columns with gaps.
  double excess = 0;                                        // θᵀD̂θ, times the number of rows.
  for (const auto& [j, value] : theta) {
    if (unit[j] == 0) continue;
    const double share = pattern.share(j);
    const double weight = value * scaling().weights()[j] * rows_->pattern.share(j) / share;
    const auto column = data::column_of(data, j);
    std::vector<double> term(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double cell = column[rows[i]];
      if (!std::isnan(cell)) term[i] = weight * (cell - rows_->moments.z_centre[j]);
      fitted[i] += term[i];
    }
    double stated = errors_->at(j, j) * unit[j] * value;
    if (!errors_->correlated.empty()) {
      for (const auto& [k, other] : theta) {
        if (k != j && pattern.share(j, k) > 0) stated += errors_->at(j, k) * unit[k] * other;
      }
    }
    excess += static_cast<double>(rows.size()) * stated * unit[j] * value;
    if (share == 1) continue;
    excess += (1 - share) * dot(term, term);
    for (const auto& [k, other] : gapped) {
      const double together = pattern.share(j, k);
      if (together > 0) excess += 2 * (1 - share * pattern.share(k) / together) * dot(term, other);
    }
    gapped.emplace_back(j, std::move(term));
  }
  double sum = -excess / 2;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sum += fitted[i] * (fitted[i] / 2 - (data.y[rows[i]] - rows_->moments.y_centre));
  }
  return sum / static_cast<double>(rows.size());
}

// A Wishart estimate on ν degrees of freedom has Cov(D̂θ) = (θᵀDθ·D + Dθ·θᵀD)/ν. Its blocks are the
// covariates that were estimated together, and otherwise each covariate alone.
std::vector<double> Observations::sampling_covariance(std::span<const engine::Entry> theta) const {
  const std::size_t size = theta.size();
  std::vector<double> out(size * size);
  const Errors& errors = *errors_;
  if (errors.freedom.empty()) return out;
  const auto unit = scaling().units();
  const auto d = [&](std::size_t s, std::size_t t) {
    return errors.at(theta[s].index, theta[t].index) * unit[theta[s].index] * unit[theta[t].index];
  };
  const auto together = [&](std::size_t s, std::size_t t) {
    const int j = theta[s].index;
    const int k = theta[t].index;
    return s == t || (!errors.place.empty() && errors.place[j] >= 0 && errors.place[k] >= 0 &&
                      errors.kind[j] == errors.kind[k]);
  };
  std::vector<double> d_theta(size);
  for (std::size_t s = 0; s < size; ++s) {
    for (std::size_t t = 0; t < size; ++t) d_theta[s] += d(s, t) * theta[t].value;
  }
  for (std::size_t s = 0; s < size; ++s) {
    double quadratic = 0;
    for (std::size_t t = 0; t < size; ++t) {
      if (together(s, t)) quadratic += theta[t].value * d_theta[t];
    }
    for (std::size_t t = 0; t < size; ++t) {
      if (!together(s, t)) continue;
      out[s * size + t] =
          (std::max(0.0, quadratic) * d(s, t) + d_theta[s] * d_theta[t]) /
          std::sqrt(errors.freedom[theta[s].index] * errors.freedom[theta[t].index]);
    }
  }
  return out;
}

// The mean of ν squares of N(0, D) is sub-exponential with (γ₀, t₀) = (2D, 1/(4D)).
double Observations::error_bound(double epsilon) const {
  const double logarithm = std::log(2 * p() / epsilon);
  const auto unit = scaling().units();
  double bound = 0;
  for (std::size_t j = 0; j < errors_->freedom.size(); ++j) {
    const double ratio = 2 * logarithm / errors_->freedom[j];
    bound = std::max(bound, errors_->variance[j] * unit[j] * unit[j] *
                                std::max(2 * std::sqrt(ratio), 4 * ratio));
  }
  return bound;
}

}  // namespace eiv::model
