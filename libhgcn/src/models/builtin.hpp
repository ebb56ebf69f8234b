#pragma once

#include <memory>

namespace hgcn {

class Model;

std::unique_ptr<Model> make_degree();

}  // namespace hgcn
