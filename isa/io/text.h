// Bytes as text. No character is ever replaced.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// Text as people save it (UTF-8 or UTF-16, any line ends, no-break spaces) becomes UTF-8 with `\n`
// and plain spaces. Bytes of another encoding stay as they are, since in a comment or a title they
// do no harm: a reader asks `is_utf8` of what it uses. `name` is for diagnostics.
Expected<std::string> decode_text(const std::string& name, std::string_view bytes);

// The first two bytes tell.
bool is_utf16(std::string_view bytes);
bool is_utf8(std::string_view text);
// For text that fails `is_utf8`.
Diagnostic encoding_error(Place place);

}  // namespace vusim
