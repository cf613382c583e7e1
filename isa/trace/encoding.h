// Whether the hardware has an encoding for an operation: its types, spaces, strides and counts.
#pragma once

#include <optional>
#include <string>

#include "isa/table/op.h"

namespace vusim {

struct Objection {
  std::string message;
  std::string fix;
};

// The grounds for a `range` error, if there are any. The mask must already be stamped on `op`.
std::optional<Objection> find_encoding_fault(const Op& op);

}  // namespace vusim
