#include "model/scaling.hpp"

#include <algorithm>

namespace eiv::model {

Scaling::Scaling(const engine::DataView& data, const engine::Moments& moments,
                 std::span<const double> error_variance, bool standardize, Attenuation attenuation)
    : data_(data),
      moments_(&moments),
      unit_(data.p),
      weight_(data.p),
      true_centre_(data.p),
      scale_(data.p),
      correction_(std::max(error_variance.size(), attenuation.observed.size()), 0.0),
      b_(data.p) {
  const auto n = static_cast<double>(moments.n);
  constant_y_ = core::Column{moments.y_centre, moments.yy}.constant(n);
  for (int j = 0; j < data.p; ++j) {
    core::Column z{moments.z_centre[j], moments.z_squares[j], moments.zy[j]};
    if (!error_variance.empty()) z.error_variance = error_variance[j];
    if (!attenuation.observed.empty()) z.observed = attenuation.observed[j];
    if (!attenuation.gain.empty()) z.gain = attenuation.gain[j];
    if (z.constant(n)) constant_.push_back(j);
    const core::ColumnScaling scaled = core::scale_column(n, z, constant_y_, standardize);
    unit_[j] = scaled.unit;
    weight_[j] = scaled.weight;
    true_centre_[j] = z.centre / z.gain;
    scale_[j] = scaled.scale;
    b_[j] = scaled.b;
    if (!correction_.empty()) correction_[j] = scaled.correction;
  }
}

core::System Scaling::system(bool subtract_error) const {
  const bool stored = !moments_->zz.empty();
  const bool corrected =
      subtract_error && std::ranges::any_of(correction_, [](double d) { return d != 0; });
  return {.p = data_.p,
          .n = data_.n,
          .cross = stored ? moments_->zz.data() : nullptr,
          .z = stored ? nullptr : data_.z,
          .centre = moments_->z_centre.data(),
          .scale = scale_.data(),
          .correction = subtract_error && !correction_.empty() ? correction_.data() : nullptr,
          .b = b_.data(),
          .yy = corrected ? -1 : moments_->yy / static_cast<double>(moments_->n),
          .by_rows = data_.by_rows};
}

Coefficients Scaling::unscale(std::span<const engine::Entry> theta) const {
  return unscale(theta, unit_, true_centre_);
}

Coefficients Scaling::unscale_observed(std::span<const engine::Entry> theta) const {
  return unscale(theta, weight_, moments_->z_centre);
}

Coefficients Scaling::unscale(std::span<const engine::Entry> theta, std::span<const double> factor,
                              std::span<const double> centre) const {
  Coefficients out{.intercept = moments_->y_centre, .values = {}};
  out.values.reserve(theta.size());
  for (const auto& [index, value] : theta) {
    const double coefficient = value * factor[index];
    if (coefficient == 0) continue;
    out.values.push_back({index, coefficient});
    out.intercept -= coefficient * centre[index];
  }
  return out;
}

}  // namespace eiv::model
