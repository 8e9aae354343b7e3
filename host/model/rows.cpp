#include "model/rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "data/strided.hpp"
#include "eiv/error.hpp"

namespace eiv::model {
namespace {

constexpr std::size_t word_bits = 64;

bool is_gap(double value) { return std::isnan(value); }

void form_moments(Rows& rows) {
  const Reading& reading = rows.reading;
  reading.backend->moments({&rows.view, 1}, {.centred = reading.intercept, .cross = reading.stored},
                           reading.run, {&rows.moments, 1});
}

/// Copies some rows of Z into columns; in bands, so that a Z by rows transposes within the cache.
void gather(std::span<const int> index, Rows& rows) {
  const std::size_t n = index.size();
  const std::size_t height = rows.data.by_rows ? 64 : n;
  rows.z.resize(n * rows.view.p);
  for (std::size_t first = 0; first < n; first += height) {
    const std::size_t end = std::min(first + height, n);
    for (int j = 0; j < rows.view.p; ++j) {
      const auto column = data::column_of(rows.data, j);
      for (std::size_t i = first; i < end; ++i) rows.z[j * n + i] = column[index[i]];
    }
  }
  rows.view.z = rows.z.data();
  rows.view.by_rows = false;
}

std::vector<Spread> spreads_of(const Rows& rows) {
  engine::Moments centred;
  rows.reading.backend->moments({&rows.view, 1}, {.cross = false}, rows.reading.run, {&centred, 1});
  std::vector<Spread> spreads(rows.view.p);
  for (int j = 0; j < rows.view.p; ++j) {
    spreads[j] = {centred.z_centre[j], centred.z_squares[j] / static_cast<double>(centred.n),
                  centred.n};
  }
  for (const int j : rows.pattern.incomplete()) {
    spreads[j] = spread_of(std::ranges::to<std::vector>(data::column_of(rows.data, j)));
  }
  return spreads;
}

void fill_gaps(Rows& rows) {
  const std::int64_t n = rows.view.n;
  rows.pattern = Pattern(rows.z, n, rows.reading.intercept);
  for (const int j : rows.pattern.incomplete()) {
    const std::int64_t cells = std::llround(rows.pattern.share(j) * static_cast<double>(n));
    if (cells >= fewest_cells || 2 * cells >= n) continue;
    rows.too_few.push_back(j);
    std::fill_n(rows.z.begin() + j * n, n, 0.0);
  }
}

std::vector<int> outside(std::span<const int> fold, std::int64_t n) {
  std::vector<bool> inside(n);
  for (const int i : fold) inside[i] = true;
  std::vector<int> index;
  for (int i = 0; i < n; ++i) {
    if (!inside[i]) index.push_back(i);
  }
  return index;
}

}  // namespace

Pattern::Pattern(std::span<double> z, std::int64_t n, bool with_means)
    : n_(n), words_((n + word_bits - 1) / word_bits) {
  const auto p = static_cast<int>(std::ssize(z) / n);
  for (int j = 0; j < p; ++j) {
    const auto column = z.subspan(j * n, n);
    if (std::ranges::none_of(column, is_gap)) continue;
    share_.resize(p, 1);
    place_.resize(p, -1);
    place_[j] = static_cast<int>(incomplete_.size());
    incomplete_.push_back(j);
    seen_.resize(seen_.size() + words_);
    const auto bits = std::span(seen_).last(words_);
    for (std::size_t i = 0; i < column.size(); ++i) {
      bits[i / word_bits] |= static_cast<std::uint64_t>(!is_gap(column[i])) << (i % word_bits);
    }
    const Spread spread = spread_of(column);
    share_[j] = static_cast<double>(spread.count) / static_cast<double>(n);
    std::ranges::replace_if(column, is_gap, with_means ? spread.mean : 0);
  }
}

double Pattern::share(int j, int k) const {
  if (complete() || place_[j] < 0 || place_[k] < 0) return share(j) * share(k);
  std::int64_t count = 0;
  for (std::size_t w = 0; w < words_; ++w) {
    count += std::popcount(seen_[place_[j] * words_ + w] & seen_[place_[k] * words_ + w]);
  }
  return static_cast<double>(count) / static_cast<double>(n_);
}

engine::Buffer<> cross_products(std::span<const double> matrix, std::int64_t n,
                                const engine::Backend& backend, const RunOptions& run) {
  const engine::DataView view{.n = n,
                              .p = static_cast<int>(std::ssize(matrix) / n),
                              .z = matrix.data(),
                              .y = matrix.data()};
  engine::Moments moments;
  backend.moments({&view, 1}, {.centred = false}, run, {&moments, 1});
  return std::move(moments.zz);
}

std::shared_ptr<const Rows> all_rows(const Data& data, const Reading& reading) {
  if (!data.subjects.empty()) {
    throw InputError("the data have several rows for a subject: call average_readings first");
  }
  auto rows = std::make_shared<Rows>();
  rows->data = data;
  rows->reading = reading;
  rows->view = view_of(data);
  if (reading.by_columns && data.by_rows) gather(outside({}, rows->view.n), *rows);
  form_moments(*rows);
  // A gap shows in the moments, so complete data are neither searched nor copied.
  check_values(data, rows->moments, reading.standardize);
  if (std::ranges::any_of(rows->moments.z_squares, is_gap)) {
    gather(outside({}, rows->view.n), *rows);
    fill_gaps(*rows);
    form_moments(*rows);
  }
  if (!reading.intercept) rows->spreads = spreads_of(*rows);
  return rows;
}

std::shared_ptr<const Rows> some_rows(const Rows& all, std::vector<int> index,
                                      const Reading& reading) {
  auto rows = std::make_shared<Rows>();
  const std::size_t n = index.size();
  rows->data = all.data;
  rows->reading = reading;
  rows->y.resize(n);
  for (std::size_t i = 0; i < n; ++i) rows->y[i] = all.data.y[index[i]];
  rows->view = {.n = std::ssize(index), .p = all.view.p, .y = rows->y.data()};
  gather(index, *rows);
  rows->index = std::move(index);
  if (!all.pattern.complete()) fill_gaps(*rows);
  form_moments(*rows);
  return rows;
}

std::vector<std::shared_ptr<const Rows>> rows_outside(const Rows& all,
                                                      std::span<const std::vector<int>> folds) {
  const std::int64_t n = all.view.n;
  std::vector<std::shared_ptr<const Rows>> out(folds.size());
  if (!all.reading.stored || !all.pattern.complete()) {
    for (std::size_t f = 0; f < folds.size(); ++f) {
      out[f] = some_rows(all, outside(folds[f], n), all.reading);
    }
    return out;
  }
  // The rows outside a fold are those before it merged with those after it.
  std::vector<engine::Moments> parts;
  std::vector<engine::Moments> before(folds.size());
  for (std::size_t f = 0; f < folds.size(); ++f) {
    parts.push_back(some_rows(all, folds[f], all.reading)->moments);
    if (f == 0) continue;
    before[f] = before[f - 1];
    before[f].merge(parts[f - 1]);
  }
  engine::Moments after;
  for (std::size_t f = folds.size(); f-- > 0; parts.pop_back()) {
    auto rows = std::make_shared<Rows>();
    rows->data = all.data;
    rows->reading = all.reading;
    rows->index = outside(folds[f], n);
    rows->view = {.n = std::ssize(rows->index), .p = all.view.p};
    rows->moments = std::move(before[f]);
    rows->moments.merge(after);
    after.merge(parts[f]);
    out[f] = std::move(rows);
  }
  return out;
}

}  // namespace eiv::model
