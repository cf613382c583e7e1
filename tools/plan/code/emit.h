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

// Without data, the outputs are scratch and nothing is expected.
enum class WithData : std::uint8_t { No, Yes };

VasmListing list_vasm(const Plan& plan, const PlanRequest& request, WithData data);

// The function takes z, x and then the plan's other buffers in their order. That of a formula takes
// its arguments in their order and then its run-time sizes, and lays out its own scratch.
std::string emit_ascendc(const Plan& plan, const PlanRequest& request, Api api);
inline bool is_argument(const Buffer& buffer) {
  return buffer.space == Space::Gm || buffer.kind != BufferKind::Scratch;
}
// The `.vasm` program that launches a formula's Ascend C from the file `source`.
std::string launch_program(const Plan& plan, const PlanRequest& request, std::string_view source);
// "Block + Whole: 74 cycles in vusim's model of the 910b."
std::string cycles_sentence(const Plan& plan, const PlanRequest& request);
// "SumF32_4096", "RowMaxF16_64x1000"; for a formula whose output is y, "compute_y"
std::string function_name(const PlanRequest& request);

}  // namespace vusim::plan
