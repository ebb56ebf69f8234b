#include "hgcn/data/text_codes.hpp"

namespace hgcn {

TextCodes::TextCodes(std::size_t expected) {
  make_slots(expected);
}

void TextCodes::make_slots(std::size_t texts) {
  slots_.assign(std::bit_ceil(kSlotsPerText * (texts + 1)), kAbsent);
  shift_ = std::countl_zero(slots_.size() - 1);
  for (Index code = 0; code < size(); ++code) {
    slots_[place_of((*this)[code], digests_[code])] = code;
  }
}

Index TextCodes::add(std::string_view text) {
  const std::uint64_t bits = digest(text);
  Index& slot = slots_[place_of(text, bits)];
  if (slot != kAbsent) {
    return slot;
  }
  slot = size();
  digests_.push_back(bits);
  bytes_ += text;
  ends_.push_back(bytes_.size());
  if (kSlotsPerText * size() > slots_.size()) {
    make_slots(size());
  }
  return size() - 1;
}

}  // namespace hgcn
