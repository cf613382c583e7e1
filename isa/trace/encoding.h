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
std::optional<Objection> find_list_fault(const Op& op, const OperandList& list);
// The grounds for `unportable`: it runs, but the vendor's headers or documents refuse it.
std::optional<Objection> find_unportable(const Op& op);
// Whether the hardware heeds a MrgSort's repeat count.
bool merge_can_repeat(const Op& op, const OperandList& list);

}  // namespace vusim
