#include <fmt/format.h>

#include <algorithm>

#include "data/text.hpp"
#include "report/fits.hpp"
#include "report/table.hpp"

namespace eiv::report {
namespace {

std::string short_duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.3g} ms", 1000 * seconds) : fmt::format("{:.1f} s", seconds);
}

/// The tuning, the certificate and the score.
std::string solve_text(const Fits& report, const Fit& fit) {
  std::string out =
      fmt::format("tuning: {}\nstatus: {}", tuning_text(report, fit.tuning), name(fit.status));
  if (!is_estimate(fit.status)) return out + "\n";
  out += fmt::format(", objective {:.8g}", fit.certificate.objective);
  if (fit.status == Status::optimal) out += fmt::format(", gap {:.1e}", fit.certificate.gap);
  if (fit.effort.starts > 0) {
    out += fmt::format(", reached from {} of {} starts", fit.effort.agreed, fit.effort.starts);
  }
  out += '\n';
  if (fit.score) {
    out += fmt::format("cross-validated score: {:.6g}, standard error {:.2g}\n", fit.score->mean,
                       fit.score->standard_error);
  }
  return out + fmt::format("non-zero coefficients: {}\n", fit.coefficients.size());
}

std::string_view remark(Standing standing) {
  switch (standing) {
    case Standing::unstable:
      return "withheld: unstable choice";
    case Standing::at_bound:
      return "withheld: on its bound";
    default:
      return "withheld: not identified";
  }
}

std::string refit_text(const Fits& report, const Fit& fit, const Refit& refit) {
  const auto& names = report.dataset->names;
  const auto brief = [](double value) { return fmt::format("{:.4g}", value); };
  const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
  Table table({{"column", Align::left},
               {"coefficient"},
               {"uncorrected"},
               {"chosen"},
               {"std. error"},
               {"95% interval", Align::left}});
  table.add_row({"(intercept)", brief(fit.intercept)});
  for (const Term& term : refit.terms) {
    const auto& interval = term.interval;
    table.add_row({names[term.column], brief(term.estimate), brief(term.uncorrected),
                   term.standing == Standing::unpenalized ? "always" : percent(term.stability),
                   interval ? brief(interval->standard_error) : "",
                   interval ? fmt::format("{:.4g} to {:.4g}", interval->low, interval->high)
                            : std::string(remark(term.standing))});
  }
  constexpr std::size_t most_named = 8;
  std::vector<std::string> others;
  for (const auto& [column, share] : refit.runners_up) {
    if (others.size() == most_named) break;
    others.push_back(fmt::format("{} ({})", data::printable(names[column]), percent(share)));
  }
  std::vector<std::string> references;
  for (const Factor& factor : report.dataset->factors) {
    const auto term = std::ranges::lower_bound(refit.terms, factor.first, {}, &Term::column);
    if (term == refit.terms.end() || term->column >= factor.end()) continue;
    references.push_back(data::printable(factor.name + "=" + factor.levels.front()));
  }
  std::string below;
  if (!references.empty()) {
    below += wrapped(fmt::format("Levels are compared with {}.", fmt::join(references, ", ")));
  }
  if (!others.empty()) {
    below += wrapped(fmt::format("Left out, but often chosen in halves of the rows: {}.",
                                 fmt::join(others, ", ")));
  }
  return table.render() + (below.empty() ? "" : "\n" + below);
}

}  // namespace

std::string wrapped(std::string_view sentences) {
  constexpr std::size_t width = 100;
  std::string out;
  std::size_t line = 0;
  for (const std::string_view word : data::split(sentences, ' ')) {
    if (line > 0) {
      const bool fits = line + 1 + word.size() <= width;
      out += fits ? ' ' : '\n';
      line = fits ? line + 1 : 0;
    }
    out += word;
    line += word.size();
  }
  return out + "\n";
}

std::string steps_text(const Fits& report) {
  const auto& steps = report.summary->search.steps;
  if (steps.empty()) return "";
  return wrapped(data::printable(fmt::format("{}", fmt::join(steps, " "))));
}

std::string tuning_text(const Fits& report, const Program& tuning) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : report.parameters()) {
    parts.push_back(fmt::format("{} {:.6g}", parameter.name, tuning.*parameter.value));
  }
  if (report.has_safeguards())
    parts.push_back(fmt::format("safeguards {}", name(tuning.safeguards)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string headline(const Fits& report) {
  const Summary& summary = *report.summary;
  return fmt::format(
      "{} for {}: {}, {}; {} in {} on {}\n", summary.method,
      data::printable(report.dataset->response), data::counted(summary.n, "row"),
      data::counted(summary.p, "covariate"), data::counted(report.fits.size(), "fit"),
      short_duration(summary.seconds.moments + summary.seconds.solve), name(summary.device));
}

std::string fit_text(const Fits& report) {
  const Fit& fit = report.fits.front();
  std::string out = headline(report) + steps_text(report);
  if (!report.selects()) out += solve_text(report, fit);
  if (!is_estimate(fit.status)) return out;
  if (fit.refit) return out + "\n" + refit_text(report, fit, *fit.refit);

  Table table({{"column", Align::left}, {"coefficient"}});
  table.add_row({"(intercept)", figure(fit.intercept)});
  for (const auto& [column, value] : fit.coefficients) {
    table.add_row({report.dataset->names[column], figure(value)});
  }
  return out + "\n" + table.render();
}

}  // namespace eiv::report
