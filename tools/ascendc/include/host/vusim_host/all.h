// The host interface that every operator sees. Most of the vendor's host headers are other names
// for this one.
#pragma once

// Operators take these for granted, because the vendor's headers bring them.
#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "securec.h"
#include "vusim_ascendc/library_shape.h"
#include "vusim_host/graph_engine.h"
#include "vusim_host/helpers.h"
#include "vusim_host/logging.h"
#include "vusim_host/template_key.h"

// After SetDataPtr, a tiling struct keeps a copy of itself there.
#define VUSIM_TILING_BINDING                                                 \
  void SetDataPtr(void* copy) {                                              \
    ::vusim::host::bound_tiling() = {this, copy};                            \
    vusim_publish();                                                         \
  }                                                                          \
  void vusim_publish() const {                                               \
    const ::vusim::host::BoundTiling& bound = ::vusim::host::bound_tiling(); \
    if (bound.owner == this) std::memcpy(bound.copy, this, sizeof(*this));   \
  }
#include "vusim_ascendc/tiling_data_def.h"

#ifdef VUSIM_VENDOR_LIBRARY
#include "vusim_ascendc/vendor_log.h"
#endif

using std::map;
using std::string;
using std::vector;

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

namespace AscendC {}
