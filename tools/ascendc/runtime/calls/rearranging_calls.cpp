// GatherMask, TransDataTo5HD and the merges.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "isa/table/footprint.h"
#include "isa/trace/encoding.h"
#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {
namespace {

// The vendor's headers set no flag here, but S cannot have the counts before V is done.
std::uint64_t load_counts(Call& call, Opcode opcode) {
  call.flag_pair(Pipe::V, Pipe::S);
  Op op = make_op(opcode);
  op.result_registers[0] = static_cast<std::uint8_t>(Register::Index);
  return call.issue(op) ? call.launch().machine().last_read(call.launch().core()) : 0;
}

Op compaction_op(Call& call, const CompactCall& request) {
  const bool fixed = request.pattern >= 0;
  Op op = vector_op(fixed ? Opcode::GatherMaskFixed : Opcode::GatherMask, call.operand(request.dst),
                    call.operand(request.src), {}, request.repeat);
  if (fixed) {
    op.set_mode(request.pattern);
    return op;
  }
  op[Role::Bits] = call.operand(request.bits);
  const Bytes width = size_of(op[Role::Bits].type);
  if (width != size_of(element_type(op))) {
    call.note(Code::Unportable,
              fmt::format("GatherMask moves words as wide as its pattern's elements, {} bytes, "
                          "and not these {} elements",
                          width.count(), name_of(element_type(op))),
              "give it a uint16_t pattern for 16-bit elements, and a uint32_t one for 32-bit");
    if (width == Bytes{2} || width == Bytes{4}) {
      op[Role::Dst].type = op[Role::Src0].type = width == Bytes{2} ? DataType::U16 : DataType::U32;
    }
  }
  return op;
}

void issue_merge(Call& call, const Operand& dst, OperandList lists, MergeEnd end,
                 std::int64_t repeat) {
  Operand first = dst;
  first.address = lists.front().address;
  first.buffer = lists.front().buffer;
  Op op = vector_op(Opcode::MrgSort, dst, first, {}, repeat);
  op.set_mode(end);
  if (repeat > 1 && !merge_can_repeat(op, lists)) {
    call.note(Code::IgnoredRepeat,
              fmt::format("MrgSort ignores the repeat count of {}: it repeats only on four lists "
                          "of one length that follow each other, without suspension",
                          repeat),
              "call it once for each group of lists");
    op.repeat = 1;
  }
  call.recording().builder().attach(std::move(lists), op);
  call.issue(op);
}

void copy_records(Call& call, const Operand& to, const Operand& from, std::int64_t records) {
  Op op = vector_op(Opcode::DataCopy, to, from);
  op.burst.bytes = static_cast<std::uint32_t>((kRecordBytes * records).count());
  call.issue(op);
}

// Merges each four lists of `length` among the records of `from`; the last may be short.
void merge_pass(Call& call, Operand to, Operand from, std::int64_t records, std::int64_t length) {
  const std::int64_t group = kMostMergedLists * length;
  const auto merge_groups = [&](std::int64_t size, std::int64_t repeat) {
    OperandList lists;
    for (std::int64_t first = 0; first < size; first += length) {
      lists.push_back({from.address + kRecordBytes * first,
                       static_cast<std::uint32_t>(std::min(length, size - first)), from.buffer});
    }
    issue_merge(call, to, std::move(lists), MergeEnd::AllLists, repeat);
    to.address += kRecordBytes * size * repeat;
    from.address += kRecordBytes * size * repeat;
  };
  if (records >= group) merge_groups(group, records / group);
  call.barrier();
  if (records % group > length) {
    merge_groups(records % group, 1);
  } else if (records % group > 0) {
    copy_records(call, to, from, records % group);
  }
}

}  // namespace

// The mask stays as it is set here, even the 0 of normal mode.
std::uint64_t compact(const CompactCall& request, Caller at) {
  return enter(at, [&](Call& call) -> std::uint64_t {
    Op op = compaction_op(call, request);
    op.mask_mode = request.counter_mode ? MaskMode::Counter : MaskMode::Normal;
    op.mask = {0, static_cast<std::uint64_t>(request.count)};
    call.set_mode(op.mask_mode);
    call.set_mask(op.mask);
    const bool issued = call.issue(op);
    call.set_mode(MaskMode::Normal);
    if (!issued) return 0;
    if (op.opcode == Opcode::GatherMask) return load_counts(call, Opcode::GetRsvdCnt);
    // Kernels do not look at a fixed pattern's count, and then their compiler drops the read.
    const Repeats kept = footprint_of(op, Role::Dst).repeats;
    return kept.count * kept.body.span();
  });
}

void transpose_blocks(const BlockListCall& request, Caller at) {
  enter(at, [&](Call& call) {
    OperandList list;
    for (int block = 0; block < kListedBlocks; ++block) {
      list.push_back(
          {.address = Bytes{static_cast<std::uint32_t>(request.dst[block])}, .role = Role::Dst});
      list.push_back({.address = Bytes{static_cast<std::uint32_t>(request.src[block])}});
    }
    const auto first = [&](const ListedOperand& block, std::int64_t repeat_stride) {
      return with_strides({.address = block.address, .type = static_cast<DataType>(request.type)},
                          1, repeat_stride);
    };
    Op op = vector_op(Opcode::TransDataTo5HD, first(list[0], request.dst_repeat),
                      first(list[1], request.src_repeat), {}, request.repeat);
    op.set_mode((request.src_high ? 1 : 0) + (request.dst_high ? 2 : 0));
    call.recording().builder().attach(std::move(list), op);
    call.issue(op);
  });
}

void merge(const MergeCall& request, Caller at) {
  enter(at, [&](Call& call) {
    if (request.valid != 0b11 && request.valid != 0b111 && request.valid != 0b1111) {
      call.fail(Code::Range, fmt::format("MrgSort has no validBit {}", request.valid),
                "use 3, 7 or 15, for the first two, three or four lists");
    }
    const Operand dst = call.operand(request.dst);
    OperandList lists;
    for (int index = 0; index < std::popcount(static_cast<unsigned>(request.valid)); ++index) {
      const Operand list = call.operand(request.lists[index]);
      lists.push_back({list.address, request.lengths[index], list.buffer});
    }
    issue_merge(call, dst, std::move(lists),
                request.stops ? MergeEnd::FirstList : MergeEnd::AllLists, request.repeat);
  });
}

void merge_fully(const Local& dst, const Local& scratch, std::int64_t groups, Caller at) {
  enter(at, [&](Call& call) {
    const Operand merged = call.operand(dst);
    const Operand lists = call.operand(scratch);
    const std::int64_t records = std::int64_t{static_cast<std::uint8_t>(groups)} * kSortLanes;
    for (std::int64_t length = kSortLanes;; length *= kMostMergedLists) {
      call.barrier();
      copy_records(call, lists, merged, records);
      call.barrier();
      if (length >= records) return;
      merge_pass(call, merged, lists, records, length);
    }
  });
}

std::uint64_t read_counts(Opcode opcode, Caller at) {
  return enter(at, [&](Call& call) { return load_counts(call, opcode); });
}

}  // namespace vusim::abi
