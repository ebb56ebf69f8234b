#pragma once

#include <memory>

namespace hgcn {

class Model;

std::unique_ptr<Model> make_degree();
std::unique_ptr<Model> make_hgcnmda();
std::unique_ptr<Model> make_gclmi();

}  // namespace hgcn
