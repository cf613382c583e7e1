#include "isa/machine/kernels/step.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace vusim {
namespace {

template <class Word>
ElementBits get_word(const std::byte* lanes, std::int64_t lane) {
  Word word = 0;
  std::memcpy(&word, lanes + lane * sizeof word, sizeof word);
  return word;
}

template <class Word>
void set_word(std::byte* lanes, std::int64_t lane, ElementBits value) {
  const auto word = static_cast<Word>(value);
  std::memcpy(lanes + lane * sizeof word, &word, sizeof word);
}

}  // namespace

ElementBits LaneBytes::get(int lane_bits, std::int64_t lane) const {
  if (lane_bits == 16) return get_word<std::uint16_t>(bytes.data(), lane);
  if (lane_bits == 32) return get_word<std::uint32_t>(bytes.data(), lane);
  if (lane_bits == 64) return get_word<std::uint64_t>(bytes.data(), lane);
  const std::int64_t bit = lane * lane_bits;
  return (std::to_integer<ElementBits>(bytes[bit / 8]) >> (bit % 8)) & low_bits(lane_bits);
}

void LaneBytes::set(int lane_bits, std::int64_t lane, ElementBits value) {
  if (lane_bits == 16) return set_word<std::uint16_t>(bytes.data(), lane, value);
  if (lane_bits == 32) return set_word<std::uint32_t>(bytes.data(), lane, value);
  if (lane_bits == 64) return set_word<std::uint64_t>(bytes.data(), lane, value);
  const std::int64_t bit = lane * lane_bits;
  const auto field = static_cast<std::byte>(low_bits(lane_bits) << (bit % 8));
  bytes[bit / 8] = (bytes[bit / 8] & ~field) | (static_cast<std::byte>(value << (bit % 8)) & field);
}

Step::Step(const Op& operation, ElementBits scalar_bits, const Workplace& place,
           const FloatUnits& float_ops)
    : op(operation),
      scalar(scalar_bits),
      trace(place.trace),
      core(place.core),
      gm(place.gm),
      units(float_ops),
      footprints_(footprints_of(op)) {
  for (const Footprint& footprint : footprints_) {
    if (footprint.space == Space::Ub && !footprint.empty()) core.reach(footprint.extent().end);
  }
}

void Step::load(Role role, std::int64_t repeat, std::byte* lanes) const {
  const Footprint& from = (*this)[role];
  const std::byte* origin = core.at(from.address(repeat, 0));
  const std::int64_t size = ceil_div(from.repeats.lanes(repeat).span() * from.lane_bits, 8);
  if (from.packed()) {
    std::memcpy(lanes, origin, size);
    return;
  }
  constexpr std::int64_t kBlock = kBlockBytes.count();
  for (std::int64_t block = 0; block * kBlock < size; ++block) {
    std::memcpy(lanes + block * kBlock, origin + (from.block_stride * block).count(), kBlock);
  }
}

void Step::load_floats(Role role, std::int64_t repeat, float* lanes) const {
  if (op[role].type == DataType::F32) {
    return load(role, repeat, reinterpret_cast<std::byte*>(lanes));
  }
  LaneBytes halves;
  load(role, repeat, halves);
  const auto count = static_cast<int>((*this)[role].repeats.lanes(repeat).span());
  units.widen(halves.bytes.data(), lanes, count);
}

void Step::store(std::int64_t repeat, const std::byte* lanes) {
  (*this)[Role::Dst].for_each_piece(repeat, [&](ByteRange run, Bytes offset) {
    std::memcpy(core.at(run.begin), lanes + offset.count(), run.size().count());
  });
}

bool Step::store_at(Bytes address, std::span<const std::byte> bytes) {
  if (bytes.empty()) return true;
  const ByteRange room = room_of(Role::Dst);
  const Bytes end = address + Bytes{std::ssize(bytes)};
  if (room.contains({address, end})) {
    core.reach(end);
    std::ranges::copy(bytes, core.at(address));
    return true;
  }
  stray = StrayAddress{
      Code::OutOfBounds,
      fmt::format("with this data {} writes bytes {}..{} of {}, which has {}", name_of(op.opcode),
                  (op[Role::Dst].address - room.begin).count(), (end - room.begin).count() - 1,
                  room_name(Role::Dst), room.size().count()),
      "give dst room for everything that it reads"};
  return false;
}

ByteRange Step::room_of(Role role) const {
  const BufferId buffer = op[role].buffer;
  return buffer == BufferId::Raw ? ByteRange{Bytes{0}, kUbBytes} : trace[buffer].bytes;
}

std::string Step::room_name(Role role) const {
  return op[role].buffer == BufferId::Raw ? "ub" : trace[op[role].buffer].name;
}

ElementBits Step::settle(DataType type, ElementBits bits) const {
  const double value = decode(type, bits);
  if (std::isfinite(value)) return bits;
  if (!op.saturate || type == DataType::F32) return encode(type, value);
  return std::isnan(value) ? 0 : encode(type, std::copysign(largest(type), value));
}

}  // namespace vusim
