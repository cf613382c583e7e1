// The words in which the library's sequences are written.
#pragma once

#include <initializer_list>

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {

// Instructions on `count` elements, each followed by a barrier.
class Steps {
 public:
  Steps(const Call& call, std::int64_t count) : call_(call), count_(count) {}

  void apply(Opcode opcode, const Operand& dst, const Operand& src0, const Operand& src1 = {}) {
    issue(vector_op(opcode, dst, src0, src1));
  }
  void apply(Opcode opcode, const Operand& dst, const Operand& src, float scalar) {
    Op op = vector_op(opcode, dst, src);
    op.scalar = encode(src.type, scalar);
    issue(op);
  }
  void cast(const Operand& dst, const Operand& src, RoundMode mode = RoundMode::None) {
    Op op = vector_op(Opcode::Cast, dst, src);
    op.set_mode(mode);
    issue(op);
  }
  void fill(const Operand& dst, float value) {
    issue(scalar_op(Opcode::Duplicate, dst, {}, value));
  }
  void clamp(const Operand& dst, const Operand& src, float bound) {
    apply(Opcode::Mins, dst, src, bound);
    apply(Opcode::Maxs, dst, dst, -bound);
  }
  // By Horner's rule; the highest power comes first.
  void polynomial(const Operand& dst, const Operand& x, std::initializer_list<float> factors) {
    const float* factor = factors.begin();
    apply(Opcode::Muls, dst, x, *factor);
    while (++factor != factors.end()) {
      apply(Opcode::Adds, dst, dst, *factor);
      if (factor + 1 != factors.end()) apply(Opcode::Mul, dst, dst, x);
    }
  }
  // For steps that count on reaching infinity.
  [[nodiscard]] Steps allowing_overflow() const { return {call_.allowing(Code::Overflow), count_}; }

 private:
  void issue(Op op) {
    set_dense_strides(op);
    call_.issue_counted(op, count_);
    call_.barrier();
  }

  Call call_;
  std::int64_t count_;
};

// ReduceSum, ReduceMax or ReduceMin; in reduce_calls.cpp.
void reduce(Call& call, const ReduceCall& request);

}  // namespace vusim::abi
