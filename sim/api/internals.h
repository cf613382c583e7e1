// What the library's installed classes share behind their headers.
#pragma once

#include "sim/run/options.h"
#include "sim/run/result.h"
#include "vusim/vusim.h"

namespace vusim::api {

struct Internals {
  // `base` supplies inputs, which go before those of `options`, and the buffers to keep.
  static Result simulate(const Program& program, const Options& options, SimOptions base = {});
  static Run to_run(const Result& result);
};

}  // namespace vusim::api
