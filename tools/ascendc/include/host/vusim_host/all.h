// The whole host interface. Each of the vendor's host headers is another name for this one.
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
#include "vusim_ascendc/tiling_data_def.h"
#include "vusim_host/helpers.h"
#include "vusim_host/logging.h"
#include "vusim_host/template_key.h"

using std::string;
using std::vector;

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

namespace AscendC {}
