// Standard output and standard error, as a command sees them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"
#include "sim/report/text.h"
#include "sim/sweep/process_pool.h"

namespace vusim {

// Colour only on a terminal, and not if NO_COLOR is set.
Style output_style();
Style error_style();

// Gives an error if the text could not all be written.
[[nodiscard]] std::optional<Diagnostic> print_output(std::string_view text);
void print_error(std::string_view text);
void print_diagnostics(const Diagnostics& diagnostics);

// A bar on standard error. It shows only on a terminal, once the work has taken a moment, and is
// wiped when the last copy of the function goes.
Progress progress_bar(std::string label);

}  // namespace vusim
