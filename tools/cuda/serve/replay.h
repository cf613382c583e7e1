// Executes a replay request in one launch, and collects what it asks for.
#pragma once

#include "tools/cuda/backend.h"
#include "tools/cuda/serve/replay_request.h"

namespace vusim::reference {

Results answer_replay(Backend& backend, ReplayRequest request);

}  // namespace vusim::reference
