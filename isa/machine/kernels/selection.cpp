// Compare and Select.
#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

bool comparison_holds(CompareMode mode, double a, double b) {
  // clang-format off
  switch (mode) {
    case CompareMode::Lt: return a < b;
    case CompareMode::Gt: return a > b;
    case CompareMode::Eq: return a == b;
    case CompareMode::Le: return a <= b;
    case CompareMode::Ge: return a >= b;
    default: return a < b || a > b;  // unlike IEEE 754, false beside a NaN
  }
  // clang-format on
}

// The second source, or the scalar in every lane.
void load_second(const Step& step, std::int64_t repeat, LaneBytes& lanes) {
  if (!step[Role::Src1].empty()) return step.load(Role::Src1, repeat, lanes);
  const int bits = bits_of(element_type(step.op));
  for (int lane = lanes_per_repeat(step.op); lane-- > 0;) lanes.set(bits, lane, step.scalar);
}

}  // namespace

void run_compare(Step& step) {
  const DataType type = element_type(step.op);
  const int bits = bits_of(type);
  const Repeats& repeats = step[Role::Src0].repeats;
  LaneBytes first;
  LaneBytes second;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    LaneBytes results{};
    step.load(Role::Src0, repeat, first);
    load_second(step, repeat, second);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const double a = decode(type, first.get(bits, lane));
      const double b = decode(type, second.get(bits, lane));
      results.set(1, lane, comparison_holds(step.op.mode_as<CompareMode>(), a, b) ? 1 : 0);
    });
    step.store(repeat, results);
  }
}

void run_select(Step& step) {
  const int bits = bits_of(element_type(step.op));
  const int lanes = lanes_per_repeat(step.op);
  const Repeats& repeats = step[Role::Dst].repeats;
  step.choices.resize(repeats.count * lanes);
  LaneBytes selector;
  LaneBytes results;
  LaneBytes second;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    step.load(Role::Bits, repeat, selector);
    step.load(Role::Src0, repeat, results);
    load_second(step, repeat, second);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const auto choice = static_cast<std::uint32_t>(selector.get(1, lane));
      step.choices[repeat * lanes + lane] = choice;
      if (choice == 0) results.set(bits, lane, second.get(bits, lane));
    });
    step.store(repeat, results);
  }
}

}  // namespace vusim
