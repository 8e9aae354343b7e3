// Fits as tables of named columns, for CSV files and data frames.
#include <algorithm>
#include <set>

#include "report/fits.hpp"
#include "report/study_columns.hpp"

namespace eiv::report {
namespace {

/// A column for each of some covariates.
class Coefficients {
 public:
  // The prefix keeps a covariate called `gap` or `tau` apart from the other columns.
  Coefficients(const Dataset& dataset, const std::set<int>& columns) {
    for (const int j : columns) titles_.emplace_back(j, "coef_" + dataset.names[j]);
  }

  /// `absent` stands for those that the entries lack.
  void add(std::span<const Coefficient> entries, double absent, TableBuilder& out) const {
    auto next = entries.begin();
    for (const auto& [column, title] : titles_) {
      out.number(title, next != entries.end() && next->column == column ? (next++)->value : absent);
    }
  }

 private:
  std::vector<std::pair<int, std::string>> titles_;
};

void add_score(const std::optional<Score>& score, TableBuilder& out) {
  out.number("score", score ? score->mean : blank);
  out.number("score_se", score ? score->standard_error : blank);
}

std::set<int> chosen_in(std::span<const Fits> reports) {
  std::set<int> columns;
  for (const Fits& report : reports) {
    std::ranges::copy(report.columns_ever_chosen(), std::inserter(columns, columns.end()));
  }
  return columns;
}

/// The columns of a table of fits, which share their method and options.
class RowBuilder {
 public:
  explicit RowBuilder(std::span<const Fits> reports)
      : first_(&reports.front()),
        used_(first_->parameters()),
        coefficients_(*first_->dataset, chosen_in(reports)),
        refits_(std::ranges::any_of(reports, [](const Fits& report) {
          return std::ranges::any_of(report.fits, [](const Fit& f) { return f.refit.has_value(); });
        })) {}

  void add(const Fit& fit, TableBuilder& out) const {
    out.text("method", first_->summary->method);
    if (const auto levels = first_->levels(); !levels.empty()) {
      out.number(first_->grid->level_name, levels[fit.level].value);
    }
    for (const Parameter& parameter : used_)
      out.number(parameter.name, fit.tuning.*parameter.value);
    if (first_->has_safeguards()) out.text("safeguards", name(fit.tuning.safeguards));
    out.text("status", name(fit.status));
    if (first_->scored()) add_score(fit.score, out);
    if (refits_) out.number("supported_error", fit.refit ? fit.refit->supported_error : blank);

    const bool solved = is_estimate(fit.status);
    const bool optimal = fit.status == Status::optimal;
    out.number("objective", solved && !first_->selects() ? fit.certificate.objective : blank);
    out.number("gap", optimal ? fit.certificate.gap : blank);
    out.number("violation", optimal ? fit.certificate.violation : blank);
    out.number("nonzeros", solved ? static_cast<double>(fit.coefficients.size()) : blank);
    out.number("intercept", solved ? fit.intercept : blank);
    solved ? coefficients_.add(fit.coefficients, 0, out) : coefficients_.add({}, blank, out);
    out.end_row();
  }

 private:
  const Fits* first_;
  std::vector<Parameter> used_;
  Coefficients coefficients_;
  bool refits_;
};

}  // namespace

void write_rows(const Fits& report, TableFile& out) {
  const RowBuilder rows({&report, 1});
  TableBuilder row;
  for (const Fit& fit : report.fits) {
    rows.add(fit, row);
    out.add(row.table());
    row.clear();
  }
}

DataTable rows_table(const Fits& report) {
  const RowBuilder rows({&report, 1});
  TableBuilder out;
  for (const Fit& fit : report.fits) rows.add(fit, out);
  return std::move(out).table();
}

DataTable rows_table(std::span<const Fits> reports, int first) {
  const RowBuilder rows(reports);
  TableBuilder out;
  for (std::int64_t set = first; const Fits& report : reports) {
    for (const Fit& fit : report.fits) {
      out.count("set", set);
      rows.add(fit, out);
    }
    ++set;
  }
  return std::move(out).table();
}

DataTable terms_table(const Fits& report) {
  const Fit& fit = report.fits.front();
  TableBuilder out;
  const auto add = [&](std::string_view label, const Term& term) {
    const Interval interval = term.interval.value_or(Interval{blank, blank, blank});
    out.text("term", label);
    out.number("estimate", term.estimate);
    out.number("uncorrected", term.uncorrected);
    out.number("stability", term.stability);
    out.number("std_error", interval.standard_error);
    out.number("low", interval.low);
    out.number("high", interval.high);
    out.end_row();
  };
  const auto& names = report.dataset->names;
  const bool solved = is_estimate(fit.status);
  add("(intercept)", {0, solved ? fit.intercept : blank, blank, blank});
  if (fit.refit) {
    for (const Term& term : fit.refit->terms) add(names[term.column], term);
  } else if (solved) {
    for (const auto& [j, value] : fit.coefficients) add(names[j], {j, value, blank, blank});
  }
  return std::move(out).table();
}

DataTable path_table(const Fits& report) {
  const Search& search = report.summary->search;
  std::set<int> columns;
  for (const PathPoint& point : search.path) {
    for (const Coefficient& entry : point.coefficients) columns.insert(entry.column);
  }
  const Coefficients coefficients(*report.dataset, columns);
  const std::vector<Parameter> used = report.parameters();
  TableBuilder out;
  for (const PathPoint& point : search.path) {
    out.number("scale", point.scale);
    for (const Parameter& parameter : used)
      out.number(parameter.name, point.tuning.*parameter.value);
    if (search.folds > 0) add_score(point.score, out);
    coefficients.add(point.coefficients, 0, out);
    out.end_row();
  }
  return std::move(out).table();
}

DataTable criterion_table(const Search& search) {
  TableBuilder out;
  for (const auto& [size, value] : search.criterion) {
    out.count("size", size);
    out.number("criterion", value);
    out.end_row();
  }
  return std::move(out).table();
}

}  // namespace eiv::report
