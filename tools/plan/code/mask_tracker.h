// Follows the mask state through a plan, and writes only what has to change.
#pragma once

#include <optional>

#include "tools/plan/code/code.h"

namespace vusim::plan {

// What an instruction needs of the mask state.
struct MaskNeed {
  MaskMode mode = MaskMode::Normal;
  MaskBits bits;  // in counter mode, `low` is the count
  DataType type = DataType::F32;

  static MaskNeed count(std::int64_t elements, DataType type) {
    return {MaskMode::Counter, {0, static_cast<std::uint64_t>(elements)}, type};
  }
};

class MaskTracker {
 public:
  [[nodiscard]] bool satisfies(const MaskNeed& need) const;
  void require(Statements& out, const MaskNeed& need);
  // Counter mode, with a count that may vary.
  void require_count(Statements& out, const Expr& elements, DataType type);
  // Normal mode, with the first lanes of 32 bits on.
  void require_lanes(Statements& out, const Expr& lanes);
  // Where paths with different states may meet.
  void forget();
  // Back to the state in which a kernel starts.
  void restore(Statements& out);

  bool operator==(const MaskTracker& other) const {
    return mode_ == other.mode_ && bits_ == other.bits_;
  }

 private:
  void require_mode(Statements& out, MaskMode mode);
  void require_varying(Statements& out, MaskMode mode, const Expr& length, DataType type);

  std::optional<MaskMode> mode_ = MaskMode::Normal;
  Expr length_;                                // what was last written, if it depends on a variable
  std::optional<MaskBits> bits_ = MaskBits{};  // none if they depend on a variable
};

}  // namespace vusim::plan
