// The files that a command line says to write.
#pragma once

#include "tools/options/arguments.h"

namespace vusim {

// Refuses outputs that would replace each other, and claims the rest against what the command goes
// on to read (isa/io/claims.h).
[[nodiscard]] std::optional<Diagnostic> claim_outputs(const Usage& usage,
                                                      const Arguments& arguments);

}  // namespace vusim
