#include "sim/check/undefined_flow.h"

#include <optional>
#include <vector>

#include "isa/trace/dataflow.h"

namespace vusim::checking {
namespace {

constexpr int kByteBits = 8;
constexpr Bytes kOneByte{1};

using Pieces = std::vector<UndefinedBytes::Entry>;

void set_state(UndefinedBytes& memory, ByteRange bytes, Undefined state) {
  if (state.origin == Origin::Defined || state.bits == 0) {
    memory.erase(bytes);
  } else {
    memory.assign(bytes, state);
  }
}

// The bits that a lane takes up in its byte.
std::uint8_t bits_of_lane(int lane_bits, std::int64_t lane) {
  if (lane_bits >= kByteBits) return Undefined::kWholeByte;
  return static_cast<std::uint8_t>(low_bits(lane_bits) << (lane * lane_bits % kByteBits));
}

// Kernels clear memory with x * 0 and x - x, which only of integers are 0 whatever x holds.
bool is_always_zero(const Op& op) {
  if (is_float(op[Role::Dst].type)) return false;
  if (op.opcode == Opcode::Muls) return op.scalar_register == kNoRegister && op.scalar == 0;
  const Operand& first = op[Role::Src0];
  const Operand& second = op[Role::Src1];
  return op.opcode == Opcode::Sub && first.address == second.address &&
         first.block_stride == second.block_stride && first.repeat_stride == second.repeat_stride;
}

class Propagation {
 public:
  Propagation(const Step& step, const UndefinedInputs& inputs, const UndefinedState& state)
      : step_(step),
        op_(step.op()),
        inputs_(inputs),
        state_(state),
        dst_(step[Role::Dst]),
        written_(state[dst_.space]) {}

  // The origin of all the results, where it is plain that they share one.
  [[nodiscard]] std::optional<Origin> common_origin() const {
    if (is_transfer(op_.opcode)) {
      const bool defined = !inputs_.in_memory && pad_origin() == Origin::Defined;
      return defined ? std::optional(Origin::Defined) : std::nullopt;
    }
    if (!inputs_.in_memory && inputs_.scalar == Origin::Defined) return Origin::Defined;
    if (is_always_zero(op_)) return Origin::Defined;
    if (chooses_lanes(op_.opcode) || dst_.lane_bits < kByteBits) return std::nullopt;
    if (inputs_.scalar != Origin::Defined) return inputs_.scalar;
    for (const Role role : {Role::Src0, Role::Src1}) {
      const ByteRange read = step_.extent(role);
      const auto* entry = state_.ub.find(read);
      if (entry != nullptr && entry->bytes.contains(read) &&
          entry->value.bits == Undefined::kWholeByte) {
        return inputs_.after_read(role, entry->value.origin);
      }
    }
    return std::nullopt;
  }

  void fill(Origin origin) {
    if (step_.extent(Role::Dst).empty()) return;
    if (origin == Origin::Defined && written_.find(step_.extent(Role::Dst)) == nullptr) return;
    if (dst_.lane_bits < kByteBits) {
      for (std::int64_t repeat = 0; repeat < dst_.repeats.count; ++repeat) define(repeat);
      return;
    }
    step_.for_each_run({.role = Role::Dst},
                       [&](ByteRange run) { set_state(written_, run, {origin}); });
  }

  void copy_burst(std::int64_t burst) {
    const Footprint& src = step_[Role::Src0];
    const Bytes from = src.address(burst, 0);
    const Bytes to = dst_.address(burst, 0) + size_of(op_[Role::Dst].type) * op_.burst.left;
    const Bytes length{op_.burst.bytes};
    pieces_.clear();
    collect(Role::Src0, {from, from + length}, to - from);
    if (is_atomic(op_)) collect(Role::Dst, {to, to + length}, Bytes{0});

    // Without pads, the rest of the last block is filled with copies of the first element.
    Origin around = pad_origin();
    if (!has_pads() && !pieces_.empty() && pieces_.front().bytes.begin == to) {
      around = pieces_.front().value.origin;
    }
    dst_.for_each_run(burst, [&](ByteRange run) { set_state(written_, run, {around}); });
    written_.erase({to, to + length});
    for (const auto& piece : pieces_) written_.assign(piece.bytes, piece.value);
  }

  // Garbage is mostly in a tail, and the repeats before it need not be followed lane by lane.
  bool pass_if_defined(std::int64_t repeat) {
    if (!works_in_blocks(op_.opcode) || is_scattered(op_, Role::Src0) || dst_.empty() ||
        inputs_.scalar != Origin::Defined)
      return false;
    bool is_defined = true;
    for (const Role role : kRoles) {
      const Footprint& source = step_[role];
      if (source.empty() || (role == Role::Dst && !reads_destination(op_))) continue;
      source.for_each_run(repeat,
                          [&](ByteRange run) { is_defined &= state_.ub.find(run) == nullptr; });
    }
    if (is_defined) define(repeat);
    return is_defined;
  }

  // A repeat reads all its sources before it writes any result.
  Origin run_repeat(std::span<const Flow> flows) {
    Origin overall = Origin::Defined;
    Origin steering = Origin::Defined;
    pieces_.clear();
    for (const Flow& flow : flows) {
      if (flow.steers) {
        steering = earliest(steering, origin_of(flow));
        continue;
      }
      if (instruction(op_.opcode).traits.bit_by_bit) {
        collect_bytes(flow);
        continue;
      }
      const Origin origin = earliest(steering, origin_of(flow));
      overall = earliest(overall, origin);
      pieces_.push_back({flow.result.bytes, {origin, bits_of_lane(dst_.lane_bits, flow.lane)}});
    }
    for (const auto& piece : pieces_) {
      if (dst_.lane_bits < kByteBits) {
        write_bits(piece.bytes, piece.value);
      } else {
        set_state(written_, piece.bytes, piece.value);
      }
    }
    // The others' latches count what they moved, whatever it holds.
    return is_reduction(op_.opcode) ? overall : steering;
  }

 private:
  [[nodiscard]] bool has_pads() const { return op_.burst.left != 0 || op_.burst.right != 0; }
  [[nodiscard]] Origin pad_origin() const {
    if (!has_pads()) return Origin::Defined;
    return op_.burst.has_pad_value ? inputs_.scalar : Origin::Unread;
  }

  // Notes the undefined parts of an operand's `bytes`, moved by `shift`.
  void collect(Role role, ByteRange bytes, Bytes shift) {
    state_[step_[role].space].for_each(bytes, [&](ByteRange part, Undefined value) {
      pieces_.push_back({{part.begin + shift, part.end + shift},
                         {inputs_.after_read(role, value.origin), value.bits}});
    });
  }

  void collect_bytes(const Flow& flow) {
    for (Bytes offset; offset < flow.result.bytes.size(); offset += kOneByte) {
      Undefined result{Origin::Defined, 0};
      for (const Element& source : flow.sources) {
        const Bytes from = source.bytes.begin + offset;
        if (const auto* entry = state_.ub.find({from, from + kOneByte})) {
          const Origin origin = inputs_.after_read(source.role, entry->value.origin);
          result.origin = earliest(result.origin, origin);
          result.bits |= entry->value.bits;
        }
      }
      const Bytes to = flow.result.bytes.begin + offset;
      pieces_.push_back({{to, to + kOneByte}, result});
    }
  }

  [[nodiscard]] Origin origin_of(const Flow& flow) const {
    // A lane for which Select chose the tensor lists it beside the bit.
    const bool ignores_scalar = op_.opcode == Opcode::SelectScalar && flow.sources.size() > 1;
    Origin origin = ignores_scalar ? Origin::Defined : inputs_.scalar;
    for (const Element& source : flow.sources) {
      const std::uint8_t bits = bits_of_lane(step_[source.role].lane_bits, flow.lane);
      state_.ub.for_each(source.bytes, [&](ByteRange, Undefined value) {
        if ((value.bits & bits) == 0) return;
        origin = earliest(origin, inputs_.after_read(source.role, value.origin));
      });
    }
    return origin;
  }

  // Writes `lane.bits` of one byte and keeps the rest.
  void write_bits(ByteRange byte, Undefined lane) {
    const auto* entry = written_.find(byte);
    Undefined state = entry != nullptr ? entry->value : Undefined{Origin::Defined, 0};
    state.bits &= static_cast<std::uint8_t>(~lane.bits);
    if (lane.origin != Origin::Defined) {
      const bool others_were_read = state.bits != 0 && state.origin != Origin::Unread;
      state.origin = others_were_read ? earliest(state.origin, lane.origin) : lane.origin;
      state.bits |= lane.bits;
    }
    set_state(written_, byte, state);
  }

  void define(std::int64_t repeat) {
    const Lanes& lanes = dst_.repeats.lanes(repeat);
    if (dst_.lane_bits >= kByteBits ||
        (lanes.continuous() && lanes.span() * dst_.lane_bits % kByteBits == 0)) {
      return dst_.for_each_run(repeat, [&](ByteRange run) { written_.erase(run); });
    }
    lanes.for_each([&](std::int64_t lane) {
      const Bytes byte = dst_.address(repeat, lane);
      write_bits({byte, byte + kOneByte}, {Origin::Defined, bits_of_lane(dst_.lane_bits, lane)});
    });
  }

  const Step& step_;
  const Op& op_;
  const UndefinedInputs& inputs_;
  const UndefinedState& state_;
  const Footprint& dst_;
  UndefinedBytes& written_;
  Pieces pieces_;
};

}  // namespace

Origin propagate(const Trace& trace, const Step& step, const UndefinedInputs& inputs,
                 const UndefinedState& state) {
  Propagation propagation(step, inputs, state);
  if (const std::optional<Origin> origin = propagation.common_origin()) {
    propagation.fill(*origin);
    return *origin;
  }
  Origin overall = Origin::Defined;
  if (is_transfer(step.op().opcode)) {
    const std::int64_t bursts = step[Role::Dst].repeats.count;
    for (std::int64_t burst = 0; burst < bursts; ++burst) propagation.copy_burst(burst);
  } else {
    for_each_flow(
        trace, step.ref(),
        [&](std::span<const Flow> flows) {
          overall = earliest(overall, propagation.run_repeat(flows));
        },
        [&](std::int64_t repeat) { return propagation.pass_if_defined(repeat); });
  }
  return overall;
}

}  // namespace vusim::checking
