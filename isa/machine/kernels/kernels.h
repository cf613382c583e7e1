// The kernels that rows of instructions.def name. Repeats run in order, and each reads all its
// sources before it writes.
#pragma once

#include "isa/machine/kernels/arithmetic.h"
#include "isa/machine/kernels/step.h"

namespace vusim {

// Of what S runs itself, or what computes nothing.
inline constexpr Kernel kNoLanes = nullptr;

void run_sum(Step& step);
void run_max(Step& step);
void run_min(Step& step);
void run_cast(Step& step);
void run_compare(Step& step);
void run_select(Step& step);
void run_gather(Step& step);
void run_block_gather(Step& step);
void run_compact(Step& step);
void run_sort(Step& step);
void run_merge(Step& step);
void run_duplicate(Step& step);
void run_broadcast(Step& step);
void run_transpose(Step& step);
void run_list_transpose(Step& step);
void run_copy(Step& step);
void run_transfer(Step& step);

}  // namespace vusim
