// What a host program asks before a launch: the chip's size, and the scratch that library calls
// need.
#pragma once

#include "kernel_operator.h"
#include "securec.h"
#include "vusim_ascendc/host_types.h"

#ifdef VUSIM_VENDOR_LIBRARY
#include "include/adv_api/tiling_api.h"
#else
#include "vusim_ascendc/library_sizes.h"
#endif
