#include "hgcn/data/text_codes.hpp"

#include <utility>

namespace hgcn {

Index TextCodes::add(std::string_view text) {
  const std::uint64_t bits = digest(text);
  Slot& slot = slots_[place_of(text, bits)];
  if (slot.code != kAbsent) {
    return slot.code;
  }
  slot = {bits, static_cast<std::uint32_t>(text.size()), size()};
  bytes_ += text;
  ends_.push_back(bytes_.size());
  if (2 * static_cast<std::size_t>(size()) > last_slot_) {
    last_slot_ = 2 * last_slot_ + 1;
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(last_slot_ + 1))) {
      if (old.code != kAbsent) {
        slots_[place_of((*this)[old.code], old.digest)] = old;
      }
    }
  }
  return size() - 1;
}

}  // namespace hgcn
