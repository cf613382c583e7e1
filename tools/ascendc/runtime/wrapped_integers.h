// `wrapped`: the integers that Clang's checks saw wrap or lose bits in a kernel's own C++. Nothing
// follows a value through C++, so one counts as an instruction's field if a field of its core has
// its value and its width.
#pragma once

#include <map>
#include <string>

#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

class WrappedIntegers {
 public:
  struct Wrap {
    Caller at = Caller::here();
    long double exact = 0;  // has the 64 bits of any operand
    std::uint64_t result = 0;
    int bits = 0;  // of the result's type
    bool is_signed = false;
    bool is_conversion = false;
  };

  void note(CoreIndex core, const Wrap& wrap);
  // Adding a difference that wrapped below 0 subtracts, and is right.
  void excuse(CoreIndex core, std::uint64_t term);
  // Before the operation is issued.
  void note_fields(CoreIndex core, const Op& op, const CoreState& state) {
    if (!lines_.empty()) match_fields(core, op, state);
  }
  void report(Recording& recording) const;

 private:
  struct Line {
    Wrap first;  // or the one that a field got
    std::int64_t count = 0;
    bool mixes_bits = false;  // it has made a number far beyond any memory, as a hash does
    std::map<CoreIndex, Wrap> latest;
    std::string field;  // "the src gap of DataCopy"
    SiteId field_site = SiteId::None;
  };

  void match_fields(CoreIndex core, const Op& op, const CoreState& state);

  std::map<std::pair<std::string_view, int>, Line> lines_;
};

}  // namespace vusim::abi
