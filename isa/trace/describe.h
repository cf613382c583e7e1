// Phrases that diagnostics share.
#pragma once

#include <string>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim {

// "MTE2_V, 0"
std::string describe(Flag flag);
// "counter mode, 200 elements", "the first 24 lanes", "lanes 0x80000000000a00ff"
std::string describe_mask(const Op& op);
// "core 3, i = 2 (line 10)": the core if there are several, and the loops and macro calls around
// an operation, outermost first. Empty if there is nothing to say.
std::string describe_context(const Trace& trace, CoreIndex core, FrameId frame);
// The note that a finding first arose there.
std::string first_seen(const std::string& context);
// "bytes 0..255 of tmp", or "ub bytes 1024..1279" outside any buffer. `buffer` may be `Raw`.
std::string describe_bytes(const Trace& trace, Space space, BufferId buffer, ByteRange bytes);

// "dst", "src0", "offsets"
std::string_view name_of(Opcode opcode, Role role);

// A diagnostic at the operation's line, with notes on its context and on the mask in force.
Diagnostic diagnose(Code code, const Trace& trace, const IssuedOp& issued, std::string message,
                    std::string fix);

}  // namespace vusim
