// `vusim`'s side of the process that runs kernels for it.
#pragma once

#include "tools/ascendc/job/messages.h"

namespace vusim::abi {

// Each process has a worker of its own, which starts on the first request and after a crash. If it
// cannot start or dies, that is among the reply's findings, at `place`.
WorkReply ask_worker(const WorkRequest& request, const Place& place);

}  // namespace vusim::abi
