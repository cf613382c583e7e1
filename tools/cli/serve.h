// `vusim --serve`: runs the commands that the library and the Python package send, one at a time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/cli/command.h"

namespace vusim {

// Runs a command line, of one of the commands that it is given.
using Dispatch =
    std::function<Expected<Outcome>(const std::vector<Command>&, const std::vector<std::string>&)>;

// Until the caller has gone.
ExitStatus serve(const Dispatch& dispatch);

}  // namespace vusim
