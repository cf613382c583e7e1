// The scalar unit stands in for vector instructions that the model lacks. Flags on both sides put
// its work where the instruction would be in V's order, so the other pipes' races are still found.
#include <fmt/core.h>

#include <optional>

#include "tools/ascendc/runtime/call.h"

namespace vusim::abi {
namespace {

constexpr int kListedBlocks = 16;
constexpr int kEveryLane = 7;  // GatherMask's last fixed pattern
constexpr int kCompareWords = 4;

// Integers pass through a register unchanged; a NaN's payload would not.
Operand as_words(Call& call, std::string_view name, Operand operand) {
  const Bytes size = size_of(operand.type);
  if (size != Bytes{2} && size != Bytes{4}) {
    call.fail(Code::Limit,
              fmt::format("vusim does not support {} of {}", name, name_of(operand.type)),
              "use elements of 16 or 32 bits");
  }
  operand.type = size == Bytes{2} ? DataType::U16 : DataType::U32;
  return operand;
}

void move_word(Call& call, const Operand& dst, const Operand& src) {
  call.load(src);
  call.store(dst);
}

// Patterns 1 and 2 keep one lane of each two, and 3 to 6 one of each four.
bool pattern_keeps(int pattern, std::int64_t lane) {
  if (pattern == kEveryLane) return true;
  return pattern <= 2 ? lane % 2 == pattern - 1 : lane % 4 == pattern - 3;
}

std::int64_t compact_lanes(Call& call, const CompactCall& request) {
  const Operand dst = as_words(call, "GatherMask", call.operand(request.dst));
  const Operand src = as_words(call, "GatherMask", call.operand(request.src));
  std::optional<Operand> bits;
  if (request.pattern == 0) bits = as_words(call, "GatherMask", call.operand(request.bits));
  const std::int64_t block = lanes_in_block(src);
  const std::int64_t lanes = request.counter_mode ? request.count : lanes_in_repeat(src);
  std::int64_t kept = 0;
  ElementBits word = 0;
  for (std::int64_t repeat = 0; repeat < request.repeat; ++repeat) {
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      const int width = bits ? bits_of(bits->type) : 1;
      if (bits && lane % width == 0) {
        word = call.load(
            advanced(*bits, repeat * bits->repeat_stride * lanes_in_block(*bits) + lane / width));
      }
      if (bits ? (word >> (lane % width) & 1) == 0 : !pattern_keeps(request.pattern, lane))
        continue;
      const std::int64_t from = repeat * src.repeat_stride + lane / block * src.block_stride;
      move_word(call, advanced(dst, kept++), advanced(src, from * block + lane % block));
    }
  }
  return kept;
}

}  // namespace

void note_stand_in(const char* interface, Caller at) {
  enter(at, [&](Call& call) { call.recording().note_stand_in(interface); });
}

std::uint64_t compact(const CompactCall& request, Caller at) {
  return enter(at, [&](Call& call) {
    if (request.pattern > kEveryLane) {
      call.fail(Code::Range, fmt::format("GatherMask has no pattern {}", request.pattern),
                fmt::format("use one of 1..{}", kEveryLane));
    }
    call.begin_scalar_stand_in("GatherMask");
    const std::int64_t kept = compact_lanes(call, request);
    call.flag_pair(Pipe::S, Pipe::V);
    call.set_mode(MaskMode::Normal);
    return kept;
  });
}

// Lane j of source block i becomes element j * 16 + i of the destination blocks taken as one row.
void transpose_blocks(const BlockListCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const Operand word =
        as_words(call, "TransDataTo5HD", {.type = static_cast<DataType>(request.type)});
    const std::int64_t block = lanes_in_block(word);
    const auto element = [&](std::uint64_t address, std::int64_t blocks, std::int64_t lane) {
      Operand first = word;
      first.address = Bytes{static_cast<std::uint32_t>(address)} + kBlockBytes * blocks;
      return advanced(first, lane);
    };
    call.begin_scalar_stand_in("TransDataTo5HD");
    for (std::int64_t repeat = 0; repeat < request.repeat; ++repeat) {
      // The hardware applies the strides before a lone repeat, too.
      const std::int64_t step = request.repeat == 1 ? 1 : repeat;
      for (std::int64_t index = 0; index < kListedBlocks * block; ++index) {
        move_word(call,
                  element(request.dst[index / block], step * request.dst_repeat, index % block),
                  element(request.src[index % kListedBlocks], step * request.src_repeat,
                          index / kListedBlocks));
      }
    }
    call.flag_pair(Pipe::S, Pipe::V);
  });
}

// The last block of the library's reserve stands for the register.
Local compare_register(bool cleared, Caller at) {
  return enter(at, [&](Call& call) {
    const Local block{(kUbBytes - kBlockBytes).count(), kBlockBytes.count(),
                      static_cast<std::int32_t>(BufferId::Raw), kNone, Type::U32};
    call.begin_scalar_stand_in("the compare register");
    for (int word = 0; cleared && word < kCompareWords; ++word) {
      call.store_bits(advanced(call.operand(block), word), 0);
    }
    call.flag_pair(Pipe::S, Pipe::V);
    return block;
  });
}

void move_compare_bits(Local dst, Local src, Caller at) {
  dst.type = src.type = Type::U32;
  enter(at, [&](Call& call) {
    call.begin_scalar_stand_in("the compare register");
    for (int word = 0; word < kCompareWords; ++word) {
      move_word(call, advanced(call.operand(dst), word), advanced(call.operand(src), word));
    }
    call.flag_pair(Pipe::S, Pipe::V);
  });
}

}  // namespace vusim::abi
