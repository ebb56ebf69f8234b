#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hgcn {

/// Without the white space around it, non-breaking and zero-width spaces included.
std::string_view trim(std::string_view text);

/// Whether `text` is valid UTF-8 without NUL bytes.
bool is_text(std::string_view text);

/// `text` fit for a one-line message: shortened, with `\xNN` for control and stray bytes.
std::string printable(std::string_view text);

/// Whether a trimmed cell of a numeric column stands for no value, as "", "NA" and "nan" do.
bool is_missing(std::string_view cell);

/// A date such as 2015-03-27 or 2015/03/27, with any time after it, as the number 20150327.
std::optional<double> parse_date(std::string_view text);

/// A spreadsheet runs a cell that starts with = + - or @. Such text is written after an
/// apostrophe, which `unguarded` takes off again.
bool needs_guard(std::string_view text);
std::string_view unguarded(std::string_view cell);

}  // namespace hgcn
