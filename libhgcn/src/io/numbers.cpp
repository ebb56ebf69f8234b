#include "io/numbers.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {

NumberReader::NumberReader(const Setting& decimal, char separator) : commas_(separator == ';') {
  if (decimal.given()) {
    const std::string mark = decimal.text();
    commas_ = mark == "," || mark == "comma";
    if (!commas_ && mark != "." && mark != "point") {
      decimal.fail("expected comma or point");
    }
    mark_ = commas_ ? ',' : '.';
  }
}

std::optional<double> NumberReader::parse(std::string_view cell) {
  const std::size_t at = commas_ ? cell.find_first_of(".,") : std::string_view::npos;
  if (at == std::string_view::npos) {
    return parse_number(cell);
  }
  std::string pointed(cell);
  pointed[at] = '.';
  const auto value = parse_number(pointed);
  // A semicolon file may use either mark, but with both, one of them groups thousands.
  if (value && std::exchange(mark_, cell[at]) == (cell[at] == '.' ? ',' : '.')) {
    throw InputError(
        fmt::format("'{}' has another decimal mark than the other numbers; write them all alike, "
                    "without marks between thousands",
                    printable(cell)));
  }
  return value;
}

std::optional<double> NumberReader::read(std::string_view trimmed_cell) {
  constexpr std::string_view kMinusSign = "\u2212";
  const auto value = trimmed_cell.starts_with(kMinusSign)
                         ? parse(fmt::format("-{}", trimmed_cell.substr(kMinusSign.size())))
                         : parse(trimmed_cell);
  if (value && std::isfinite(*value)) {
    return value;
  }
  if (is_missing(trimmed_cell)) {
    return std::nullopt;
  }
  throw InputError(fmt::format(
      "expected a finite number, got '{}'; {}", printable(trimmed_cell),
      trimmed_cell.find(',') == std::string_view::npos
          ? "write NA for a missing value, or choose others with `columns:`"
      : commas_ ? "remove any marks between thousands"
                : "remove any marks between thousands; for decimal commas, set `decimal: comma`"));
}

}  // namespace hgcn
