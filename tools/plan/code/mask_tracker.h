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
  // Back to the state in which a kernel starts.
  void restore(Statements& out);

  bool operator==(const MaskTracker&) const = default;

 private:
  void require_mode(Statements& out, MaskMode mode);

  MaskMode mode_ = MaskMode::Normal;
  std::optional<MaskBits> bits_ = MaskBits{};  // none if they depend on a variable
};

}  // namespace vusim::plan
