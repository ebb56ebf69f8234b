#pragma once

#include "hgcn/data/study.hpp"
#include "hgcn/io/safetensors.hpp"

namespace hgcn {

/// The whole study, as the metadata entry `study` and arrays named `study/...`.
Archive to_archive(const Study& study);

/// Throws `InputError` if a part is missing or does not fit the others.
Study study_from_archive(const Archive& archive);

/// A checksum of the study's whole content.
std::string fingerprint(const Study& study);

}  // namespace hgcn
