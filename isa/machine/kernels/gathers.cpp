// The instructions whose data decides the addresses: Gather, Gatherb and GatherMask.
#include <fmt/core.h>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

// Reads a piece of `size` bytes at each active offset of a repeat.
void gather_pieces(Step& step, Bytes size, std::string_view piece) {
  const Footprint& offsets = step[Role::Src1];
  const std::int64_t lanes = offsets.repeat_stride / size_of(DataType::U32);
  const ByteRange room = step.room_of(Role::Src0);
  step.choices.resize(offsets.repeats.count * lanes);
  LaneBytes given;
  LaneBytes results{};
  for (std::int64_t repeat = 0; repeat < offsets.repeats.count && !step.stray; ++repeat) {
    step.load(Role::Src1, repeat, given);
    offsets.repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const auto offset = static_cast<std::uint32_t>(given.get(offsets.lane_bits, lane));
      step.choices[repeat * lanes + lane] = offset;
      const Bytes from{static_cast<std::int64_t>(step.scalar + offset)};
      const Bytes address = step.op[Role::Src0].address + from;
      const bool aligned = from % size == Bytes{0};
      if (aligned && room.contains({address, address + size})) {
        step.core.reach(address + size);
        std::memcpy(&results.bytes[(size * lane).count()], step.core.at(address), size.count());
      } else if (!step.stray) {
        step.stray = StrayAddress{
            aligned ? Code::OutOfBounds : Code::Misaligned,
            fmt::format("offset {} of this {} is {} bytes, which {}", repeat * lanes + lane,
                        name_of(step.op.opcode), from.count(),
                        aligned ? "lies outside " + step.room_name(Role::Src0)
                                : fmt::format("is not a multiple of {}", size.count())),
            fmt::format("give offsets in bytes: the {}'s index times {}", piece, size.count())};
      }
    });
    step.store(repeat, results);
  }
}

}  // namespace

void run_gather(Step& step) { gather_pieces(step, size_of(element_type(step.op)), "element"); }

void run_block_gather(Step& step) { gather_pieces(step, kBlockBytes, "block"); }

// In counter mode a repeat may be longer than eight blocks.
void run_compact(Step& step) {
  const Footprint& source = step[Role::Src0];
  const Footprint& bits = step[Role::Bits];
  const Bytes size = size_of(element_type(step.op));
  const Bytes start = step.op[Role::Dst].address;
  Bytes to = start;
  std::vector<std::byte> kept;
  for (std::int64_t repeat = 0; repeat < source.repeats.count; ++repeat) {
    kept.clear();
    for (std::int64_t lane = 0; lane < source.repeats.body.span(); ++lane) {
      if (!bits.empty()) {
        const auto byte = std::to_integer<std::uint32_t>(*step.core.at(bits.address(repeat, lane)));
        step.choices.push_back((byte >> (lane % 8)) & 1);
      }
      if (bits.empty() ? !pattern_keeps(step.op.mode, lane) : step.choices.back() == 0) continue;
      const std::byte* element = step.core.at(source.address(repeat, lane));
      kept.insert(kept.end(), element, element + size.count());
    }
    if (!step.store_at(to, kept)) return;
    to += Bytes{std::ssize(kept)};
  }
  step.core[Latch::KeptCount] = {DataType::I64, static_cast<ElementBits>((to - start) / size)};
}

}  // namespace vusim
