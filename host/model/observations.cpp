#include "model/observations.hpp"

#include <cmath>
#include <mutex>
#include <numeric>

#include "data/strided.hpp"
#include "engine/parallel.hpp"
#include "model/options.hpp"

namespace eiv::model {

struct Observations::Scaled {
  Scaled(const Rows& rows, const Errors& errors)
      : scaling(rows.view, rows.moments, errors.variance, rows.reading.standardize,
                {.observed = rows.pattern.shares(), .gain = errors.gain}) {}

  Scaling scaling;
  std::once_flag once;
  engine::Buffer<> folded;  ///< Γ, but with A's diagonal.
  engine::Buffer<> kept;    ///< One for each column, or zero for one that is left out.
};

Observations::Observations(std::shared_ptr<const Rows> all, std::shared_ptr<const Rows> rows,
                           std::shared_ptr<const Errors> errors)
    : all_(std::move(all)),
      rows_(rows ? std::move(rows) : all_),
      errors_(std::move(errors)),
      scaled_(std::make_shared<Scaled>(*rows_, *errors_)) {}

Observations::Observations(const Data& data, const Reading& reading)
    : Observations(all_rows(data, reading), nullptr, std::make_shared<Errors>()) {}

Observations Observations::with(Errors errors) const {
  return {all_, rows_, std::make_shared<Errors>(std::move(errors))};
}

Observations Observations::subset(std::vector<int> rows) const {
  return subset(std::move(rows), rows_->reading);
}

Observations Observations::subset(std::vector<int> rows, const Reading& reading) const {
  return {all_, some_rows(*all_, std::move(rows), reading), errors_};
}

std::vector<Observations> Observations::outside(std::span<const std::vector<int>> folds) const {
  std::vector<Observations> out;
  for (auto& rows : rows_outside(*all_, folds)) out.push_back({all_, std::move(rows), errors_});
  return out;
}

const Scaling& Observations::scaling() const { return scaled_->scaling; }

// A column with gaps is divided by its own count in A, which is right for its products with the
// complete columns. Only a pair that both have gaps needs more.
bool Observations::has_diagonal_error() const {
  return errors_->correlated.empty() && rows_->pattern.incomplete().size() < 2;
}

core::System Observations::system() const {
  core::System system = scaling().system(true);
  system.card_may_form = rows_->reading.card_may_form;
  if (has_diagonal_error()) return system;
  std::call_once(scaled_->once, [&] { fold_in_errors(); });
  system.cross = scaled_->folded.data();
  system.z = nullptr;
  system.yy = -1;
  system.scale = scaled_->kept.data();
  return system;
}

void Observations::fold_in_errors() const {
  const Reading& reading = rows_->reading;
  const auto size = static_cast<std::size_t>(p());
  check_matrix_fits(p());
  engine::Buffer<>& matrix = scaled_->folded;
  if (reading.stored) {
    matrix = rows_->moments.zz;
  } else {
    engine::Moments moments;
    reading.backend->moments({&rows_->view, 1}, {.centred = reading.intercept}, reading.run,
                             {&moments, 1});
    matrix = std::move(moments.zz);
  }
  const double* scale = observed().scale;
  scaled_->kept.resize(size);
  constexpr std::size_t least_shared = 500;
  RunOptions run = reading.run;
  if (size < least_shared) run.threads = 1;
  engine::Monitor monitor(run, 0);
  engine::parallel_for(p(), monitor, [&](std::int64_t column, int) {
    const auto j = static_cast<int>(column);
    scaled_->kept[j] = scale[j] == 0 ? 0 : 1;
    for (int k = 0; k < p(); ++k) {
      double& entry = matrix[j * size + k];
      entry *= scale[j] * scale[k];
      if (k != j) entry -= error(j, k, entry);
    }
  });
}

double Observations::product(int j, int k) const {
  const engine::Moments& moments = rows_->moments;
  const core::System system = observed();
  const double scale = system.scale[j] * system.scale[k];
  if (j == k) return scale * moments.z_squares[j];
  if (system.cross != nullptr) return scale * moments.zz[static_cast<std::size_t>(j) * p() + k];
  const auto column = [&](int c) {
    return data::strided(system.z + c * system.column_step(), n(), system.row_step());
  };
  const auto left = column(j);
  const auto right = column(k);
  const auto term = [a = moments.z_centre[j], b = moments.z_centre[k]](double x, double y) {
    return (x - a) * (y - b);
  };
  return scale *
         std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0, std::plus{}, term);
}

double Observations::error(int j, int k, double product) const {
  const Pattern& pattern = rows_->pattern;
  const double together = pattern.share(j, k);
  if (together == 0) return product;  // Γⱼₖ = 0.
  const auto unit = scaling().units();
  return product * (1 - pattern.share(j) * pattern.share(k) / together) +
         errors_->at(j, k) * (unit[j] * unit[k]);
}

double Observations::error(int j, int k) const {
  if (j == k) return scaling().error_variance(j);
  return has_diagonal_error() ? 0 : error(j, k, rows_->pattern.complete() ? 0 : product(j, k));
}

Block Observations::block(std::span<const int> columns) const {
  const std::size_t size = columns.size();
  Block out{.a = std::vector<double>(size * size),
            .d = std::vector<double>(size * size),
            .b = std::vector<double>(size),
            .yy = rows_->moments.yy / static_cast<double>(n())};
  for (std::size_t s = 0; s < size; ++s) {
    const int j = columns[s];
    out.b[s] = observed().b[j];
    for (std::size_t t = 0; t <= s; ++t) {
      const double a = product(j, columns[t]);
      out.a[s * size + t] = out.a[t * size + s] = a;
      out.d[s * size + t] = out.d[t * size + s] = s == t ? error(j, j) : error(j, columns[t], a);
    }
  }
  return out;
}

std::vector<double> Observations::covariate(int j) const {
  const auto column = data::column_of(rows_->data, j);
  const double weight = scaling().weights()[j];
  std::vector<double> out(n());
  for (int i = 0; i < n(); ++i) {
    const double value = column[rows_->index.empty() ? i : rows_->index[i]];
    out[i] = std::isnan(value) ? 0 : weight * (value - rows_->moments.z_centre[j]);
  }
  return out;
}

std::vector<double> Observations::response() const {
  std::vector<double> out(n());
  for (std::int64_t i = 0; i < n(); ++i) {
    out[i] = rows_->data.y[rows_->index.empty() ? i : rows_->index[i]] - rows_->moments.y_centre;
  }
  return out;
}

}  // namespace eiv::model
