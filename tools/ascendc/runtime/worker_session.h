// The process in which `vusim` has kernels run, so that no crash of theirs is one of its own.
#pragma once

namespace vusim::abi {

// Answers the requests on kWorkerSocket until that closes. Gives the exit status.
int serve_as_worker();

}  // namespace vusim::abi
