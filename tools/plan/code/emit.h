// A plan as text: a `.vasm` program, or an Ascend C function that issues the same operations.
#pragma once

#include <string>
#include <vector>

#include "tools/plan/code/code.h"
#include "tools/plan/code/request.h"

namespace vusim::plan {

// CANN 9.1 renamed the reductions.
enum class Api : std::uint8_t { Old, New };

std::string emit_vasm(const Plan& plan, const PlanRequest& request);

struct VasmListing {
  std::string text;
  std::vector<int> call_lines;  // of the plan's calls, in the order in which they are written
};

// Without data, every buffer is scratch and nothing is expected.
enum class WithData : std::uint8_t { No, Yes };

VasmListing list_vasm(const Plan& plan, const PlanRequest& request, WithData data);

// The function takes z, x and then the plan's other buffers in their order.
std::string emit_ascendc(const Plan& plan, const PlanRequest& request, Api api);
// "SumF32_4096", "RowMaxF16_64x1000"
std::string function_name(const PlanRequest& request);

}  // namespace vusim::plan
