// The sandwich M·Var(b − Γθ)·M, with M = (A − cD̂)⁻¹. It assumes nothing of the errors' tails.
#include <cmath>

#include "data/strided.hpp"
#include "model/errors/kind.hpp"
#include "select/blocks.hpp"
#include "select/refit.hpp"

namespace eiv::select {
namespace {

/// A reliability makes D̂ⱼⱼ a share of the column's variance, and multiplicative noise a share of
/// its mean square, so D̂ⱼⱼ moves with the rows. This is the column's mean, measured from the point
/// that those squares are about; nothing for any other error.
std::optional<double> offset_of_share(const model::Observations& all, int j) {
  const model::Errors& errors = all.errors();
  if (errors.kind.empty() || errors.kind[j] < 0) return std::nullopt;
  const std::string_view key = model::error_kinds()[errors.kind[j]].key;
  if (key == "reliability") return 0;
  if (!key.starts_with("multiplier")) return std::nullopt;
  const engine::Entry alone{j, 1};
  return all.scaling().unscale({}).intercept - all.scaling().unscale({&alone, 1}).intercept;
}

/// Each row's influence on b − Γθ. With oⱼ = 1 where it observes column j, π the shares of rows
/// that do, and C the covariance of Z, that is oⱼ(zⱼy − bⱼ)/πⱼ − Σₖ oⱼoₖ(zⱼzₖ − Cⱼₖ)θₖ/πⱼₖ.
Matrix influences(const model::Observations& all, const Refitted& fit, const Block& block) {
  const model::Pattern& pattern = all.rows().pattern;
  const Index n = all.n();
  const Index k = block.b.size();
  const Matrix stated = stated_error(all, fit.columns);
  const Matrix c = block.a - block.d + stated;
  Matrix z(n, k);
  Matrix seen(n, k);
  Matrix of_products = Matrix::Zero(k, k);
  Matrix of_counts = Matrix::Zero(k, k);
  Vector b = block.b;
  Vector through_mean = Vector::Zero(k);
  for (Index s = 0; s < k; ++s) {
    const int j = fit.columns[s];
    z.col(s) = vector_of(all.covariate(j));
    const auto cells = data::column_of(all.rows().data, j);
    for (int i = 0; i < n; ++i) seen(i, s) = std::isnan(cells[i]) ? 0 : 1;
    b[s] /= pattern.share(j);
    double share = 0;
    if (const auto mean = offset_of_share(all, j)) {
      share = fit.c * stated(s, s) / (c(s, s) + *mean * *mean);
      through_mean[s] = 2 * share * *mean * fit.theta[s];
    }
    for (Index t = 0; t < k; ++t) {
      const double together = pattern.share(j, fit.columns[t]);
      const double both = s == t ? pattern.share(j) : together;
      if (both == 0) continue;
      const double weight = (s == t ? 1 - share : 1) * fit.theta[t] / both;
      of_products(t, s) = weight * pattern.share(j) * pattern.share(fit.columns[t]);
      of_counts(t, s) = weight * c(s, t);
    }
  }
  const Matrix residuals = (-z * of_products).colwise() + vector_of(all.response());
  const Matrix offsets = (seen * of_counts).rowwise() - b.transpose();
  return z.cwiseProduct(residuals.rowwise() + through_mean.transpose()) +
         seen.cwiseProduct(offsets);
}

}  // namespace

std::vector<double> covariance(const model::Observations& all, const Refitted& fit) {
  const Index k = std::ssize(fit.columns);
  if (k == 0 || freedom(all) <= k) return {};
  const Block block = block_of(all, fit.columns);
  std::vector<int> free;
  for (int s = 0; s < k; ++s) {
    if (!fit.at_bound[s]) free.push_back(s);
  }
  const auto m = inverse((block.a - fit.c * block.d).eval()(free, free));
  if (!m) return {};

  Matrix rows = influences(all, fit, block);
  rows.rowwise() -= rows.colwise().mean().eval();
  Matrix middle = rows.transpose() * rows / (block.n * static_cast<double>(freedom(all) - k));
  std::vector<engine::Entry> theta(k);
  for (Index s = 0; s < k; ++s) theta[s] = {fit.columns[s], fit.theta[s]};
  middle += fit.c * fit.c * matrix_of(all.sampling_covariance(theta), k);

  std::vector<double> out(k * k);
  Eigen::Map<Matrix>(out.data(), k, k)(free, free) = *m * middle(free, free).eval() * *m;
  return out;
}

}  // namespace eiv::select
