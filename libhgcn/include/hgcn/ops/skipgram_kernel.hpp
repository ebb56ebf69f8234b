#pragma once

#include <span>

namespace hgcn {

/// The kernels below take rows whose width is a multiple of this many floats.
constexpr int kSkipgramWidthStep = 16;
/// The most input rows in one window.
constexpr int kSkipgramMaxInputs = 200;

/// One ascent step on the sum over `inputs` x of log s(x . y) + sum over n of log s(-x . n), where
/// y is `outputs[0]`, the n are the other outputs, and s is the logistic function (Mikolov et al.
/// 2013, equation 4). An n that is the same row as y is skipped. Because the window shares its
/// negatives, the step is three small matrix products (Ji et al. 2016).
void skipgram_step(std::span<float* const> inputs, std::span<float* const> outputs, int width,
                   float rate);

/// Adds to `row` the summed differences from it of `count` consecutive copies, times `share`.
void merge_copies(float* row, const float* copies, int count, int width, float share);

}  // namespace hgcn
