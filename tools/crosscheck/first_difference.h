// Steps the simulator beside the replay's log of writes, to find where the two first part.
#pragma once

#include "tools/crosscheck/replay_script.h"
#include "tools/crosscheck/verdict.h"

namespace vusim::crosscheck {

// Maths libraries differ in a double's last bit, which can move Exp, Ln and Rsqrt by this much.
inline constexpr std::int64_t kTranscendentalUlps = 1;

// Such a difference is no mismatch: the simulator takes the replay's bits and goes on.
Verdict find_first_difference(Connection& cuda, Result& result, const ReplayScript& script);

}  // namespace vusim::crosscheck
