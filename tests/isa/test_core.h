// One core that executes operations as a test issues them, without the assembler.
#pragma once

#include "isa/machine/machine.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/trace_builder.h"

namespace vusim {

inline Op typed_op(Opcode opcode, DataType type, std::int64_t dst, std::int64_t src0 = 0,
                   std::int64_t src1 = 0) {
  Op op = make_op(opcode);
  for (const Role role : kRoles) op[role].type = type;
  op[Role::Dst].address = Bytes{dst};
  op[Role::Src0].address = Bytes{src0};
  op[Role::Src1].address = Bytes{src1};
  return op;
}

class TestCore {
 public:
  explicit TestCore(Arithmetic arithmetic = Arithmetic::Fastest)
      : builder_(std::make_shared<SiteTable>(), 1), machine_(builder_.trace(), arithmetic) {}

  bool issue(const Op& op) {
    const bool legal = builder_.issue(0, op);
    machine_.run();
    return legal;
  }
  void set_mask(MaskMode mode, MaskBits bits) {
    issue(make_op(mode == MaskMode::Counter ? Opcode::SetMaskCount : Opcode::SetMaskNorm));
    Op op = make_op(Opcode::SetVectorMask);
    op.set_mode(MaskForm::Registers);
    op.mask = bits;
    issue(op);
  }
  void set_saturation(bool on) {
    Op op = make_op(Opcode::SetSaturationFlag);
    op.scalar = on ? 1 : 0;
    issue(op);
  }

  template <class Element>
  void write(std::int64_t address, const std::vector<Element>& elements) {
    machine_.write(0, Space::Ub, Bytes{address}, std::as_bytes(std::span(elements)));
  }
  template <class Element>
  std::vector<Element> read(std::int64_t address, std::size_t count) const {
    std::vector<Element> elements(count);
    machine_.read(0, Space::Ub, Bytes{address}, std::as_writable_bytes(std::span(elements)));
    return elements;
  }

  const Trace& trace() { return builder_.trace(); }
  OpRef last_op() { return {0, static_cast<std::uint32_t>(trace().cores[0].size() - 1)}; }

 private:
  TraceBuilder builder_;
  Machine machine_;
};

}  // namespace vusim
