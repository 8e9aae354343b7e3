#include "report/study_tidy.hpp"

#include <cmath>

#include "report/study_columns.hpp"
#include "study/scores.hpp"

namespace eiv::report {
namespace {

/// The columns that join the two tables.
void add_place(const auto& place, TableBuilder& table) {
  table.count("design", static_cast<std::int64_t>(place.design) + 1);
  table.count("setting", static_cast<std::int64_t>(place.setting) + 1);
  table.count("replication", place.replication);
}

}  // namespace

TidyTables::TidyTables(const study::Plan& plan, bool coefficients)
    : plan_(&plan), coefficients_(coefficients) {
  add_entry({}, {}, {});
  entries_.clear();
}

void TidyTables::add(std::size_t design, std::int64_t replication,
                     std::span<const study::Outcome> outcomes) {
  std::vector<double> room;
  const auto truth = study::truth_of(plan_->designs[design], replication, room);
  for (std::size_t s = 0; s < outcomes.size(); ++s) {
    add_result({design, s, replication}, outcomes[s], truth);
    if (!coefficients_) continue;
    for (const engine::Entry& entry : outcomes[s].coefficients) {
      add_entry({design, s, replication}, entry, truth);
    }
  }
}

void TidyTables::add_result(Place place, const study::Outcome& outcome,
                            std::span<const double> truth) {
  const StudyResult& outline = plan_->outline;
  add_place(place, results_);
  results_.setting(outline, outline.rows[plan_->designs[place.design].first_row + place.setting]);
  results_.text("status", name(outcome.status));
  results_.text("cause", outcome.cause);
  study::Scores scores{};
  scores.fill(blank);
  if (is_estimate(outcome.status)) scores = study::scores_of(outcome, truth);
  std::size_t m = 0;
  for (const Measure& measure : measures()) {
    if (!measure.paired) continue;
    results_.number(m == 0 ? "squared_error" : measure.name, scores.at(m));
    ++m;
  }
  const auto& intervals = outcome.intervals;
  results_.number("intervals", intervals ? intervals->count : blank);
  results_.number("covering", intervals ? intervals->covering : blank);
  results_.number("total_width", intervals ? intervals->width : blank);
  results_.number("feasible", outcome.feasible ? static_cast<double>(*outcome.feasible) : blank);
  results_.number("seconds", outcome.seconds);
  results_.end_row();
}

void TidyTables::add_entry(Place place, engine::Entry entry, std::span<const double> truth) {
  add_place(place, entries_);
  entries_.count("column", entry.index + 1);
  entries_.number("estimate", entry.value);
  entries_.number("truth", entry.index < std::ssize(truth) ? truth[entry.index] : 0);
  entries_.end_row();
}

ReplicationTables TidyTables::take() {
  ReplicationTables tables{results_.table(), entries_.table()};
  results_.clear();
  entries_.clear();
  return tables;
}

}  // namespace eiv::report
