// One call that a kernel makes, and the instructions that it issues at the caller's line.
#pragma once

#include <cstdint>
#include <new>
#include <string>

#include "tools/ascendc/runtime/launch.h"

namespace vusim::abi {

static_assert(static_cast<int>(Type::I4) == static_cast<int>(DataType::I4));
static_assert(static_cast<int>(Unit::All) == static_cast<int>(Pipe::All));
static_assert(static_cast<int>(Atomic::Min) == static_cast<int>(AtomicMode::Min));

// The scalar registers through which values pass, so that a launch written out as `.vasm` still
// computes its results from its inputs.
enum class Register : std::uint8_t { Value, Other, Index, Kernel = kCppRegister };

inline std::int64_t lanes_in_block(const Operand& operand) {
  return kBlockBytes / size_of(operand.type);
}
inline std::int64_t lanes_in_repeat(const Operand& operand) {
  return kRepeatBytes / size_of(operand.type);
}
inline Operand advanced(Operand operand, std::int64_t elements) {
  operand.address += size_of(operand.type) * elements;
  return operand;
}
inline ByteRange bytes_of(const Operand& first, std::int64_t elements) {
  return {first.address, advanced(first, elements).address};
}
inline Operand with_strides(Operand operand, std::int64_t block, std::int64_t repeat) {
  operand.block_stride = static_cast<std::uint16_t>(block);
  operand.repeat_stride = static_cast<std::uint16_t>(repeat);
  return operand;
}

Op vector_op(Opcode opcode, const Operand& dst, const Operand& src0, const Operand& src1 = {},
             std::int64_t repeat = 1);
Op scalar_op(Opcode opcode, const Operand& dst, const Operand& src, double scalar,
             std::int64_t repeat = 1);
// Its results are packed; a maximum or a minimum is laid out as `order` says.
Op reduction_op(Opcode opcode, const Operand& dst, const Operand& src, std::int64_t repeat = 1,
                ReduceOrder order = ReduceOrder::ValueIndex);

class Call {
 public:
  Call(Launch& launch, Caller at);

  Launch& launch() { return launch_; }
  Recording& recording() { return launch_.recording(); }
  BlockState& block() { return launch_.block(); }
  [[nodiscard]] SiteId site() const { return site_; }

  Operand operand(const Local& view);
  Operand operand(const Strided& view);
  Operand operand(const Global& view) { return launch_.gm_operand(view, site_); }
  // All the UB behind the last buffer.
  ByteRange spare_range();
  Local spare_memory(Type type);
  // A library call's scratch, in elements of `type`: `given`, or else the spare memory.
  Local scratch(const Local& given, Type type);

  bool issue(Op op);
  // The same call, for instructions of which the kernel's author need not hear this.
  [[nodiscard]] Call allowing(Code code) const {
    Call copy = *this;
    copy.allow(code);
    return copy;
  }
  // Waives a finding for what the call issues from here on.
  void allow(Code code) { site_ = launch_.sites().allowing(site_, code); }

  void set_mode(MaskMode mode);
  void set_mask(MaskBits bits);
  // Lanes in normal mode, elements in counter mode.
  void set_length(std::int64_t length);
  // A mask argument: a continuous one becomes bits whatever the mode.
  void set_mask(const Mask& mask);
  void reset_mask();
  // What every count form ends with: normal mode and all lanes on.
  void restore_mask();
  // The count form of one instruction.
  void issue_counted(const Op& op, std::int64_t count);

  void barrier(Pipe pipe = Pipe::V);
  void issue_flag(Opcode opcode, Flag flag);
  // The lowest id that nothing holds.
  Flag free_flag(Pipe from, Pipe to);
  // A set, followed at once by its wait.
  void flag_pair(Pipe from, Pipe to);

  // From here the scalar unit does a vector instruction's work, which the report mentions. Like
  // that instruction it may move undefined data without complaint.
  void begin_scalar_stand_in(const char* interface);

  ElementBits load(const Operand& element, Register into = Register::Value);
  ElementBits load_accumulator(DataType type, Register into = Register::Value);
  void store(const Operand& element, Register from = Register::Value);
  void store_bits(const Operand& element, ElementBits bits);

  [[nodiscard]] Diagnostic finding(Code code, std::string message, std::string fix) const {
    return launch_.diagnose_at(code, site_, std::move(message), std::move(fix));
  }
  // Reported once for the line; the kernel goes on.
  void note(Code code, const std::string& message, const std::string& fix) {
    recording().note(code, site_, [&] { return finding(code, message, fix); });
  }
  [[noreturn]] void fail(Code code, std::string message, std::string fix) {
    launch_.fail(finding(code, std::move(message), std::move(fix)));
  }
  [[noreturn]] void fail_unsupported(std::string_view interface);

 private:
  void tolerate_surplus(Op& op, Role role);

  Launch& launch_;
  SiteId site_;
};

// Ends the program if the host's code makes a kernel's call.
Launch& calling_launch(Caller at);

// The way into the runtime for every call of a kernel. If the launch ends, it does not return.
template <class Body>
auto enter(Caller at, const Body& body) {
  Launch& launch = calling_launch(at);
  try {
    const Scheduler::InRuntime guard;
    Call call(launch, at);
    try {
      return body(call);
    } catch (const std::bad_alloc&) {
      call.fail(Code::Limit, "the host has no memory left for this launch", "use a smaller shape");
    }
  } catch (const BlockAbandoned&) {
    // The jump comes after the handler, so that the exception is destroyed.
  }
  Scheduler::abandon_block();
}

}  // namespace vusim::abi
