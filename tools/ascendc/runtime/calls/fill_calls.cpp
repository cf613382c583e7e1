// The library calls that spread values: Broadcast, progressions and fills of global memory.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "tools/ascendc/runtime/calls/portability.h"
#include "vusim_ascendc/scratch_sizes.h"

namespace vusim::abi {
namespace {

constexpr std::int64_t kMostCopyStride = 4095;
// A whole number of blocks of elements, within one instruction's repeats.
constexpr std::int64_t kRowsPerSpread = 240;
constexpr const char* kRaggedBroadcast = "a Broadcast of rows that are not whole blocks";

bool vector_unit_moves(const Operand& operand) {
  return size_of(operand.type) == Bytes{2} || size_of(operand.type) == Bytes{4};
}

// Copies one row of `columns` into each of `rows` rows, which start on block boundaries.
void copy_to_rows(Call& call, const Operand& dst, const Operand& src, std::int64_t rows,
                  std::int64_t columns) {
  const std::int64_t pitch = ceil_div(columns, lanes_in_block(dst));
  const std::int64_t step = pitch <= kMostCopyStride ? kMaxRepeats : 1;
  call.set_mode(MaskMode::Counter);
  call.set_length(columns);
  for (std::int64_t row = dst.address == src.address ? 1 : 0; row < rows; row += step) {
    call.issue(vector_op(Opcode::Copy,
                         with_strides(advanced(dst, row * columns), 1, step > 1 ? pitch : 0),
                         with_strides(src, 1, 0), {}, std::min(step, rows - row)));
  }
}

// The scalar unit writes rows until one ends on a block boundary; the vector unit repeats those.
void repeat_row(Call& call, const MatrixCall& request) {
  const Operand dst = call.operand(request.dst);
  const Operand src = call.operand(request.src);
  const std::int64_t columns = request.columns;
  const std::int64_t total = request.rows * columns;
  const std::int64_t period =
      vector_unit_moves(dst) ? std::lcm(columns, lanes_in_block(dst)) : total;
  if (vector_unit_moves(dst) && (period == columns || request.rows == 1)) {
    return copy_to_rows(call, dst, src, request.rows, columns);
  }
  call.begin_scalar_stand_in(kRaggedBroadcast);
  for (std::int64_t column = 0; column < columns; ++column) {
    call.load(advanced(src, column));
    for (std::int64_t index = column; index < std::min(period, total); index += columns) {
      call.store(advanced(dst, index));
    }
  }
  call.flag_pair(Pipe::S, Pipe::V);
  if (total <= period) return;
  copy_to_rows(call, dst, dst, total / period, period);
  copy_to_rows(call, advanced(dst, total - total % period), dst, total % period != 0,
               total % period);
}

// Brcb spreads each element over a block of the scratch, and Copy repeats that block along a row.
void spread_by_blocks(Call& call, const MatrixCall& request) {
  const Operand dst = call.operand(request.dst);
  const Operand src = call.operand(request.src);
  const Local scratch = call.scratch(request.work, request.src.type);
  const Operand work = call.operand(scratch);
  const std::int64_t block = lanes_in_block(dst);
  const std::int64_t step =
      std::clamp(scratch.bytes / kBlockBytes.count() / block * block, block, kRowsPerSpread);
  call.set_mode(MaskMode::Counter);
  call.set_length(request.columns);
  for (std::int64_t row = 0; row < request.rows; row += step) {
    const std::int64_t rows = std::min(step, request.rows - row);
    if (row > 0) call.barrier();
    call.issue(
        vector_op(Opcode::Brcb, work, advanced(src, row), {}, ceil_div(rows, kBlocksPerRepeat)));
    call.barrier();
    call.issue(
        vector_op(Opcode::Copy,
                  with_strides(advanced(dst, row * request.columns), 1, request.columns / block),
                  with_strides(work, 0, 1), {}, rows));
  }
}

// Fills elements [begin, end) with the value register, wherever they start.
void fill_from_register(Call& call, const Operand& dst, std::int64_t begin, std::int64_t end) {
  if (!vector_unit_moves(dst)) {
    for (std::int64_t index = begin; index < end; ++index) call.store(advanced(dst, index));
    return;
  }
  const std::int64_t skipped = begin % lanes_in_block(dst);
  Op fill = vector_op(Opcode::Duplicate, advanced(dst, begin - skipped), {});
  fill.scalar_register = static_cast<std::uint8_t>(Register::Value);
  if (skipped != 0) {
    const std::int64_t head = std::min(end - begin, lanes_in_block(dst) - skipped);
    call.set_mode(MaskMode::Normal);
    call.set_mask(MaskBits{0, low_bits(head) << skipped});
    call.issue(fill);
    begin += head;
    fill[Role::Dst] = advanced(dst, begin);
  }
  if (begin == end) return;
  call.set_mode(MaskMode::Counter);
  call.set_length(end - begin);
  call.issue(fill);
}

void spread_elements(Call& call, const MatrixCall& request) {
  const Operand dst = call.operand(request.dst);
  const std::int64_t block = lanes_in_block(dst);
  if (request.rows > 1 && vector_unit_moves(dst) && request.columns % block == 0 &&
      request.columns / block <= kMostCopyStride) {
    return spread_by_blocks(call, request);
  }
  request.rows == 1 ? call.flag_pair(Pipe::V, Pipe::S)
                    : call.begin_scalar_stand_in(kRaggedBroadcast);
  for (std::int64_t row = 0; row < request.rows; ++row) {
    call.load(advanced(call.operand(request.src), row));
    fill_from_register(call, dst, row * request.columns, (row + 1) * request.columns);
  }
  call.flag_pair(Pipe::S, Pipe::V);
}

void check_broadcast(Call& call, const MatrixCall& request) {
  const Operand src = call.operand(request.src);
  if (!request.along_rows && request.rows > 1 && request.columns % lanes_in_block(src) != 0) {
    call.note(
        Code::Unportable,
        fmt::format(
            "the vendor's Broadcast repeats only rows of whole blocks, and these have {} bytes",
            (size_of(src.type) * request.columns).count()),
        "pad the rows to a multiple of 32 bytes");
  }
  const ByteRange from = bytes_of(src, request.along_rows ? request.rows : request.columns);
  const ByteRange to = bytes_of(call.operand(request.dst), request.rows * request.columns);
  const std::int64_t least = scratch::of_broadcast(request, size_of(src.type).count()).least;
  check_in_place(call, "Broadcast", InPlace::Unpromised, to, from);
  check_scratch(call, "Broadcast", request.work, {least, kBlockBytes.count()}, {to, from});
}

// The scalar unit writes the first block. Each further block, and then each further repeat, adds to
// the one before, and the last one's mask stays.
class Progression {
 public:
  Progression(Call& call, const Operand& dst, double first, double step)
      : call_(call),
        dst_(dst),
        first_(first),
        step_(step),
        block_(lanes_in_block(dst)),
        lanes_(lanes_in_repeat(dst)) {
    if (instruction(Opcode::Adds).types.contains(dst.type)) return;
    call.note(Code::Unportable,
              "the vendor's library makes sequences of half, float, int16 and int32 only",
              "make one of those, and Cast or reinterpret it");
  }

  void fill_count(std::int64_t count) {
    fill_lanes(std::min(count, lanes_));
    for (std::int64_t done = lanes_; done < count; done += lanes_) {
      add(advanced(dst_, done), advanced(dst_, done - lanes_), lanes_,
          std::min(lanes_, count - done));
    }
  }

  void fill_repeats(const Mask& mask, std::int64_t repeats) {
    if (repeats <= 0) return;
    if (mask.bitwise) {
      Lanes::from_bits({mask.high, mask.low}, static_cast<int>(lanes_))
          .for_each([&](std::int64_t lane) { store(lane); });
      call_.flag_pair(Pipe::S, Pipe::V);
    } else {
      check_first_block(static_cast<std::int64_t>(mask.low));
      fill_lanes(std::min<std::int64_t>(static_cast<std::int32_t>(mask.low), lanes_));
    }
    const std::int64_t pitch = dst_.repeat_stride * block_;
    for (std::int64_t repeat = 1; repeat < repeats; ++repeat) {
      add(advanced(dst_, repeat * pitch), advanced(dst_, (repeat - 1) * pitch), lanes_, mask);
    }
  }

 private:
  [[nodiscard]] Operand at_lane(std::int64_t lane) const {
    return advanced(dst_, lane / block_ * dst_.block_stride * block_ + lane % block_);
  }

  void store(std::int64_t lane) {
    call_.store_bits(at_lane(lane), encode(dst_.type, first_ + step_ * static_cast<double>(lane)));
  }

  void add(const Operand& to, const Operand& from, std::int64_t distance, const Mask& mask) {
    call_.set_mask(mask);
    call_.issue(scalar_op(Opcode::Adds, to, from, step_ * static_cast<double>(distance)));
    call_.barrier();
  }

  void fill_lanes(std::int64_t count) {
    for (std::int64_t lane = 0; lane < std::min(count, block_); ++lane) store(lane);
    call_.flag_pair(Pipe::S, Pipe::V);
    for (std::int64_t done = block_; done < count; done += block_) {
      add(at_lane(done), at_lane(done - block_), block_, std::min(block_, count - done));
    }
  }

  void check_first_block(std::int64_t lanes) {
    if (lanes <= 0 || lanes >= block_) return;
    call_.note(Code::Range,
               fmt::format("for a mask below one block, {} lanes, the vendor's CreateVecIndex "
                           "computes its indices from the block before dst",
                           block_),
               "give the mask as two words of bits, or use the count form");
  }

  Call& call_;
  Operand dst_;
  double first_;
  double step_;
  std::int64_t block_;
  std::int64_t lanes_;
};

// The same bytes as elements that Duplicate can write.
Op fill_op(Operand dst, ElementBits bits) {
  if (size_of(dst.type) == Bytes{1}) bits |= bits << bits_of(DataType::U8);
  if (!vector_unit_moves(dst))
    dst.type = size_of(dst.type) == Bytes{1} ? DataType::U16 : DataType::U32;
  Op op = vector_op(Opcode::Duplicate, dst, {});
  op.scalar = bits & low_bits(bits_of(dst.type));
  return op;
}

}  // namespace

void broadcast(const MatrixCall& request, Caller at) {
  enter(at, [&](Call& call) {
    if (request.rows == 0 || request.columns == 0) return;
    check_broadcast(call, request);
    request.along_rows ? spread_elements(call, request) : repeat_row(call, request);
    call.barrier();
    call.restore_mask();
  });
}

void make_indices(const Strided& dst, const Extent& extent, double first, Caller at) {
  enter(at, [&](Call& call) {
    Progression indices(call, call.operand(dst), first, 1);
    extent.counted ? indices.fill_count(extent.count)
                   : indices.fill_repeats(extent.mask, extent.repeat);
  });
}

// Beyond its first block, the library's writes whole blocks.
void progression(const Local& dst, std::int64_t count, double first, double step, Caller at) {
  enter(at, [&](Call& call) {
    const Operand target = call.operand(dst);
    const std::int64_t block = lanes_in_block(target);
    if (count <= block) call.flag_pair(Pipe::V, Pipe::S);
    Progression(call, target, first, step)
        .fill_count(count <= block ? count : align_up(count, block));
    if (count > lanes_in_repeat(target) && count % lanes_in_repeat(target) == 0) call.reset_mask();
  });
}

void fill_global(const Global& dst, std::int64_t count, std::uint64_t bits, int unit, Caller at) {
  enter(at, [&](Call& call) {
    if (count == 0) return;
    const Operand target = call.operand(dst);
    const int word = bits_of(DataType::U32);
    if (target.type == DataType::I64 && bits >> word != (bits & low_bits(word))) {
      call.fail(Code::Range, "the vector unit cannot fill with this 64-bit value",
                "fill with 0 or -1");
    }
    const std::optional<Op> before = call.block().spare_fill;
    const Local spare = call.spare_memory(dst.type);
    const Bytes burst = std::min(Bytes{spare.bytes}, Bytes{unit} * kMaxRepeats);
    const Op fill = fill_op(call.operand(spare), bits);
    // The copy of the call before may still be reading, but the same bytes cannot spoil it.
    Call filling = call;
    if (before && (*before)[Role::Dst].address == fill[Role::Dst].address &&
        before->scalar == fill.scalar &&
        (fill.scalar == 0 || (*before)[Role::Dst].type == fill[Role::Dst].type)) {
      filling.allow(Code::MissingFlag);
    }
    filling.issue_counted(fill, burst / size_of(fill[Role::Dst].type));
    call.block().spare_fill = fill;
    call.flag_pair(Pipe::V, Pipe::Mte3);
    const std::int64_t step = burst / size_of(target.type);
    for (std::int64_t done = 0; done < count; done += step) {
      Op copy = vector_op(Opcode::DataCopyPad, advanced(target, done), call.operand(spare));
      copy.burst.bytes = (size_of(target.type) * std::min(step, count - done)).count();
      copy.set_mode(call.block().atomic);
      call.issue(copy);
    }
  });
}

}  // namespace vusim::abi
