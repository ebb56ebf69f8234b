#pragma once

#include <memory>

#include "hgcn/models/model.hpp"

namespace hgcn {

std::unique_ptr<Model> make_degree();
std::unique_ptr<Model> make_hgcnmda();
std::unique_ptr<Model> make_gclmi();

}  // namespace hgcn
