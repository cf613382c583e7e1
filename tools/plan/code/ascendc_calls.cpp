#include "tools/plan/code/ascendc_calls.h"

#include <fmt/core.h>

#include <cmath>

#include <algorithm>
#include "sim/report/text.h"
#include "tools/plan/code/layout.h"

namespace vusim::plan {
namespace {

class CallWriter {
 public:
  CallWriter(const Plan& plan, const Call& call, Api api)
      : plan_(plan),
        call_(call),
        op_(call.op),
        api_(api),
        name_(name_of(op_.opcode)),
        type_(cpp_type(element_type(op_))) {}

  [[nodiscard]] std::string text() const {
    if (is_reduction(op_.opcode)) return reduction();
    if (uses_mask(op_.opcode) && instruction(op_.opcode).family != Family::Select) {
      return elementwise();
    }
    switch (op_.opcode) {
      case Opcode::Brcb:
        return fmt::format("Brcb({}, {}, {{1, 8}})", operands(), repeats());
      case Opcode::Compare:
      case Opcode::CompareScalar:
        return comparison();
      case Opcode::Select:
      case Opcode::SelectScalar:
        return selection();
      case Opcode::DataCopy:
        return local_copy();
      case Opcode::DataCopyPad:
        return padded_copy();
      case Opcode::SetVectorMask:
        return mask();
      case Opcode::PipeBarrier:
        return fmt::format("PipeBarrier<PIPE_{}>()", name_of(op_.barrier));
      case Opcode::SetFlag:
      case Opcode::WaitFlag:
        return flag();
      default:
        return fmt::format("{}()", name_);
    }
  }

 private:
  [[nodiscard]] std::string tensor(Role role) const {
    const std::string& name = plan_.buffer_of(op_[role]).name;
    const Expr index = plan_.index_of(call_, role);
    return index.is(0) ? name : fmt::format("{}[{}]", name, index.text(Language::Cpp));
  }

  [[nodiscard]] std::string operands() const {
    std::vector<std::string> tensors;
    for (const Role role : {Role::Dst, Role::Bits, Role::Src0, Role::Src1}) {
      if (has_operand(op_.opcode, role)) tensors.push_back(tensor(role));
    }
    if (std::ranges::count(instruction(op_.opcode).arguments, Argument::Scalar) > 0) {
      tensors.push_back(scalar());
    }
    return join(tensors, ", ");
  }

  [[nodiscard]] std::string repeats() const {
    return call_.field(Field::Repeat).text(Language::Cpp);
  }

  [[nodiscard]] std::string comparison() const {
    constexpr std::array<std::string_view, 6> kModes{"LT", "GT", "EQ", "LE", "GE", "NE"};
    const bool renamed = op_.opcode == Opcode::CompareScalar && api_ == Api::New;
    if (op_.opcode == Opcode::Compare && op_[Role::Src1].repeat_stride == 0) {
      return fmt::format("Compare({}, CMPMODE::{}, uint64_t{{{}}}, {}, {{{}}})", operands(),
                         kModes[op_.mode], repeat_lanes(element_type(op_)),
                         narrowed("uint8_t", call_.field(Field::Repeat)), strides());
    }
    const Expr count = call_.field(Field::Repeat) * repeat_lanes(element_type(op_));
    return fmt::format("{}({}, CMPMODE::{}, {})", renamed ? "Compares" : name_, operands(),
                       kModes[op_.mode], count.text(Language::Cpp));
  }

  // The vendor's Select sets the mask whatever `isSetMask` says.
  [[nodiscard]] std::string selection() const {
    return fmt::format("Select({}, SELMODE::VSEL_TENSOR_{}_MODE, {})", operands(),
                       op_.opcode == Opcode::Select ? "TENSOR" : "SCALAR",
                       call_.argument.text(Language::Cpp));
  }

  // The block strides of all the operands, then their repeat strides.
  [[nodiscard]] std::string strides() const {
    std::vector<std::string> numbers;
    for (const auto stride : {&Operand::block_stride, &Operand::repeat_stride}) {
      for (const Role role : {Role::Dst, Role::Src0, Role::Src1}) {
        if (has_operand(op_.opcode, role)) numbers.push_back(std::to_string(op_[role].*stride));
      }
    }
    return join(numbers, ", ");
  }

  [[nodiscard]] std::string scalar() const {
    if (call_.scalar)
      return fmt::format("static_cast<float>({})", call_.scalar->text(Language::Cpp));
    const auto value = static_cast<float>(decode(scalar_type(op_), op_.scalar));
    std::string number = fmt::format("{}", value);
    number += number.find_first_of(".e") == std::string::npos ? ".0f" : "f";
    if (std::isinf(value)) number = fmt::format("{}__builtin_inff()", value < 0 ? "-" : "");
    if (std::isnan(value)) number = "__builtin_nanf(\"\")";
    return scalar_type(op_) == DataType::F32 ? number
                                             : fmt::format("static_cast<half>({})", number);
  }

  [[nodiscard]] std::string elementwise() const {
    std::string arguments = operands();
    if (op_.opcode == Opcode::Cast) {
      arguments += op_.mode_as<RoundMode>() == RoundMode::None ? ", RoundMode::CAST_NONE"
                                                               : ", RoundMode::CAST_RINT";
    }
    const std::string types = has_two_types(op_.opcode)
                                  ? fmt::format("{}, {}", cpp_type(op_[Role::Dst].type), type_)
                                  : type_;
    return fmt::format("{}<{}, false>({}, MASK_PLACEHOLDER, {}, {})", name_, types, arguments,
                       repeats(),
                       op_.opcode == Opcode::Duplicate ? strides() : "{" + strides() + "}");
  }

  [[nodiscard]] std::string reduction() const {
    const Instruction& row = instruction(op_.opcode);
    const bool sums = name_.ends_with("Sum");
    const bool whole = row.family == Family::WholeReduce;
    if (whole && sums && op_.mode_as<SumTarget>() == SumTarget::Accumulator) {
      // The mask is the count. But the vendor's call returns at once on 0, as MASK_PLACEHOLDER is.
      return fmt::format("ReduceSum<{}, false>({}, {}, 1)", type_, operands(), tensor(Role::Dst));
    }
    const std::string tail = fmt::format(
        "{}, {}, {}{}", op_[Role::Dst].repeat_stride, op_[Role::Src0].block_stride,
        op_[Role::Src0].repeat_stride, whole && !sums ? ", ReduceOrder::ORDER_ONLY_VALUE" : "");
    const std::string counts = api_ == Api::Old && !whole
                                   ? fmt::format("{}, MASK_PLACEHOLDER", repeats())
                                   : fmt::format("MASK_PLACEHOLDER, {}", repeats());
    if (api_ == Api::Old) {
      return fmt::format("{}<{}, false>({}, {}, {})", name_, type_, operands(), counts, tail);
    }
    const std::string_view family = row.new_name.substr(0, row.new_name.size() - sizeof "Sum" + 1);
    const std::string_view kind = sums ? "SUM" : name_.ends_with("Max") ? "MAX" : "MIN";
    return fmt::format("{0}<ReduceType::{1}, {2}, {2}, false>({3}, {4}, {5})", family, kind, type_,
                       operands(), counts, tail);
  }

  [[nodiscard]] std::string local_copy() const {
    const auto blocks = [](std::uint32_t bytes) { return Bytes{bytes} / kBlockBytes; };
    return fmt::format("DataCopy({}, DataCopyParams{{{}, {}, {}, {}}})", operands(), op_.repeat,
                       blocks(op_.burst.bytes), blocks(op_.burst.src_gap),
                       blocks(op_.burst.dst_gap));
  }

  static std::string narrowed(std::string_view type, const Expr& value) {
    const std::string text = value.text(Language::Cpp);
    return value.constant() ? text : fmt::format("static_cast<{}>({})", type, text);
  }

  // Gaps count bytes in global memory, and blocks in the Unified Buffer.
  [[nodiscard]] std::string padded_copy() const {
    const auto gap = [&](Field field, Role role) {
      const Bytes unit = op_[role].space == Space::Ub ? kBlockBytes : Bytes{1};
      return narrowed("uint32_t", call_.field(field) / unit.count());
    };
    const bool loads = op_[Role::Dst].space == Space::Ub;
    return fmt::format("DataCopyPad({}, DataCopyExtParams{{{}, {}, {}, {}, 0}}{})", operands(),
                       narrowed("uint16_t", call_.field(Field::Repeat)),
                       narrowed("uint32_t", call_.field(Field::BurstBytes)),
                       gap(Field::SrcGap, Role::Src0), gap(Field::DstGap, Role::Dst),
                       loads ? fmt::format(", DataCopyPadExtParams<{}>{{}}", type_) : "");
  }

  [[nodiscard]] std::string mask() const {
    const std::string type = cpp_type(op_[Role::Src0].type);
    if (op_.mode_as<MaskForm>() == MaskForm::Registers) {
      return fmt::format("SetVectorMask<{}>({:#x}, {:#x})", type, op_.mask.high, op_.mask.low);
    }
    return fmt::format("SetVectorMask<{}{}>({})", type,
                       op_.mask_mode == MaskMode::Counter ? ", MaskMode::COUNTER" : "",
                       call_.argument.text(Language::Cpp));
  }

  [[nodiscard]] std::string flag() const {
    const std::string id = call_.argument.constant()
                               ? fmt::format("EVENT_ID{}", call_.argument.evaluate())
                               : narrowed("event_t", call_.argument);
    return fmt::format("{}<HardEvent::{}_{}>({})", name_, name_of(op_.flag.from),
                       name_of(op_.flag.to), id);
  }

  const Plan& plan_;
  const Call& call_;
  const Op& op_;
  Api api_;
  std::string_view name_;
  std::string type_;
};

}  // namespace

std::string cpp_type(DataType type) {
  if (type == DataType::Bf16) return "bfloat16_t";
  if (is_float(type)) return type == DataType::F16 ? "half" : "float";
  return fmt::format("{}int{}_t", is_unsigned(type) ? "u" : "", bits_of(type));
}

std::vector<std::string> ascendc_calls(const Plan& plan, const Call& call, Api api) {
  if (call.implied) return {};
  std::string text = CallWriter(plan, call, api).text();
  if (!is_transfer(call.op.opcode) || call.op.mode_as<AtomicMode>() == AtomicMode::None) {
    return {std::move(text)};
  }
  constexpr std::array<std::string_view, 4> kAtomicNames{"None", "Add", "Max", "Min"};
  return {
      fmt::format("SetAtomic{}<{}>()", kAtomicNames[call.op.mode], cpp_type(element_type(call.op))),
      std::move(text), api == Api::Old ? "SetAtomicNone()" : "DisableDmaAtomic()"};
}

}  // namespace vusim::plan
