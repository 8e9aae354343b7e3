#include "report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "data/text.hpp"
#include "report/axis.hpp"
#include "report/markup.hpp"

namespace eiv::report {
namespace {

// Dark enough to serve as the colour of a label.
constexpr std::array<std::string_view, palette_size> palette{
    "#1668b0", "#c8500a", "#1b8559", "#a3358f", "#8a6d00",
    "#0d8496", "#c22f3e", "#5b4bb7", "#5c7a1a", "#7a4b32"};
constexpr std::string_view ink = "#323f4b";
constexpr std::string_view grey = "#b8c1ca";
constexpr std::string_view pale = "#e8ebee";

constexpr double letter_width = 7.6;
constexpr double line_height = 15;
constexpr double leader_length = 12;  ///< The stroke from a line's end to its label.

/// The style sheet shows one of two drawings, since text that is scaled down to a phone's width
/// cannot be read.
struct Layout {
  std::string_view css_class;
  double width;
  std::size_t longest_label;

  /// Keeps both ends, where long names differ, and never cuts inside a letter.
  [[nodiscard]] std::string shorten(std::string_view label) const {
    const std::vector<std::size_t> starts = letters(label);
    if (starts.size() <= longest_label) return std::string(label);
    return fmt::format("{}…{}", label.substr(0, starts[longest_label / 2]),
                       label.substr(starts[starts.size() - (longest_label - 1) / 2]));
  }

  /// Allows for wide letters: capitals, and those of Asian scripts, which take three bytes.
  [[nodiscard]] double room_for(std::string_view label) const {
    double room = 16;
    for (const unsigned char c : data::printable(shorten(label))) {
      room += letter_width * (c >= 0x80 ? 0.6 : 1) * (c >= '@' && c <= 'Z' ? 1.3 : 1);
    }
    return room;
  }

  static std::vector<std::size_t> letters(std::string_view text) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if ((static_cast<unsigned char>(text[at]) & 0xc0) != 0x80) starts.push_back(at);
    }
    return starts;
  }
};

constexpr Layout wide{"wide", 780, 26};
constexpr Layout narrow{"narrow", 380, 12};

class Canvas {
 public:
  Canvas(const Layout& layout, double height, std::string_view description)
      : width_(layout.width),
        svg_(fmt::format(
            R"(<svg class="{}" viewBox="0 0 {} {}" font-size="13" role="img" aria-label="{}">{})",
            layout.css_class, layout.width, height, escape(description), '\n')) {}

  void line(double x1, double y1, double x2, double y2, std::string_view colour,
            std::string_view more = "") {
    svg_ += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" {}/>{})", x1, y1, x2,
                        y2, colour, more, '\n');
  }

  void curve(std::string_view points, std::string_view colour, std::string_view label) {
    svg_ += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" )"
                        R"(stroke-linejoin="round"><title>{}</title></polyline>{})",
                        points, colour, colour == grey ? 1 : 2, escape(label), '\n');
  }

  void dot(double x, double y, double radius, std::string_view colour, bool hollow) {
    svg_ += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" stroke="{}" stroke-width="1.5" fill="{}"/>{})", x,
        y, radius, colour, hollow ? "#fff" : colour, '\n');
  }

  void box(Range across, Range down, std::string_view style) {
    svg_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}/>{})",
                        across.low, down.low, across.high - across.low, down.high - down.low, style,
                        '\n');
  }

  void text(double x, double y, std::string_view words, std::string_view anchor,
            std::string_view colour = ink, int turn = 0) {
    svg_ += fmt::format(R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" dy=".35em" )svg"
                        R"(text-anchor="{}" fill="{}">{}</text>{})",
                        x, y, turn, anchor, colour, escape(words), '\n');
  }

  void x_axis(const Axis& axis, Range across, Range down, std::string_view title) {
    std::optional<double> last_label;
    double last_half = 0;
    for (const double tick : axis.ticks()) {
      const double at = axis.pixel(tick);
      line(at, down.low, at, down.high, pale);
      const std::string label = typeset(tick, 6);
      const double half = letter_width * static_cast<double>(Layout::letters(label).size() + 1) / 2;
      const bool collides = last_label && std::abs(at - *last_label) < half + last_half;
      if (collides || at + half > width_) continue;
      text(at, down.high + 13, label, "middle");
      last_label = at;
      last_half = half;
    }
    line(across.low, down.high, across.high, down.high, ink);
    const double slack = std::max(width_ - letter_width * static_cast<double>(title.size()), 0.0);
    text(std::clamp(across.low + across.high, width_ - slack, width_ + slack) / 2, down.high + 36,
         title, "middle");
  }

  [[nodiscard]] std::string svg() const { return svg_ + "</svg>\n"; }

 private:
  double width_;
  std::string svg_;
};

struct Label {
  double line_end;
  double y;
  std::string text;
  std::string_view colour;
};

/// Moves labels apart, as little as keeps them legible and above `bottom`.
void spread(std::vector<Label>& labels, double bottom) {
  std::ranges::sort(labels, {}, &Label::y);
  for (std::size_t i = 1; i < labels.size(); ++i) {
    labels[i].y = std::max(labels[i].y, labels[i - 1].y + line_height);
  }
  for (std::size_t i = labels.size(); i-- > 0;) {
    labels[i].y = std::min(labels[i].y, bottom);
    bottom = labels[i].y - line_height;
  }
}

void draw_series(const Series& series, bool dots, const Axis& x, const Axis& y, Canvas& canvas,
                 std::vector<Label>& labels) {
  const std::string_view colour = series.colour ? palette.at(*series.colour % palette_size) : grey;
  std::vector<Point> points = series.points;
  std::erase_if(points, [](const Point& at) { return !std::isfinite(at.x + at.y); });
  if (points.empty()) return;
  std::ranges::sort(points, {}, [&](const Point& at) { return x.pixel(at.x); });
  std::string path;
  for (const Point& at : points)
    path += fmt::format("{:.1f},{:.1f} ", x.pixel(at.x), y.pixel(at.y));
  canvas.curve(path, colour, series.label);
  for (const Point& at : points) {
    if (at.bar && std::isfinite(at.bar->high - at.bar->low)) {
      canvas.line(x.pixel(at.x), y.pixel(at.bar->low), x.pixel(at.x), y.pixel(at.bar->high),
                  colour);
    }
    if (dots || points.size() == 1) canvas.dot(x.pixel(at.x), y.pixel(at.y), 3, colour, at.hollow);
  }
  const double end = y.pixel(points.back().y);
  if (series.colour && !series.label.empty()) labels.push_back({end, end, series.label, colour});
}

std::string draw(const LinePlot& plot, const Layout& layout) {
  std::vector<double> xs;
  std::vector<double> ys;
  double right = 20;
  for (const Series& series : plot.series) {
    if (series.colour) right = std::max(right, layout.room_for(series.label) + leader_length / 2);
    for (const Point& at : series.points) {
      xs.push_back(at.x);
      ys.push_back(at.y);
      if (at.bar) ys.insert(ys.end(), {at.bar->low, at.bar->high});
    }
  }
  const Range down{22, 300};
  std::erase_if(ys, [](double value) { return std::isnan(value); });
  const auto is_positive = [](double value) { return value > 0; };
  if (!plot.logarithmic_y || !std::ranges::all_of(ys, is_positive)) ys.push_back(0);
  const Axis y(ys, down.high, down.low, plot.logarithmic_y);
  double left = 0;
  for (const double tick : y.ticks()) left = std::max(left, layout.room_for(typeset(tick, 6)));
  const Range across{left + 16, layout.width - right};
  const Axis x(xs, plot.reversed ? across.high : across.low,
               plot.reversed ? across.low : across.high, plot.logarithmic);
  Canvas canvas(layout, down.high + 48, fmt::format("{} against {}", plot.y_title, plot.x_title));
  canvas.x_axis(x, across, down, plot.x_title);
  for (const double tick : y.ticks()) {
    canvas.line(across.low, y.pixel(tick), across.high, y.pixel(tick), tick == 0 ? grey : pale);
    canvas.text(across.low - 8, y.pixel(tick), typeset(tick, 6), "end");
  }
  canvas.text(10, (down.low + down.high) / 2, plot.y_title, "middle", ink, -90);
  if (plot.mark) {
    const double at = x.pixel(*plot.mark);
    canvas.line(at, down.low, at, down.high, ink, R"(stroke-dasharray="4 4")");
    canvas.text(at, down.low - 11, plot.mark_label, "middle");
  }
  std::vector<Label> labels;
  for (const bool coloured : {false, true}) {
    for (const Series& series : plot.series) {
      if (series.colour.has_value() == coloured)
        draw_series(series, plot.dots, x, y, canvas, labels);
    }
  }
  spread(labels, down.high);
  for (const Label& label : labels) {
    canvas.line(across.high, label.line_end, across.high + leader_length, label.y, label.colour,
                R"(opacity=".5")");
    canvas.text(across.high + leader_length + 3, label.y, layout.shorten(label.text), "start",
                label.colour);
  }
  return canvas.svg();
}

std::string draw(const IntervalPlot& plot, const Layout& layout) {
  constexpr double row_height = 26;
  std::vector<double> xs{0};
  double left = 60;
  for (const auto& row : plot.rows) {
    left = std::max(left, layout.room_for(row.label));
    xs.insert(xs.end(), {row.value, row.other.value_or(0)});
    if (row.bar) xs.insert(xs.end(), {row.bar->low, row.bar->high});
  }
  const Range across{left, layout.width - 24};
  const Range down{4, 12 + row_height * static_cast<double>(plot.rows.size())};
  const Axis x(xs, across.low, across.high);
  Canvas canvas(layout, down.high + 48, plot.x_title);
  canvas.x_axis(x, across, down, plot.x_title);
  canvas.line(x.pixel(0), down.low, x.pixel(0), down.high, ink);
  double y = down.low + 4 + row_height / 2;
  for (const auto& row : plot.rows) {
    const std::string_view colour = row.faint ? "#7b8794" : palette[0];
    canvas.text(left - 10, y, layout.shorten(row.label), "end");
    if (row.bar && std::isfinite(row.bar->high - row.bar->low)) {
      canvas.line(x.pixel(row.bar->low), y, x.pixel(row.bar->high), y, colour,
                  R"(stroke-width="2.5")");
    }
    if (row.other && std::isfinite(*row.other))
      canvas.dot(x.pixel(*row.other), y, 5, palette[1], true);
    if (std::isfinite(row.value)) canvas.dot(x.pixel(row.value), y, 3.5, colour, false);
    y += row_height;
  }
  return canvas.svg();
}

/// From nearly white, at 0, to dark blue, at 1.
std::string shade(double share) {
  const auto mix = [&](double light, double dark) {
    return std::lround(std::lerp(light, dark, share));
  };
  return fmt::format(R"(fill="#{:02x}{:02x}{:02x}" shape-rendering="crispEdges")", mix(240, 12),
                     mix(246, 62), mix(252, 125));
}

void draw_key(const HeatMap& map, Range values, Range across, Canvas& canvas) {
  constexpr int steps = 20;
  const Range bar{across.high - 130, across.high - 45};
  for (int i = 0; i < steps; ++i) {
    canvas.box({std::lerp(bar.low, bar.high, 1.0 * i / steps), bar.high}, {6, 18},
               shade(i / (steps - 1.0)));
  }
  canvas.text(bar.low - 6, 12, fmt::format("{}: {}", map.title, typeset(values.low, 3)), "end");
  canvas.text(bar.high + 6, 12, typeset(values.high, 3), "start");
}

std::string draw(const HeatMap& map, const Layout& layout) {
  constexpr double label_width = 58;
  const auto columns = static_cast<double>(map.xs.size());
  const auto rows = static_cast<double>(map.ys.size());
  const Range across{84, layout.width - 12};
  const double width = (across.high - across.low) / columns;
  const double height = std::min(34.0, 340 / rows);
  const Range down{30, 30 + height * rows};
  Canvas canvas(layout, down.high + 48,
                fmt::format("{} over {} and {}", map.title, map.x_title, map.y_title));
  Range values{HUGE_VAL, -HUGE_VAL};
  for (const double value : map.values)
    values = {std::fmin(values.low, value), std::fmax(values.high, value)};
  if (values.low <= values.high) draw_key(map, values, across, canvas);

  const auto x_of = [&](std::size_t x) { return across.low + width * static_cast<double>(x); };
  const auto y_of = [&](std::size_t y) { return down.high - height * static_cast<double>(y); };
  const auto cell = [&](std::size_t at, std::string_view style) {
    const auto [x, y] = std::pair(at % map.xs.size(), at / map.xs.size());
    canvas.box({x_of(x), x_of(x + 1)}, {y_of(y + 1), y_of(y)}, style);
    return std::pair(x_of(x) + width / 2, y_of(y) - height / 2);
  };
  for (std::size_t at = 0; at < map.values.size(); ++at) {
    if (!std::isfinite(map.values[at])) continue;
    const double spread = values.high - values.low;
    const double share = spread > 0 ? (map.values[at] - values.low) / spread : 0;
    const auto [x, y] = cell(at, shade(share));
    if (width < label_width || height < line_height) continue;
    canvas.text(x, y, typeset(map.values[at], 3), "middle", share > 0.55 ? "#fff" : "#000");
  }
  if (const auto lowest = std::ranges::find(map.values, values.low); lowest != map.values.end()) {
    cell(lowest - map.values.begin(),
         fmt::format(R"(fill="none" stroke="{}" stroke-width="2.5")", palette[1]));
  }
  const auto x_step = static_cast<std::size_t>(std::ceil(label_width / width));
  const auto y_step = static_cast<std::size_t>(std::ceil(line_height / height));
  for (std::size_t x = 0; x < map.xs.size(); x += x_step) {
    canvas.text(x_of(x) + width / 2, down.high + 13, typeset(map.xs[x], 3), "middle");
  }
  for (std::size_t y = 0; y < map.ys.size(); y += y_step) {
    canvas.text(across.low - 6, y_of(y) - height / 2, typeset(map.ys[y], 3), "end");
  }
  canvas.text((across.low + across.high) / 2, down.high + 36, map.x_title, "middle");
  canvas.text(10, (down.low + down.high) / 2, map.y_title, "middle", ink, -90);
  return canvas.svg();
}

}  // namespace

std::string draw(const HeatMap& map) { return draw(map, wide) + draw(map, narrow); }

std::string svg_document(std::string_view drawings) {
  constexpr std::string_view opening = "<svg ";
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="Helvetica, Arial, sans-serif" )"
      R"(style="background: #fff" {})",
      drawings.substr(opening.size(), drawings.find(opening, 1) - opening.size()));
}

std::string draw(const LinePlot& plot) { return draw(plot, wide) + draw(plot, narrow); }

std::string draw(const IntervalPlot& plot) { return draw(plot, wide) + draw(plot, narrow); }

}  // namespace eiv::report
