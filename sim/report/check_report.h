// The reports of `vusim check`. Its diagnostics are printed apart, after the text.
#pragma once

#include <string>

#include "sim/check/fix.h"
#include "sim/report/json.h"
#include "sim/report/text.h"
#include "sim/sweep/sweep_check.h"

namespace vusim {

std::string check_text(const SweepCheck& check, const Style& style = {});
Json check_json(const SweepCheck& check);

// What `--fix` added to the file at `path`; `check` is of that file.
std::string fix_text(const std::string& path, const FixedProgram& fixed, const SweepCheck& check,
                     const Style& style = {});
Json fix_json(const std::string& path, const FixedProgram& fixed);

}  // namespace vusim
