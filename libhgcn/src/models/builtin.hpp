#pragma once

#include <memory>

#include "hgcn/models/model.hpp"

namespace hgcn {

std::unique_ptr<Model> make_degree();
std::unique_ptr<Model> make_fusion();
std::unique_ptr<Model> make_hgcnmda();
std::unique_ptr<Model> make_gclmi();
std::unique_ptr<Model> make_row_cf();
std::unique_ptr<Model> make_column_cf();
std::unique_ptr<Model> make_katz();
std::unique_ptr<Model> make_svd();
std::unique_ptr<Model> make_latent_factor();
std::unique_ptr<Model> make_eplmi();
std::unique_ptr<Model> make_gklomli();
std::unique_ptr<Model> make_imcmda();
std::unique_ptr<Model> make_glnmda();
std::unique_ptr<Model> make_spm();

}  // namespace hgcn
