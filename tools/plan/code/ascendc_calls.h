// One operation of a plan as an Ascend C call. Vector calls use their `isSetMask = false` forms, so
// that they issue that operation and no other.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/code/emit.h"

namespace vusim::plan {

std::string cpp_type(DataType type);
// The statements, without their semicolons; none for an operation that an earlier call implies.
std::vector<std::string> ascendc_calls(const Plan& plan, const Call& call, Api api);

}  // namespace vusim::plan
