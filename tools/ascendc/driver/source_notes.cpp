#include "tools/ascendc/driver/source_notes.h"

#include <fmt/core.h>

#include "isa/io/files.h"
#include "tools/ascendc/driver/tokens.h"

namespace vusim::cc {

std::string source_notes(const std::vector<std::string>& files) {
  std::string code = "namespace vusim::abi { bool note_source(const char*, const char*); }\n";
  int count = 0;
  for (const std::string& path : files) {
    const Expected<std::string> text = read_text_file(path);
    if (!text) continue;
    code += fmt::format(
        "[[maybe_unused]] static const bool vusim_noted_{} = ::vusim::abi::note_source({}, {});\n",
        ++count, literal(path), literal(*text));
  }
  return code;
}

}  // namespace vusim::cc
