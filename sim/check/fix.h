// Adds the missing barriers and flags to a program's text.
//
// Each goes just before the later access of its hazard, a flag as a SetFlag with its WaitFlag. That
// is sound in any loop, macro or branch, though a pair placed by hand may overlap the pipes better.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

struct AddedLine {
  int line = 0;  // in the new text
  std::string instruction;
};

struct FixedProgram {
  std::string text;  // the old lines are kept as they were, with their comments and line ends
  std::vector<AddedLine> added;
  // The findings that no insertion into this text mends. Those of `missing-barrier` and
  // `missing-flag` have a note that says why.
  Diagnostics remaining;
};

// One round. `findings` are those of `text`, which they call `file`; the text is UTF-8. Where one
// insertion may mend several findings, the others wait for the next round and are not `remaining`.
FixedProgram add_missing_sync(std::string_view text, const std::string& file,
                              const Diagnostics& findings);

// Gives the findings of a text, without the waived ones, over all the shapes of interest.
using CheckText = std::function<Diagnostics(std::string_view text)>;

// Checks and adds, round after round, until nothing is left to add. `remaining` is then all that
// the last check found.
FixedProgram fix_program(std::string_view text, const std::string& file, const CheckText& check);

}  // namespace vusim
