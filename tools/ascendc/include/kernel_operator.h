// Ascend C for vector kernels, on the simulator. The names and signatures are the vendor's; the
// code is vusim's own. docs/ascend-c.md lists what is here.
#pragma once

#include "vusim_ascendc/compare_register.h"
#include "vusim_ascendc/control.h"
#include "vusim_ascendc/cross_core.h"
#include "vusim_ascendc/data_copy.h"
#include "vusim_ascendc/elementwise.h"
#include "vusim_ascendc/fills.h"
#include "vusim_ascendc/image_transpose.h"
#include "vusim_ascendc/language.h"
#include "vusim_ascendc/pipe.h"
#include "vusim_ascendc/rearranging.h"
#include "vusim_ascendc/reduce.h"
#include "vusim_ascendc/scalar.h"
#include "vusim_ascendc/selection.h"
#include "vusim_ascendc/slices.h"
#include "vusim_ascendc/sorting.h"
#include "vusim_ascendc/system.h"
#include "vusim_ascendc/tensor_list.h"
#include "vusim_ascendc/tiling.h"
#include "vusim_ascendc/unsupported.h"

// The library, which is written on the basic interface above: the vendor's, or ours.
#ifdef VUSIM_VENDOR_LIBRARY
#include "vusim_ascendc/vendor_library.h"
#else
#include "vusim_ascendc/library.h"
#include "vusim_ascendc/maths.h"
#include "vusim_ascendc/norms.h"
#include "vusim_ascendc/softmax.h"
#endif
