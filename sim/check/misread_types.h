// `lossy`: arithmetic that reads bytes as another type than they were written in, such as a Cast
// that meets its own results, or bf16 that is moved as f16 times 1. Lanes past the end of the data
// often hold such bytes, so they count only if what comes of them reaches a result.
#pragma once

#include <map>
#include <vector>

#include "isa/diagnostics/findings.h"
#include "sim/check/undefined_flow.h"

namespace vusim::checking {

class MisreadTypes {
 public:
  struct Written {
    DataType type = DataType::F32;
    DataType source = DataType::F32;  // differs after a Cast
    bool only_carried = false;        // a copy may name any type of the right width
    bool operator==(const Written&) const = default;
  };

  // One core's share of the state.
  struct Core {
    RangeMap<Written> types;
    UndefinedBytes spoilt;
  };

  MisreadTypes(const Trace& trace, Findings& findings);

  [[nodiscard]] Core new_core() const { return {initial_types_}; }
  // Operations come in `Trace::order`.
  void access(Core& core, const Step& step);
  static void discard(Core& core, const Op& op);
  // For core 0, which holds the outputs in the UB.
  void finish(const Core& core);

 private:
  struct Misread {
    OpRef ref;
    Access access;
    Written written;
  };

  RangeMap<bool> spoil_misread_sources(Core& core, const Step& step);
  void note_result_type(Core& core, const Step& step) const;
  void report(Origin origin);

  const Trace& trace_;
  Findings& findings_;
  bool mixes_types_ = false;
  RangeMap<Written> initial_types_;
  std::map<SiteId, Origin> origins_;
  std::vector<Misread> misreads_;  // the first of each line, by origin
};

}  // namespace vusim::checking
