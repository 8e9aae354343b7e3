#include "report/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "data/text.hpp"

namespace eiv::report {
namespace {

constexpr std::string_view style_sheet = R"(
body { font: 16px/1.55 system-ui, "Helvetica Neue", Arial, sans-serif; color: #1f2933;
  background: #fff; max-width: 780px; margin: 2.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.7em; line-height: 1.2; margin: 0 }
h2 { font-size: 1.15em; margin: 2em 0 .6em; border-bottom: 1px solid #d9dee3; break-after: avoid }
h3 { font-size: .95em; margin: 1.4em 0 .3em; break-after: avoid }
pre { font-size: .8em; white-space: pre-wrap; background: #1f29330b; padding: 1em }
.save { font-size: .85em; margin: -.8em 0 2em }
@media print { .save { display: none } }
.subtitle, figcaption { color: #52606d }
figure { margin: 1em 0; break-inside: avoid }
figcaption, table { font-size: .9em }
li { margin: .25em 0 }
svg { width: 100%; height: auto }
.narrow { display: none; max-width: 460px }
/* A shadow at the right edge, for as long as more of the table lies beyond it. */
.scroll { overflow-x: auto; background: linear-gradient(#fff, #fff) right / 20px 100% no-repeat local,
  linear-gradient(to left, #0004, #0000) right / 14px 100% no-repeat }
table { border-collapse: collapse; min-width: 50%; font-variant-numeric: tabular-nums }
th, td { padding: .3em .7em; text-align: right; white-space: nowrap }
th { border-bottom: 1px solid #52606d }
tbody tr:nth-child(even) { background: #1f29330b }
.left { text-align: left; white-space: normal; min-width: 9em }
@media screen and (max-width: 640px) {
  body { margin: 1em auto }
  table { font-size: .8em }
  th, td { padding: .3em .4em }
  ul { padding-left: 1.2em }
  .wide { display: none }
  .narrow { display: block }
}
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string out;
  for (const char c : data::printable(text)) {
    if (!std::string_view("&<>\"'").contains(c)) {
      out += c;
    } else {
      out += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return out;
}

std::string typeset(double value, int digits) {
  const double size = std::abs(value);
  const bool whole = size >= std::pow(10.0, digits - 1) && size < 1e7;
  return (value < 0 ? "\u2212" : "") +
         (whole ? fmt::format("{:.0f}", size) : fmt::format("{:.{}g}", size, digits));
}

std::string typeset_within(double value, double error) {
  constexpr double most_places = 7;
  const double places = 1 - std::floor(std::log10(error));
  if (!(std::abs(places) <= most_places)) return typeset(value);
  return (value < 0 ? "\u2212" : "") +
         fmt::format("{:.{}f}", std::abs(value), std::max(static_cast<int>(places), 0));
}

Page::Page(std::string_view title, std::string_view subtitle)
    : title_(escape(title)),
      body_(fmt::format("<h1>{}</h1>\n<p class=\"subtitle\">{}</p>\n", title_, escape(subtitle))) {}

void Page::heading(std::string_view text) { body_ += fmt::format("<h2>{}</h2>\n", escape(text)); }

void Page::subheading(std::string_view text) {
  body_ += fmt::format("<h3>{}</h3>\n", escape(text));
}

void Page::listing(std::string_view text) {
  body_ += "<pre>";
  for (const auto piece : std::views::split(text, '\n')) {
    std::string line(piece.begin(), piece.end());
    std::erase(line, '\r');
    std::ranges::replace(line, '\t', ' ');
    body_ += escape(line) + '\n';
  }
  body_ += "</pre>\n";
}

void Page::download(std::string_view text, std::string_view file_name, std::string_view svg) {
  body_ += fmt::format(R"(<p class="save"><a download="{}" href="data:image/svg+xml,)",
                       escape(file_name));
  for (const unsigned char c : svg) {
    if (c >= ' ' && c < 0x7f && !std::string_view("%#&<>\"'").contains(static_cast<char>(c))) {
      body_ += static_cast<char>(c);
    } else {
      fmt::format_to(std::back_inserter(body_), "%{:02X}", c);
    }
  }
  body_ += fmt::format("\">{}</a></p>\n", escape(text));
}

void Page::paragraph(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escape(text)); }

void Page::list(std::span<const std::string> items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) body_ += fmt::format("<li>{}</li>\n", escape(item));
  body_ += "</ul>\n";
}

void Page::figure(std::string_view svg, std::string_view caption) {
  body_ +=
      fmt::format("<figure>\n{}<figcaption>{}</figcaption>\n</figure>\n", svg, escape(caption));
}

void Page::table(std::span<const Column> columns, const Rows& rows, std::size_t all) {
  const auto cell = [&](std::string_view tag, const Column& column, std::string_view text) {
    body_ += fmt::format("<{0}{1}>{2}</{0}>", tag,
                         column.align == Align::left ? " class=\"left\"" : "", escape(text));
  };
  body_ += "<div class=\"scroll\"><table>\n<thead><tr>";
  for (const Column& column : columns) cell("th", column, column.title);
  body_ += "</tr></thead>\n<tbody>\n";
  for (const auto& row : rows) {
    body_ += "<tr>";
    for (std::size_t j = 0; j < columns.size(); ++j) {
      cell("td", columns[j], j < row.size() ? row[j] : "");
    }
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
  if (all <= rows.size()) return;
  paragraph(fmt::format("{} of {} rows are shown; --json gives them all.", rows.size(), all));
}

std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     title_, style_sheet, body_);
}

}  // namespace eiv::report
