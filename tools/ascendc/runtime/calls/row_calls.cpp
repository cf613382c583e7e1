// The norms and SoftMax, as stand-ins: a row at a time, with its statistics in the scalar unit.
#include <cmath>

#include "tools/ascendc/runtime/calls/portability.h"
#include "tools/ascendc/runtime/calls/steps.h"
#include "vusim_ascendc/scratch_sizes.h"

namespace vusim::abi {
namespace {

Local from_element(Local view, std::int64_t index) {
  view.address += (size_of(static_cast<DataType>(view.type)) * index).count();
  return view;
}

float read_float(Call& call, const Local& element) {
  const Operand operand = call.operand(element);
  return static_cast<float>(decode(operand.type, call.load(operand, Register::Kernel)));
}

void keep_statistic(Call& call, const Local& tensor, std::int64_t row, float value) {
  if (tensor.buffer == kNone) return;
  call.store_bits(call.operand(from_element(tensor, row)), encode(DataType::F32, value));
}

// The sum or the maximum of `count` floats.
float statistic(Call& call, Reduction kind, const Local& values, std::int64_t count,
                const Local& work) {
  reduce(call, {kind, work, values, work, counted(count)});
  const float result = read_float(call, work);
  call.flag_pair(Pipe::S, Pipe::V);
  return result;
}

float reciprocal_root(float square) { return 1 / std::sqrt(square); }

// Gives the scratch, as floats.
Local begin_rows(Call& call, const char* name, const RowsCall& request, scratch::Range need,
                 InPlace rule) {
  const ByteRange dst = bytes_of(call.operand(request.dst), request.rows * request.pitch);
  const ByteRange src = bytes_of(call.operand(request.src), request.rows * request.pitch);
  check_in_place(call, name, rule, dst, src);
  check_scratch(call, name, request.work, {need.least, request.length * scratch::kFloat},
                {dst, src});
  call.recording().note_stand_in(name);
  return call.scratch(request.work, Type::F32);
}

std::int64_t element_bytes(const Local& view) {
  return size_of(static_cast<DataType>(view.type)).count();
}

// One row on its way from the source to the destination. The scratch holds a row of floats, or two
// if the data is half.
class NormRow {
 public:
  NormRow(Call& call, const RowsCall& request, const Local& work, std::int64_t row)
      : call_(call),
        request_(request),
        steps_(call, request.length),
        work_(work),
        result_(from_element(request.dst, row * request.pitch)),
        x_(from_element(request.src, row * request.pitch)),
        y_(result_) {
    if (x_.type == Type::F32) return;
    y_ = from_element(work, request.pitch);
    steps_.cast(call.operand(y_), call.operand(x_));
    x_ = y_;
  }

  float mean() { return mean_of(x_); }
  float mean_square() {
    steps_.apply(Opcode::Mul, call_.operand(work_), call_.operand(x_), call_.operand(x_));
    return mean_of(work_);
  }
  void subtract(float value) {
    steps_.apply(Opcode::Adds, call_.operand(y_), call_.operand(x_), -value);
    x_ = y_;
  }
  void scale_and_store(float factor) {
    steps_.apply(Opcode::Muls, call_.operand(y_), call_.operand(x_), factor);
    combine(Opcode::Mul, request_.gamma);
    combine(Opcode::Add, request_.beta);
    if (result_.type != Type::F32) steps_.cast(call_.operand(result_), call_.operand(y_));
  }

 private:
  float mean_of(const Local& values) {
    return statistic(call_, Reduction::Sum, values, request_.length, work_) /
           static_cast<float>(request_.length);
  }
  void combine(Opcode opcode, const Local& weights) {
    if (weights.buffer == kNone) return;
    const bool widen = weights.type != Type::F32;
    if (widen) steps_.cast(call_.operand(work_), call_.operand(weights));
    steps_.apply(opcode, call_.operand(y_), call_.operand(y_),
                 call_.operand(widen ? work_ : weights));
  }

  Call& call_;
  const RowsCall& request_;
  Steps steps_;
  Local work_;
  Local result_;
  Local x_;
  Local y_;
};

struct RowStatistics {
  float peak;
  float sum;
};

// Halves are widened into the scratch, and their destination serves as scratch meanwhile.
RowStatistics softmax_row(Call& call, const RowsCall& request, const Local& work,
                          std::int64_t row) {
  const Local dst = from_element(request.dst, row * request.pitch);
  const Local src = from_element(request.src, row * request.pitch);
  const bool widen = dst.type != Type::F32;
  const Local x = widen ? work : src;
  const Local y = widen ? work : dst;
  Local spare = widen ? dst : work;
  spare.type = Type::F32;
  Steps steps(call, request.pitch);
  if (widen) steps.cast(call.operand(x), call.operand(src));
  const float peak = statistic(call, Reduction::Max, x, request.length, spare);
  steps.apply(Opcode::Adds, call.operand(y), call.operand(x), -peak);
  steps.apply(Opcode::Exp, call.operand(y), call.operand(y));
  const float sum = statistic(call, Reduction::Sum, y, request.length, spare);
  steps.apply(Opcode::Muls, call.operand(y), call.operand(y), 1 / sum);
  if (widen) steps.cast(call.operand(dst), call.operand(y), RoundMode::Round);
  return {peak, sum};
}

void fill_elements(Call& call, const Operand& first, std::int64_t count, float value) {
  call.issue_counted(scalar_op(Opcode::Duplicate, first, {}, value), count);
}

void fill_block(Call& call, const Local& tensor, std::int64_t block, float value) {
  if (tensor.buffer == kNone) return;
  const Operand first = call.operand(tensor);
  fill_elements(call, advanced(first, block * lanes_in_block(first)), lanes_in_block(first), value);
}

}  // namespace

void rms_norm(const RowsCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const auto need = scratch::of_rms_norm(request.rows, request.pitch, element_bytes(request.src));
    const Local work = begin_rows(call, "RmsNorm", request, need, InPlace::Works);
    for (std::int64_t index = 0; index < request.rows; ++index) {
      NormRow row(call, request, work, index);
      row.scale_and_store(reciprocal_root(row.mean_square() + request.epsilon));
    }
  });
}

void layer_norm(const RowsCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const auto need =
        scratch::of_layer_norm(request.rows, request.pitch, element_bytes(request.src));
    const Local work = begin_rows(call, "LayerNorm", request, need, InPlace::Unpromised);
    for (std::int64_t index = 0; index < request.rows; ++index) {
      NormRow row(call, request, work, index);
      const float mean = row.mean();
      row.subtract(mean);
      const float variance = row.mean_square();
      const float rstd = reciprocal_root(variance + request.epsilon);
      keep_statistic(call, request.means, index, mean);
      keep_statistic(call, request.variances, index, variance);
      keep_statistic(call, request.rstds, index, rstd);
      call.flag_pair(Pipe::S, Pipe::V);
      row.scale_and_store(rstd);
    }
  });
}

void normalize(const RowsCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const std::int64_t weight =
        request.gamma.buffer == kNone ? scratch::kFloat : element_bytes(request.gamma);
    const auto need = scratch::of_normalize(request.rows, request.pitch, weight);
    const Local work = begin_rows(call, "Normalize", request, need, InPlace::Unpromised);
    call.flag_pair(Pipe::V, Pipe::S);
    for (std::int64_t index = 0; index < request.rows; ++index) {
      const float mean = read_float(call, from_element(request.means, index));
      const float variance = read_float(call, from_element(request.variances, index));
      const float rstd = reciprocal_root(variance + request.epsilon);
      keep_statistic(call, request.rstds, index, rstd);
      call.flag_pair(Pipe::S, Pipe::V);
      NormRow row(call, request, work, index);
      row.subtract(mean);
      row.scale_and_store(rstd);
    }
  });
}

void softmax(const RowsCall& request, const Local& sums, const Local& peaks, Caller at) {
  enter(at, [&](Call& call) {
    const auto need = scratch::of_softmax(request.rows, request.pitch, element_bytes(request.src));
    const Local work = begin_rows(call, "SoftMax", request, need, InPlace::Works);
    for (std::int64_t index = 0; index < request.rows; ++index) {
      const RowStatistics row = softmax_row(call, request, work, index);
      fill_block(call, sums, index, row.sum);
      fill_block(call, peaks, index, row.peak);
    }
  });
}

bool replace_rows(const RowsCall& request, const Local& peaks, std::uint64_t bits, float value,
                  Caller at) {
  return enter(at, [&](Call& call) {
    call.recording().note_stand_in("AdjustSoftMaxRes");
    call.flag_pair(Pipe::V, Pipe::S);
    const Operand first = call.operand(peaks);
    bool replaced = false;
    for (std::int64_t row = 0; row < request.rows; ++row) {
      if (call.load(advanced(first, row * lanes_in_block(first)), Register::Kernel) != bits)
        continue;
      fill_elements(call, advanced(call.operand(request.dst), row * request.pitch), request.length,
                    value);
      replaced = true;
    }
    call.flag_pair(Pipe::S, Pipe::V);
    return replaced;
  });
}

}  // namespace vusim::abi
