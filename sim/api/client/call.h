// Runs one command of `vusim` in a server, on the caller's arrays and with its references.
#pragma once

#include <string>
#include <vector>

#include "sim/api/client/server.h"
#include "sim/api/client/wire.h"

namespace vusim::client {

// `words` are the command's positional arguments. Besides the commands of the command line there
// are `kernels`, which compiles a source and lists its functions, and `options`.
Reply call(const Surroundings& surroundings, const std::string& command,
           const std::vector<std::string>& words, const api::Request& request);

}  // namespace vusim::client
