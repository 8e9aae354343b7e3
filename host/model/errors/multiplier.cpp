// Multiplicative noise, Z = X ⊙ M, with mean μ and covariance Σ. As E[ZⱼZₖ] = E[XⱼXₖ]·(Σⱼₖ + μⱼμₖ),
// Z/μ is X plus an error whose covariance is E[ZⱼZₖ]/(μⱼμₖ) · Σⱼₖ/(Σⱼₖ + μⱼμₖ).
#include <fmt/format.h>

#include <cmath>

#include "data/strided.hpp"
#include "eiv/error.hpp"
#include "model/errors/kind.hpp"

namespace eiv::model {
namespace {

std::vector<double> add_means(const Multiplier& multiplier, ErrorEstimate& out) {
  std::vector<double> mean = out.for_each_column(multiplier.mean, 1, "multiplier_mean");
  for (int j = 0; j < std::ssize(mean); ++j) {
    if (mean[j] == 0) {
      throw InputError(fmt::format("{} is 0 for {}, but must be above 0",
                                   out.option("multiplier_mean"), out.name(j)));
    }
    out.set_gain(j, mean[j]);
  }
  out.describe("stated multiplicative noise");
  return mean;
}

double additive(double mean_product, double covariance, double means) {
  return mean_product / means * covariance / (covariance + means);
}

void add_independent(const Multiplier& multiplier, std::span<const double> variance,
                     ErrorEstimate& out) {
  const std::vector<double> mean = add_means(multiplier, out);
  for (int j = 0; j < std::ssize(mean); ++j) {
    out.set_variance(
        j, additive(spread_of(out.all(), j).mean_square(), variance[j], mean[j] * mean[j]));
  }
}

}  // namespace

void add_multiplier_variances(const ErrorModel& model, ErrorEstimate& out) {
  add_independent(model.multiplier,
                  out.for_each_column(model.multiplier.variance, 0, "multiplier_var"), out);
}

void add_multiplier_sds(const ErrorModel& model, ErrorEstimate& out) {
  std::vector<double> variance = out.for_each_column(model.multiplier.sd, 0, "multiplier_sd");
  for (double& value : variance) value *= value;
  add_independent(model.multiplier, variance, out);
}

void add_multiplier_covariance(const ErrorModel& model, ErrorEstimate& out) {
  const std::vector<double> mean = add_means(model.multiplier, out);
  const auto [columns, sigma] = out.matrix_of(model.multiplier.covariance, true);
  const Rows& rows = out.all().rows();
  const std::int64_t n = rows.view.n;
  const std::size_t size = columns.size();
  engine::Buffer<> z(n * size);
  for (std::size_t s = 0; s < size; ++s) {
    std::ranges::copy(data::column_of(rows.data, columns[s]), &z[s * n]);
  }
  const Pattern pattern(z, n, false);
  engine::Buffer<> d = cross_products(z, n, *rows.reading.backend, rows.reading.run);
  for (int s = 0; s < std::ssize(columns); ++s) {
    for (int t = 0; t < std::ssize(columns); ++t) {
      const double means = mean[columns[s]] * mean[columns[t]];
      const std::size_t at = s * size + t;
      if (sigma[at] + means <= 0) {
        throw InputError(fmt::format(
            "{} is {} for {} and {}, but must be above {}, or their product tells nothing of the "
            "true one",
            out.option(), sigma[at], out.name(columns[s]), out.name(columns[t]), -means));
      }
      const double count = pattern.share(s, t) * static_cast<double>(n);
      d[at] = count == 0 ? 0 : additive(d[at] / count, sigma[at], means);
    }
  }
  out.set_covariance({columns, d});
}

}  // namespace eiv::model
