#include "select/selector.hpp"

#include <algorithm>
#include <numeric>

#include "engine/parallel.hpp"
#include "model/restriction.hpp"
#include "select/search.hpp"

namespace eiv::select {
namespace {

std::vector<int> range(int first, int end) {
  std::vector<int> out(end - first);
  std::ranges::iota(out, first);
  return out;
}

Rules rules_for(const model::Observations& all, const Prior& prior, const Vector& spreads) {
  const auto unit = all.scaling().units();
  const auto weight = all.scaling().weights();
  Rules rules;
  rules.forced = forced_columns(all, prior);
  rules.group_of.assign(all.p(), -1);
  for (const Factor& factor : all.rows().data.factors) {
    std::vector<int> group = whole_units(all, {factor.first});
    if (group.size() < 2) continue;
    const int index = static_cast<int>(rules.groups.size());
    for (const int j : group) rules.group_of[j] = index;
    if (!std::ranges::binary_search(rules.forced, group.front()))
      rules.open_groups.push_back(index);
    rules.groups.push_back(std::move(group));
  }
  rules.choices = static_cast<int>(rules.open_groups.size());
  rules.may_rise = rules.may_fall = Vector::Zero(all.p());
  for (int j = 0; j < all.p(); ++j) {
    if (unit[j] == 0 || rules.group_of[j] >= 0 || std::ranges::binary_search(rules.forced, j)) {
      continue;
    }
    rules.may_rise[j] = model::upper_bound(prior, j) > 0 ? 1 : 0;
    rules.may_fall[j] = model::lower_bound(prior, j) < 0 ? 1 : 0;
    if (unit[j] * weight[j] < 0) std::swap(rules.may_rise[j], rules.may_fall[j]);
    if (rules.allows(j, 1) || rules.allows(j, -1)) ++rules.choices;
  }
  rules.error = [&all, &spreads, weight](std::span<const int> columns) {
    Matrix d(columns.size(), columns.size());
    for (Index s = 0; s < d.rows(); ++s) {
      for (Index t = 0; t <= s; ++t) {
        const int j = columns[s];
        const int k = columns[t];
        d(s, t) = d(t, s) = all.error(j, k) / (weight[j] * spreads[j]) / (weight[k] * spreads[k]);
      }
    }
    return d;
  };
  return rules;
}

}  // namespace

std::vector<int> whole_units(const model::Observations& all, std::vector<int> columns) {
  std::ranges::sort(columns);
  std::vector<int> out = columns;
  for (const Factor& factor : all.rows().data.factors) {
    const auto next = std::ranges::lower_bound(columns, factor.first);
    if (next == columns.end() || *next >= factor.end()) continue;
    for (int j = factor.first; j < factor.end(); ++j) out.push_back(j);
  }
  std::ranges::sort(out);
  out.erase(std::ranges::unique(out).begin(), out.end());
  std::erase_if(out, [&](int j) { return all.scaling().units()[j] == 0; });
  return out;
}

std::vector<int> forced_columns(const model::Observations& all, const Prior& prior) {
  std::vector<int> columns = prior.unpenalized;
  for (int j = 0; j < all.p(); ++j) {
    if (model::lower_bound(prior, j) > 0 || model::upper_bound(prior, j) < 0) columns.push_back(j);
  }
  return whole_units(all, std::move(columns));
}

struct Selector::State {
  State(const model::Observations& all, const FitOptions& options)
      : run(options.run),
        subsamples(all.n(), options.seed),
        piles(all.rows().view, all.rows().moments, all.scaling().units(), options.intercept,
              subsamples.piles, run),
        rules(rules_for(all, options.prior, piles.spreads())),
        whole(piles, range(0, piles.count())),
        constant_response(all.scaling().constant_response()) {}

  RunOptions run;
  Subsamples subsamples;
  Piles piles;
  Rules rules;
  Products whole;
  bool constant_response;
};

Selector::Selector(const model::Observations& all, const FitOptions& options)
    : state_(std::make_unique<State>(all, options)) {}

Selector::~Selector() = default;

Choice Selector::choose(std::span<const std::vector<int>> starts) {
  if (state_->constant_response) return {.columns = state_->rules.forced};
  engine::Monitor monitor(state_->run, 0);
  Choice choice =
      select::choose(state_->whole, state_->rules, starts, [&] { return monitor.stopped(0); });
  monitor.finish();
  return choice;
}

Sets Selector::resample() const {
  const Sets& chosen = state_->subsamples.chosen;
  Sets supports(chosen.size());
  if (state_->constant_response) return supports;
  engine::Monitor monitor(state_->run, 0);
  engine::parallel_for(std::ssize(chosen), monitor, [&](std::int64_t s, int worker) {
    Products products(state_->piles, chosen[s]);
    supports[s] = select::choose(products, state_->rules, {}, [&] {
                    return monitor.stopped(worker);
                  }).columns;
  });
  return supports;
}

}  // namespace eiv::select
