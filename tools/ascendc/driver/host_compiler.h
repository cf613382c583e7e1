// Runs the host's compiler: $CXX, or else `c++`.
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/io/scratch_folder.h"

namespace vusim::cc {

using Words = std::vector<std::string>;

// What `--check-integers` asks for. Only Clang has it.
inline constexpr const char* kIntegerChecks =
    "-fsanitize=signed-integer-overflow,unsigned-integer-overflow,unsigned-shift-base,"
    "implicit-integer-truncation";

// One that suits the `flags`, with those that make its C++ that of Ascend C.
Words compiler_command(const Words& flags);

// Where the compiler's messages go: to standard error, or into the refusal.
enum class Messages : std::uint8_t { Shown, Kept };

class HostCompiler {
 public:
  HostCompiler(const ScratchFolder& scratch, Messages messages)
      : scratch_(scratch), messages_(messages), log_(scratch.path() / "messages") {}

  // Gives whether the compiler succeeded.
  Expected<bool> run(const Words& arguments) const { return run(arguments, messages_); }
  // As `run`; but a file in UTF-16 gets one error in place of a message for each of its lines.
  Expected<bool> preprocess(const Words& arguments) const;
  // A `syntax` error for the last run, which failed.
  [[nodiscard]] Diagnostic refusal(const std::string& source) const;

 private:
  Expected<bool> run(const Words& arguments, Messages messages) const;

  const ScratchFolder& scratch_;
  Messages messages_;
  std::string log_;
};

}  // namespace vusim::cc
