#include "sim/provenance/masked_lanes.h"

#include <algorithm>
#include <array>

#include "isa/machine/machine.h"
#include "isa/table/footprint.h"

namespace vusim::provenance {
namespace {

bool multiplies_sources(const Op& op) {
  return op.opcode == Opcode::Mul || op.opcode == Opcode::MulAddDst;
}

// Empty if there are none.
std::vector<bool> zero_lanes(const Machine& machine, OpRef ref, const Op& op, Role role) {
  const Footprint operand = footprint_of(op, role);
  const std::int64_t size = size_of(op[role].type).count();
  const int lanes = lanes_per_repeat(op);
  std::vector<bool> zeros;
  std::array<std::byte, kRepeatBytes.count()> bytes{};
  for (std::int64_t repeat = 0; repeat < operand.repeats.count; ++repeat) {
    operand.for_each_piece(repeat, [&](ByteRange run, Bytes offset) {
      machine.read(ref.core, operand.space, run.begin,
                   std::span(bytes).subspan(offset.count(), run.size().count()));
    });
    operand.repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const auto is_zero = [](std::byte byte) { return byte == std::byte{0}; };
      if (!std::ranges::all_of(std::span(bytes).subspan(lane * size, size), is_zero)) return;
      zeros.resize(operand.repeats.count * lanes);
      zeros[repeat * lanes + lane] = true;
    });
  }
  return zeros;
}

MaskedLanes masked_on(const Subject& subject, const InitialData& data, BufferId output) {
  MaskedLanes masked;
  subject.run(data, output, [&](const Machine& machine, OpRef ref) {
    const Op& op = subject.program.trace[ref];
    if (!multiplies_sources(op)) return;
    for (const Role factor : {Role::Src0, Role::Src1}) {
      std::vector<bool> zeros = zero_lanes(machine, ref, op, factor);
      const Role other = factor == Role::Src0 ? Role::Src1 : Role::Src0;
      if (!zeros.empty()) masked[{ref, other}] = std::move(zeros);
    }
  });
  return masked;
}

}  // namespace

MaskedLanes find_masked_lanes(const Subject& subject, const Intent& intent) {
  const Trace& trace = subject.program.trace;
  bool multiplies = false;
  trace.for_each_op([&](OpRef, const Op& op) { multiplies |= multiplies_sources(op); });
  if (!multiplies) return {};
  const BufferId output = intent.expectation().buffer;
  const MaskedLanes ordinary = masked_on(subject, subject.data, output);
  if (ordinary.empty()) return {};

  // The inputs differ, so that their differences are not 0 either.
  InitialData data = subject.data;
  double value = 0;
  for (const BufferId input : intent.inputs()) {
    if (subject.is_free(input) || intent.inputs().size() == 1) {
      data[static_cast<std::size_t>(input)] = filled(trace[input], ++value);
    }
  }
  MaskedLanes masked = masked_on(subject, data, output);
  std::erase_if(masked, [&](const auto& entry) { return !ordinary.contains(entry.first); });
  for (auto& [source, lanes] : masked) {
    const std::vector<bool>& also = ordinary.at(source);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = lanes[lane] && also[lane];
  }
  return masked;
}

}  // namespace vusim::provenance
