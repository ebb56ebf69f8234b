#pragma once

#include <string>

namespace hgcn {

/// The option reference in Markdown, made from the declarations: for one model, `run` or
/// `evaluation`, or for everything if `topic` is empty. Throws `InputError` for any other topic.
std::string option_reference(const std::string& topic = "");

}  // namespace hgcn
