#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A small writer of stand-alone SVG charts. Every text that goes in is escaped.
namespace hgcn::svg {

/// Text that is safe inside HTML or XML, and inside their quoted attributes.
std::string escape(std::string_view text);

struct Style {
  std::string colour;
  bool dashed = false;
};

/// The n-th of a series of styles that stay distinct in colour blindness.
Style series_style(std::size_t n);
/// Grey and dashed, for what the others are compared with.
Style reference_style();

struct Axis {
  std::string label;
  /// If `low` equals `high`, the axis fits the data.
  double low = 0;
  double high = 0;
  /// If given, the names of the positions 0, 1, 2 and so on.
  std::vector<std::string> categories;
};

struct Line {
  std::string label;
  Style style;
  std::vector<double> x;
  /// NaN leaves a point out.
  std::vector<double> y;
};

/// Lines above a legend.
std::string line_chart(const std::string& title, const Axis& x, const Axis& y,
                       const std::vector<Line>& lines);

/// One labelled row of a chart with a single, horizontal axis.
struct Row {
  std::string label;
  /// Shown at the right end of the label's line.
  std::string value;
  Style style;
  /// A large dot.
  double centre = 0;
  /// Small dots.
  std::vector<double> points;
  /// Empty, or the two ends of a bar.
  std::vector<double> bar;
  /// A sample whose density is drawn as a violin.
  std::vector<double> sample;
};

/// `mark` puts a vertical line across all rows.
std::string row_chart(const std::string& title, const Axis& x, const std::vector<Row>& rows,
                      std::optional<double> mark = std::nullopt);

}  // namespace hgcn::svg
