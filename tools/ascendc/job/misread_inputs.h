// GM_ADDR has no type, so nothing but a kernel's accesses tells what it takes its data for.
#pragma once

#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim::abi {

// A finding for each of the `given` buffers whose bytes the kernels only read as another type.
// With `Role::Dst`, for each that they write so. Those whose data a declaration has `generated` get
// only warnings, since no user's data is at stake.
Diagnostics find_misread_inputs(const Trace& trace, const std::vector<BufferId>& given,
                                Role role = Role::Src0,
                                const std::vector<BufferId>& generated = {});

}  // namespace vusim::abi
