// report.html.
#include <fmt/format.h>

#include <algorithm>

#include "data/text.hpp"
#include "report/markup.hpp"
#include "report/plot.hpp"
#include "report/study_plots.hpp"
#include "report/study_tables.hpp"
#include "report/study_text.hpp"

namespace eiv::report {
namespace {

/// In one section. A browser slows down with many more.
constexpr std::size_t most_table_rows = 2000;

void add_table(TextTable table, Page& page) {
  const std::size_t all = table.rows.size();
  table.rows.resize(std::min(all, most_table_rows));
  page.table(table.columns, table.rows, all);
}

void add_figures(std::string_view heading, const Figures& figures, Page& page) {
  if (figures.shown.empty()) return;
  page.heading(heading);
  for (const auto& [name, caption, drawings] : figures.shown) {
    page.figure(drawings, caption);
    page.download("Save as SVG", name + ".svg", svg_document(drawings));
  }
  if (figures.left_out == 0) return;
  page.paragraph(
      fmt::format("{} more would follow; summary.csv has their figures.", figures.left_out));
}

void add_tables(std::string_view heading, std::string_view text, const StudyResult& result,
                TextTable (*make)(const StudyResult&, std::size_t), Page& page) {
  std::size_t rows = 0;
  std::size_t d = 0;
  for (; d < result.designs.size() && rows < most_table_rows; ++d) {
    TextTable table = make(result, d);
    if (table.rows.empty()) return;
    if (d == 0) {
      page.heading(heading);
      page.paragraph(text);
    }
    rows += table.rows.size();
    page.subheading(table.caption);
    add_table(std::move(table), page);
  }
  if (d == result.designs.size()) return;
  page.paragraph(fmt::format("{} of {} designs are shown; the CSV files have them all.", d,
                             result.designs.size()));
}

void add_failures(const StudyResult& result, Page& page) {
  if (result.failed() == 0) return page.paragraph("No solve failed.");
  page.heading("Failures");
  page.paragraph(fmt::format(
      "{} ended with no estimate. The means leave them out, and none was drawn again. Hard "
      "replications are the likely ones to fail, so read these rows with care. eiv replay runs one "
      "alone.",
      data::counted(result.failed(), "solve")));
  add_table(failure_table(result), page);
}

}  // namespace
}  // namespace eiv::report

std::string eiv::study_html(const StudyResult& result) {
  using namespace report;
  Page page(result.title.empty() ? "A simulation study" : result.title,
            fmt::format("{}; {}; {}", replications_text(result),
                        data::counted(result.designs.size(), "design"), origins_text(result)));
  if (!result.notes.empty()) page.list(result.notes);
  add_failures(result, page);
  add_figures("Across the designs", factor_figures(result), page);
  add_figures("Over the tuning", tuning_figures(result), page);
  if (TextTable slopes = slope_table(result); !slopes.rows.empty()) {
    page.heading(slopes.caption);
    add_table(std::move(slopes), page);
  }
  const std::string credit =
      result.credit.empty() ? "" : " Published figures (publ.): " + result.credit;
  add_tables("Results", "Monte Carlo standard errors are in brackets." + credit, result,
             design_table, page);
  add_tables("Paired differences",
             "Each setting less the baseline, on the replications that both solved. Shared draws "
             "often make a difference far more precise than either figure.",
             result, difference_table, page);
  page.heading("The study file");
  page.listing(result.text);
  return page.html();
}
