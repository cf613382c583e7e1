// The files in text/, which hold what `explain` says in words. Each is a list of notes:
//
//   == missing-barrier        starts a note; several names may share one
//   Its text.
//   -- fix                    starts a named part of it
//   More text.
//
// What stands before the first note is a comment.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "isa/table/instruction_table.h"

namespace vusim::explain {

struct Note {
  std::string text;
  std::map<std::string, std::string, std::less<>> parts;

  // Empty if there is none.
  [[nodiscard]] std::string part(std::string_view name) const;
};

// Of all the file's notes, in order.
std::vector<std::string> note_names(std::string_view file);
// Its text and parts have no line end at their end.
std::optional<Note> find_note(std::string_view file, std::string_view name);
// Throws if there is none: the tests ask for every note that a table calls for.
Note note_on(std::string_view file, std::string_view name);
// An instruction without a note of its own has the example of the first of its family.
Note note_on(const Instruction& row);

}  // namespace vusim::explain
