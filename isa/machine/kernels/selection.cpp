// The instructions whose data chooses among lanes: Compare, Select and Gather.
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
    default: return a != b;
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
  const Repeats& repeats = step[Role::Dst].repeats;
  LaneBytes first;
  LaneBytes second;
  LaneBytes results{};
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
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

std::vector<std::uint32_t> run_select(Step& step) {
  const int bits = bits_of(element_type(step.op));
  const int lanes = lanes_per_repeat(step.op);
  const Repeats& repeats = step[Role::Dst].repeats;
  std::vector<std::uint32_t> choices(repeats.count * lanes);
  LaneBytes selector;
  LaneBytes results;
  LaneBytes second;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    step.load(Role::Bits, repeat, selector);
    step.load(Role::Src0, repeat, results);
    load_second(step, repeat, second);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const auto choice = static_cast<std::uint32_t>(selector.get(1, lane));
      choices[repeat * lanes + lane] = choice;
      if (choice == 0) results.set(bits, lane, second.get(bits, lane));
    });
    step.store(repeat, results);
  }
  return choices;
}

Gathered run_gather(Step& step, ByteRange room) {
  const Bytes size = size_of(element_type(step.op));
  const Bytes base = step.op[Role::Src0].address + Bytes{static_cast<std::int64_t>(step.scalar)};
  const int lanes = lanes_per_repeat(step.op);
  const Repeats& repeats = step[Role::Dst].repeats;
  Gathered gathered{std::vector<std::uint32_t>(repeats.count * lanes)};
  LaneBytes offsets;
  LaneBytes results{};
  for (std::int64_t repeat = 0; repeat < repeats.count && !gathered.illegal; ++repeat) {
    step.load(Role::Src1, repeat, offsets);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const auto offset = static_cast<std::uint32_t>(offsets.get(bits_of(DataType::U32), lane));
      gathered.offsets[repeat * lanes + lane] = offset;
      const Bytes address = base + Bytes{offset};
      if (!room.contains({address, address + size}) || address % size != Bytes{0}) {
        if (!gathered.illegal) gathered.illegal = repeat * lanes + lane;
        return;
      }
      step.core.reach(address + size);
      std::memcpy(&results.bytes[(size * lane).count()], step.core.at(address), size.count());
    });
    step.store(repeat, results);
  }
  return gathered;
}

}  // namespace vusim
