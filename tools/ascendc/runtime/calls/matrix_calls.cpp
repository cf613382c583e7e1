// The reductions of a matrix: Sum, Mean and the AR and RA patterns. Sums add in the order of the
// vendor's library, so they give its bits.
#include <algorithm>
#include <bit>

#include "tools/ascendc/runtime/calls/portability.h"
#include "vusim_ascendc/scratch_sizes.h"

namespace vusim::abi {
namespace {

constexpr std::int64_t kMostBinaryStride = 255;
// The most rows per instruction that keep the next one's results on a block boundary.
constexpr std::int64_t kRowsPerInstruction = 240;

struct Matrix {
  Operand first;
  std::int64_t pitch = 0;  // in elements; a whole number of blocks

  [[nodiscard]] std::int64_t pitch_blocks() const { return pitch / lanes_in_block(first); }
  [[nodiscard]] Operand at(std::int64_t row, std::int64_t column = 0) const {
    return advanced(first, row * pitch + column);
  }
  // For an instruction that takes one row in each repeat.
  [[nodiscard]] Operand rows_from(std::int64_t row, std::int64_t column = 0) const {
    return with_strides(at(row, column), 1, pitch_blocks());
  }
  [[nodiscard]] Matrix from_column(std::int64_t column) const { return {at(0, column), pitch}; }
};

struct ReduceOpcodes {
  Opcode pairwise;
  Opcode block;
  Opcode whole;
};

ReduceOpcodes opcodes_of(Reduction kind) {
  if (kind == Reduction::Max) return {Opcode::Max, Opcode::BlockReduceMax, Opcode::WholeReduceMax};
  if (kind == Reduction::Min) return {Opcode::Min, Opcode::BlockReduceMin, Opcode::WholeReduceMin};
  return {Opcode::Add, Opcode::BlockReduceSum, Opcode::WholeReduceSum};
}

std::int64_t power_of_two_below(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count - 1)));
}

// Each step ends with a barrier, so that the next may read what it wrote.
class MatrixReduction {
 public:
  MatrixReduction(Call& call, Reduction kind, const MatrixCall& request)
      : call_(call),
        request_(request),
        opcodes_(opcodes_of(kind)),
        dst_(call.operand(request.dst)),
        src_{call.operand(request.src), align_up(request.columns, lanes_in_block(dst_))},
        lanes_(lanes_in_repeat(dst_)) {}

  void reduce_each_row() {
    if (request_.columns <= lanes_) return reduce_short_rows(src_, request_.columns);
    opcodes_.pairwise == Opcode::Add ? sum_long_rows() : accumulate_long_rows();
  }

  // Folds the later rows onto the earlier ones, by powers of two.
  void reduce_each_column() {
    Matrix from = src_;
    std::int64_t rows = request_.rows;
    if (rows == 1) return counted(Opcode::Copy, dst_, from.first, {}, request_.columns);
    while (rows > 2) {
      const std::int64_t kept = power_of_two_below(rows);
      const Matrix to = request_.reuse_source ? src_ : Matrix{work(), src_.pitch};
      const std::int64_t folded = rows - kept;
      if (to.first != from.first && folded < kept) {
        counted(Opcode::Copy, to.at(folded), from.at(folded), {}, (kept - folded) * to.pitch);
      }
      counted(opcodes_.pairwise, to.first, from.first, from.at(kept), folded * to.pitch);
      from = to;
      rows = kept;
    }
    counted(opcodes_.pairwise, dst_, from.first, from.at(1), request_.columns);
  }

 private:
  Operand work() { return call_.operand(call_.scratch(request_.work, request_.src.type)); }

  void counted(Opcode opcode, const Operand& dst, const Operand& a, const Operand& b,
               std::int64_t count) {
    call_.set_mode(MaskMode::Counter);
    call_.set_length(count);
    call_.issue(is_reduction(opcode) ? reduction_op(opcode, dst, a) : vector_op(opcode, dst, a, b));
    call_.barrier();
  }

  void reduce_short_rows(const Matrix& matrix, std::int64_t columns) {
    if (columns == matrix.pitch && matrix.pitch_blocks() == 1) {
      return counted(opcodes_.block, dst_, matrix.first, {}, request_.rows * columns);
    }
    call_.set_mode(MaskMode::Normal);
    call_.set_length(columns);
    for (std::int64_t row = 0; row < request_.rows; row += kRowsPerInstruction) {
      call_.issue(reduction_op(opcodes_.whole, advanced(dst_, row), matrix.rows_from(row),
                               std::min(request_.rows - row, kRowsPerInstruction),
                               ReduceOrder::Value));
    }
    call_.barrier();
  }

  // The first `columns` of the source, where they may be overwritten.
  Matrix front_of_source(std::int64_t columns) {
    if (request_.reuse_source) return src_;
    const Matrix copy{work(), columns};
    Op op = vector_op(Opcode::DataCopy, copy.first, src_.first, {}, request_.rows);
    op.burst.bytes = (size_of(dst_.type) * columns).count();
    op.burst.src_gap = (size_of(dst_.type) * (src_.pitch - columns)).count();
    call_.issue(op);
    call_.barrier();
    return copy;
  }

  // A strip of all rows at a time if that takes fewer instructions, or else a row at a time.
  void fold(const Matrix& onto, const Matrix& rest, std::int64_t columns) {
    const std::int64_t rows = request_.rows;
    const bool by_strips =
        ceil_div(columns, lanes_) < rows && rest.pitch_blocks() <= kMostBinaryStride;
    call_.set_mode(by_strips ? MaskMode::Normal : MaskMode::Counter);
    const std::int64_t width = by_strips ? lanes_ : columns;
    const std::int64_t height = by_strips ? kMaxRepeats : 1;
    for (std::int64_t column = 0; column < columns; column += width) {
      call_.set_length(std::min(width, columns - column));
      for (std::int64_t row = 0; row < rows; row += height) {
        const Operand sum = by_strips ? onto.rows_from(row, column) : onto.at(row);
        const Operand term = by_strips ? rest.rows_from(row, column) : rest.at(row);
        call_.issue(vector_op(opcodes_.pairwise, sum, sum, term, std::min(height, rows - row)));
      }
    }
    call_.barrier();
  }

  void accumulate_long_rows() {
    const Matrix best = front_of_source(lanes_);
    for (std::int64_t column = lanes_; column < request_.columns; column += lanes_) {
      fold(best, src_.from_column(column), std::min(lanes_, request_.columns - column));
    }
    reduce_short_rows(best, lanes_);
  }

  // The excess over a power of two goes onto the front, and then neighbours pair up. Every
  // reduction instruction pairs neighbours, so the choice among them changes no bit.
  void sum_long_rows() {
    std::int64_t columns = power_of_two_below(request_.columns);
    Matrix sums = front_of_source(columns);
    fold(sums, src_.from_column(columns), request_.columns - columns);
    if (sums.pitch == columns) {
      for (; columns > lanes_; columns /= 2) {
        counted(Opcode::PairReduceSum, sums.first, sums.first, {}, request_.rows * columns);
      }
      counted(Opcode::BlockReduceSum, sums.first, sums.first, {}, request_.rows * columns);
      sums.pitch = columns = kBlocksPerRepeat;
    }
    for (; columns > lanes_; columns /= lanes_) {
      call_.set_mode(MaskMode::Counter);
      call_.set_length(columns);
      for (std::int64_t row = 0; row < request_.rows; ++row) {
        call_.issue(reduction_op(Opcode::WholeReduceSum, sums.at(row), sums.at(row)));
      }
      call_.barrier();
    }
    reduce_short_rows(sums, columns);
  }

  Call& call_;
  const MatrixCall& request_;
  ReduceOpcodes opcodes_;
  Operand dst_;
  Matrix src_;
  std::int64_t lanes_;
};

void divide_results(Call& call, const Operand& results, std::int64_t count, std::int64_t terms) {
  call.issue_counted(scalar_op(Opcode::Muls, results, results, 1 / static_cast<float>(terms)),
                     count);
}

void sum_one_row(Call& call, const MatrixCall& request, const Operand& dst, Operand terms) {
  std::int64_t count = request.columns;
  for (; count > lanes_in_repeat(dst); count = ceil_div(count, lanes_in_repeat(dst))) {
    const Operand work = call.operand(call.scratch(request.work, request.src.type));
    call.set_length(count);
    call.issue(reduction_op(Opcode::WholeReduceSum, work, terms));
    call.barrier();
    terms = work;
  }
  if (count != request.columns) call.set_length(count);
  call.issue(reduction_op(Opcode::WholeReduceSum, dst, terms));
  if (count != request.columns) call.barrier();
}

void check_matrix(Call& call, std::string_view name, const MatrixCall& request, std::int64_t pitch,
                  ScratchUse use) {
  const ByteRange dst =
      bytes_of(call.operand(request.dst), request.along_rows ? request.rows : request.columns);
  const ByteRange src = bytes_of(call.operand(request.src), request.rows * pitch);
  check_in_place(call, name, InPlace::Unpromised, dst, src);
  check_scratch(call, name, request.work, use, {dst, src});
}

}  // namespace

void reduce_matrix(Reduction kind, const MatrixCall& request, Caller at) {
  enter(at, [&](Call& call) {
    constexpr const char* kNames[] = {"ReduceSum", "ReduceMax", "ReduceMin", "ReduceMean"};
    if (request.rows == 0 || request.columns == 0) return;
    if (kind == Reduction::Sum || kind == Reduction::Mean) {
      if (request.src.type != Type::F32) {
        call.fail(Code::Range, "a pattern ReduceSum or ReduceMean takes only float", "Cast first");
      }
    }
    if (!request.rows_padded) {
      call.note(
          Code::Unportable,
          "an A2 takes only srcInnerPad = true: each row starts on a block, whatever is passed",
          "pad the rows to whole blocks, and pass true");
    }
    const Operand src = call.operand(request.src);
    const std::int64_t least = scratch::of_reduction(kind, request, size_of(src.type).count());
    check_matrix(call, kNames[static_cast<int>(kind)], request,
                 align_up(request.columns, lanes_in_block(src)),
                 {least, request.rows > 2 ? kBlockBytes.count() : 0});
    MatrixReduction reduction(call, kind, request);
    request.along_rows ? reduction.reduce_each_row() : reduction.reduce_each_column();
    if (kind != Reduction::Mean) return call.restore_mask();
    divide_results(call, call.operand(request.dst),
                   request.along_rows ? request.rows : request.columns,
                   request.along_rows ? request.columns : request.rows);
  });
}

void sum_rows(const MatrixCall& request, std::int64_t pitch, bool mean, Caller at) {
  enter(at, [&](Call& call) {
    const Operand dst = call.operand(request.dst);
    const Matrix src{call.operand(request.src), pitch};
    // Rows of one repeat need none, and the vendor's Mean asks for less than it writes.
    const std::int64_t size = size_of(dst.type).count();
    const std::int64_t least = mean ? kBlockBytes.count() : scratch::of_sum(request.columns, size);
    check_matrix(call, mean ? "Mean" : "Sum", request, pitch,
                 {least, request.columns > lanes_in_repeat(dst) ? size : 0});
    call.set_mode(MaskMode::Counter);
    if (request.columns <= lanes_in_repeat(dst)) call.set_length(request.columns);
    for (std::int64_t row = 0; row < request.rows; ++row) {
      sum_one_row(call, request, advanced(dst, row), src.at(row));
    }
    if (!mean) return call.restore_mask();
    call.barrier();
    divide_results(call, dst, request.rows, request.columns);
  });
}

}  // namespace vusim::abi
