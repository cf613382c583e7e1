// The instructions that would order two pipes, in the language that the user writes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/trace/trace.h"

namespace vusim::checking {

class SyncAdvice {
 public:
  explicit SyncAdvice(const Trace& trace) : trace_(trace) {}

  // "insert `SetFlag MTE2_V, 1` and `WaitFlag MTE2_V, 1` before line 12"
  std::string insert_before(const Site& site, Pipe from, Pipe to);

 private:
  // In rising order of how unfit the id is for one more pair.
  enum class FlagUse : std::uint8_t { Unused, AdjacentPairs, Held };

  std::optional<Flag> free_flag(Pipe from, Pipe to);
  void survey_flags();

  const Trace& trace_;
  std::vector<FlagUse> flag_uses_;  // by `index_of(Flag)`; empty until a flag is wanted
};

// The instructions in a text of `insert_before`; none for any other advice.
std::vector<std::string> advised_instructions(std::string_view fix);

}  // namespace vusim::checking
