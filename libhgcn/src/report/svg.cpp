#include "report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "hgcn/io/table_writer.hpp"

namespace hgcn::svg {
namespace {

// All lengths are in SVG units; the chart scales to wherever it is shown.
constexpr double kWidth = 420;
constexpr double kMargin = 14;
constexpr double kPlotTop = 42;
constexpr double kPlotHeight = 250;
constexpr double kPlotLeft = 60;
constexpr double kPlotRight = kWidth - 22;
constexpr double kRowsLeft = 22;
constexpr double kAxisHeight = 50;
constexpr double kLineHeight = 18;
constexpr double kCharacterWidth = 6.7;
constexpr double kKeyWidth = 26;
constexpr double kRowHeight = 40;
constexpr double kViolinHeight = 36;
constexpr int kViolinSteps = 120;
constexpr int kWantedTicks = 5;
constexpr const char* kInk = "#1f2933";
constexpr const char* kFaintInk = "#52606d";
constexpr const char* kGridColour = "#e4e7eb";
/// Okabe and Ito's palette, without its yellow.
constexpr std::array kPalette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000"};

double text_width(std::string_view text) {
  return characters(text) * kCharacterWidth;
}

std::string shortened(std::string text, double width) {
  if (text_width(text) <= width) {
    return text;
  }
  const auto room = static_cast<std::size_t>(width / kCharacterWidth);
  std::size_t end = 0;
  while (characters(std::string_view(text).substr(0, end + 1)) < room) {
    ++end;
  }
  return text.substr(0, end) + "…";
}

/// Maps an axis's values to positions, and chooses round ticks.
class Scale {
 public:
  Scale(const Axis& axis, const std::vector<double>& values, double from, double to)
      : low_(axis.low), high_(axis.high), from_(from), to_(to) {
    if (!axis.categories.empty()) {
      low_ = -0.5;
      high_ = axis.categories.size() - 0.5;
      for (const std::string& name : axis.categories) {
        ticks_.emplace_back(ticks_.size(), name);
      }
      return;
    }
    if (low_ == high_) {
      fit(values);
    }
    const double step = round_step((high_ - low_) / kWantedTicks);
    const auto first = std::llround(std::floor(low_ / step + 1e-9));
    const auto last = std::llround(std::ceil(high_ / step - 1e-9));
    low_ = first * step;
    high_ = last * step;
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step))));
    for (auto i = first; i <= last; ++i) {
      const bool plain = decimals <= 5 && step < 1e6;
      ticks_.emplace_back(i * step, plain ? fmt::format("{:.{}f}", i * step, decimals)
                                          : fmt::format("{:.4g}", i * step));
    }
  }

  double operator()(double value) const {
    return from_ + (value - low_) / (high_ - low_) * (to_ - from_);
  }
  const std::vector<std::pair<double, std::string>>& ticks() const { return ticks_; }

 private:
  static double round_step(double least) {
    const double unit = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
      if (multiple * unit >= least * (1 - 1e-9)) {
        return multiple * unit;
      }
    }
    return 10 * unit;
  }

  void fit(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (!values.empty()) {
      low_ = std::ranges::min(values);
      high_ = std::ranges::max(values);
    }
    if (high_ - low_ <= 1e-6 * std::abs(high_)) {
      const double room = high_ == 0 ? 1 : 0.1 * std::abs(high_);
      low_ -= room;
      high_ += room;
    }
  }

  double low_;
  double high_;
  double from_;
  double to_;
  std::vector<std::pair<double, std::string>> ticks_;
};

class Canvas {
 public:
  void text(double x, double y, std::string_view words, std::string_view anchor = "start",
            std::string_view colour = kInk, std::string_view extra = "") {
    body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}"{}>{}</text>)", x,
                         y, anchor, colour, extra, escape(words));
  }
  void stroke(const std::string& path, const Style& style, double width) {
    body_ += fmt::format(
        R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{}/>)",
        path, style.colour, width, style.dashed ? R"( stroke-dasharray="5 3")" : "");
  }
  void segment(double x1, double y1, double x2, double y2, const Style& style, double width = 1) {
    stroke(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x1, y1, x2, y2), style, width);
  }
  void shade(const std::string& path, const Style& style) {
    body_ += fmt::format(R"(<path d="{}Z" fill="{}" fill-opacity="0.35"/>)", path, style.colour);
  }
  void dot(double x, double y, double radius, const Style& style, double opacity = 1) {
    body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" opacity="{}"/>)", x, y,
                         radius, style.colour, opacity);
  }

  /// Vertical grid lines down to `bottom`, with the ticks and the label below.
  void x_axis(const Scale& scale, const std::string& label, double centre, double bottom) {
    for (const auto& [value, name] : scale.ticks()) {
      segment(scale(value), kPlotTop, scale(value), bottom, {kGridColour});
      text(scale(value), bottom + kLineHeight, name, "middle", kFaintInk);
    }
    text(centre, bottom + 2 * kLineHeight + 2, shortened(label, kPlotRight - kPlotLeft), "middle");
  }

  std::string finish(const std::string& title, double height) {
    text(kMargin, kMargin + 10, shortened(title, 0.92 * (kWidth - 2 * kMargin)), "start", kInk,
         R"( font-size="13" font-weight="bold")");
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1:.0f}" width="{0}" )"
        R"(height="{1:.0f}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">)"
        R"(<title>{2}</title><rect width="{0}" height="{1:.0f}" fill="#fff"/>{3}</svg>)"
        "\n",
        kWidth, height, escape(title), body_);
  }

 private:
  std::string body_;
};

void extend(std::string& path, double x, double y) {
  path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
}

void draw_line(Canvas& canvas, const Line& line, const Scale& x, const Scale& y, bool with_dots) {
  std::string path;
  for (std::size_t i = 0; i < line.y.size(); ++i) {
    if (std::isfinite(line.y[i])) {
      extend(path, x(line.x[i]), y(line.y[i]));
      if (with_dots) {
        canvas.dot(x(line.x[i]), y(line.y[i]), 2.6, line.style);
      }
    }
  }
  canvas.stroke(path, line.style, 1.8);
}

/// Returns the height that the chart needs.
double draw_legend(Canvas& canvas, const std::vector<Line>& lines, double y) {
  double x = kMargin;
  for (const Line& line : lines) {
    const std::string label = shortened(line.label, kWidth - 2 * kMargin - kKeyWidth);
    if (x + kKeyWidth + text_width(label) > kWidth - kMargin) {
      x = kMargin;
      y += kLineHeight;
    }
    canvas.segment(x, y - 4, x + kKeyWidth - 5, y - 4, line.style, 2.4);
    canvas.text(x + kKeyWidth, y, label);
    x += kKeyWidth + text_width(label) + 8;
  }
  return y + kMargin;
}

/// A Gaussian kernel estimate, cut at the sample's ends and scaled to the row's height.
void draw_violin(Canvas& canvas, const Row& row, const Scale& scale, double y) {
  const auto [lowest, highest] = std::ranges::minmax(row.sample);
  const double from = scale(lowest) - 1;
  const double length = scale(highest) + 1 - from;
  const double bandwidth = length / 22;
  std::array<double, kViolinSteps + 1> density{};
  for (int step = 0; step <= kViolinSteps; ++step) {
    for (const double value : row.sample) {
      const double distance = (from + length * step / kViolinSteps - scale(value)) / bandwidth;
      density[step] += std::exp(-distance * distance / 2);
    }
  }
  const double unit = kViolinHeight / 2 / std::ranges::max(density);
  std::string path;
  for (int step = 0; step <= kViolinSteps; ++step) {
    extend(path, from + length * step / kViolinSteps, y - unit * density[step]);
  }
  for (int step = kViolinSteps; step >= 0; --step) {
    extend(path, from + length * step / kViolinSteps, y + unit * density[step]);
  }
  canvas.shade(path, row.style);
}

double row_height(const Row& row) {
  return row.sample.empty() ? kRowHeight : kLineHeight + kViolinHeight + 8;
}

void draw_row(Canvas& canvas, const Row& row, const Scale& scale, double top) {
  canvas.segment(kRowsLeft, top, kPlotRight, top, {kGridColour});
  const double baseline = top + kLineHeight - 3;
  canvas.text(kRowsLeft + 4, baseline,
              shortened(row.label, kPlotRight - kRowsLeft - text_width(row.value) - kMargin));
  canvas.text(kPlotRight - 4, baseline, row.value, "end", kFaintInk);
  const double y = top + kLineHeight + (row_height(row) - kLineHeight) / 2;
  if (!row.sample.empty()) {
    draw_violin(canvas, row, scale, y);
  }
  for (const double point : row.points) {
    if (std::isfinite(point)) {
      canvas.dot(scale(point), y, 3, row.style, 0.3);
    }
  }
  if (!row.bar.empty()) {
    canvas.segment(scale(row.bar.front()), y, scale(row.bar.back()), y, {row.style.colour}, 2.4);
  }
  canvas.dot(scale(row.centre), y, 4.5, row.style);
}

}  // namespace

std::string escape(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  std::string escaped;
  for (const char letter : text) {
    if (kSpecial.find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      // XML has no way to write most control characters.
      const bool control = static_cast<unsigned char>(letter) < ' ' && letter != '\n';
      escaped += control ? ' ' : letter;
    }
  }
  return escaped;
}

Style series_style(std::size_t n) {
  return {kPalette[n % kPalette.size()], n / kPalette.size() % 2 == 1};
}

Style reference_style() {
  return {"#7b8794", true};
}

std::string line_chart(const std::string& title, const Axis& x, const Axis& y,
                       const std::vector<Line>& lines) {
  std::vector<double> all_x;
  std::vector<double> all_y;
  for (const Line& line : lines) {
    all_x.insert(all_x.end(), line.x.begin(), line.x.end());
    all_y.insert(all_y.end(), line.y.begin(), line.y.end());
  }
  constexpr double kBottom = kPlotTop + kPlotHeight;
  const Scale x_scale(x, all_x, kPlotLeft, kPlotRight);
  const Scale y_scale(y, all_y, kBottom, kPlotTop);
  Canvas canvas;
  canvas.x_axis(x_scale, x.label, (kPlotLeft + kPlotRight) / 2, kBottom);
  for (const auto& [value, name] : y_scale.ticks()) {
    canvas.segment(kPlotLeft, y_scale(value), kPlotRight, y_scale(value), {kGridColour});
    canvas.text(kPlotLeft - 6, y_scale(value) + 4, name, "end", kFaintInk);
  }
  canvas.text(-(kPlotTop + kBottom) / 2, kMargin + 6, shortened(y.label, kPlotHeight), "middle",
              kInk, R"svg( transform="rotate(-90)")svg");
  // The first line is the one that matters most, so it lies on top.
  for (const auto& line : std::views::reverse(lines)) {
    draw_line(canvas, line, x_scale, y_scale, !x.categories.empty());
  }
  return canvas.finish(title, draw_legend(canvas, lines, kBottom + kAxisHeight + kMargin));
}

std::string row_chart(const std::string& title, const Axis& x, const std::vector<Row>& rows,
                      std::optional<double> mark) {
  std::vector<double> values = {mark.value_or(NAN)};
  double bottom = kPlotTop;
  for (const Row& row : rows) {
    values.push_back(row.centre);
    for (const std::vector<double>* more : {&row.points, &row.bar, &row.sample}) {
      values.insert(values.end(), more->begin(), more->end());
    }
    bottom += row_height(row);
  }
  const Scale scale(x, values, kRowsLeft, kPlotRight);
  Canvas canvas;
  canvas.x_axis(scale, x.label, kWidth / 2, bottom);
  if (mark) {
    canvas.segment(scale(*mark), kPlotTop, scale(*mark), bottom, reference_style());
  }
  double top = kPlotTop;
  for (const Row& row : rows) {
    draw_row(canvas, row, scale, top);
    top += row_height(row);
  }
  return canvas.finish(title, bottom + kAxisHeight);
}

}  // namespace hgcn::svg
