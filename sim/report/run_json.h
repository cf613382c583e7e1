// A run, and the parts of one, as JSON. docs/json.md describes the fields.
#pragma once

#include <cstdint>

#include "sim/report/json.h"
#include "sim/run/result.h"

namespace vusim {

enum class WithLines : std::uint8_t { No, Yes };

Json run_json(const Result& result, WithLines lines = WithLines::Yes);
Json params_json(const Params& params);
Json diagnostics_json(const Diagnostics& diagnostics);
// The document of a command that could not do its work.
Json failure_json(const Diagnostics& diagnostics);

}  // namespace vusim
