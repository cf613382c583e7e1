// Keeps a command's outputs off its inputs, however it comes by those: an include, a table's
// program, a C++ header. A command claims its outputs before it starts; `read_file` notes what is
// read, and `write_file` refuses a claimed file that was.
#pragma once

#include <optional>
#include <string>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// `option` is the one that named the file. The claim holds in processes that are forked later.
void claim_output(const std::string& path, std::string option);
// For a process that goes on to another command.
void drop_claims();
// For a file that something other than `read_file` reads.
void note_input(const std::string& path);

// An error if the file is claimed and has been read.
std::optional<Diagnostic> check_claim(const std::string& path);
// The same for all claims, to refuse before the work rather than after it.
std::optional<Diagnostic> check_claims();

}  // namespace vusim
