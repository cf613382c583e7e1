// Counts what the scalar unit would run of a kernel's C++, the same on every run. The compiler puts
// a call at the start of each basic block; one that the debug information places in the user's own
// files is a step. Each block of a launch has a thread, and so a count, of its own.
#pragma once

#include "isa/table/op.h"

namespace vusim::abi::meter {

void note_queue_call();
void note_set_up();
// What this block has run since it last took it.
ScalarWork& pending_work();
// When a library has been loaded, other code may lie at the addresses that are known.
void forget_addresses();

}  // namespace vusim::abi::meter
