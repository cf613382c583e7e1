// Assembling and simulating a test's program text.
#pragma once

#include <string>
#include <vector>

#include "sim/run/simulate.h"

namespace vusim {

inline Assembly assemble_parsed(const Expected<Source>& source, const Params& params) {
  return source ? assemble(*source, params) : Assembly{{}, source.errors()};
}

inline Assembly assemble_text(std::string_view text, const Params& params = {}) {
  return assemble_parsed(parse_text("test.vasm", text), params);
}

// `path` is relative to `programs/`.
inline Assembly assemble_shipped(const std::string& path, const Params& params = {}) {
  return assemble_parsed(parse_file(VUSIM_SOURCE_DIR "/programs/" + path), params);
}

inline Result run_text(std::string_view text, const SimOptions& options = {}) {
  return simulate(assemble_text(text), options);
}

// Rewrites core 0's operations through `edit(index, Op&)`, to make what no assembly text gives.
template <class Edit>
void edit_ops(Trace& trace, Edit edit) {
  OpList edited;
  for (Op op : trace.cores[0]) {
    edit(edited.size(), op);
    edited.push_back(op);
  }
  trace.cores[0] = std::move(edited);
}

// Each diagnostic as "code@line", which is what most tests compare.
inline std::vector<std::string> codes_at_lines(const Diagnostics& diagnostics) {
  std::vector<std::string> found;
  for (const Diagnostic& diagnostic : diagnostics) {
    found.push_back(std::string(info(diagnostic.code).name) + "@" +
                    std::to_string(diagnostic.place.line));
  }
  return found;
}

}  // namespace vusim
