#pragma once

#include <cstdint>

/// Limits on input files, well above real use. Past one, reading stops with an `InputError`.
namespace hgcn::limits {

/// One line, quoted record, row of a sheet or FASTA entry.
inline constexpr std::int64_t kRecordBytes = std::int64_t{64} << 20U;
inline constexpr std::int64_t kColumns = 1'000'000;
/// Distinct identifiers in one column of one file.
inline constexpr std::int64_t kIdentifiers = 50'000'000;
/// Pairs kept from one file.
inline constexpr std::int64_t kPairs = 2'000'000'000;
/// A compressed file may unpack to `kUnpackedBytes`, or to `kUnpackedRatio` times its size.
inline constexpr std::int64_t kUnpackedBytes = std::int64_t{512} << 20U;
inline constexpr std::int64_t kUnpackedRatio = 200;

}  // namespace hgcn::limits
