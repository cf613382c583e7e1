#include "tools/ascendc/runtime/calls/compare_register.h"

#include <algorithm>
#include <utility>
#include "isa/table/instruction_table.h"

namespace vusim::abi {
namespace {

CompareWords read_words(Call& call, Bytes address) {
  CompareWords words{};
  call.launch().machine().read(call.launch().core(), Space::Ub, address,
                               std::as_writable_bytes(std::span(words)));
  return words;
}

CompareWords left_by_select(Call& call, const Op& op) {
  const Bytes bits = op[Role::Bits].address;
  if (op.opcode == Opcode::Select && op.mode_as<SelectBits>() == SelectBits::Reuse) {
    return read_words(call, std::clamp(bits, Bytes{0}, kUbBytes));
  }
  const bool scalar = op.opcode == Opcode::SelectScalar;
  const int width = bits_of(scalar ? element_type(op) : DataType::U32);
  std::uint64_t word = 0;
  for (int shift = 0; shift < 64; shift += width) {
    word |= ((scalar ? op.scalar : bits.count()) & low_bits(width)) << shift;
  }
  return {word, word};
}

// Through the last block of the library's reserve.
void load_register(Call& call, const CompareWords& words) {
  const Operand block{.address = kUbBytes - kBlockBytes, .type = DataType::I64};
  call.flag_pair(Pipe::V, Pipe::S);
  call.store_bits(block, words[0]);
  call.store_bits(advanced(block, 1), words[1]);
  call.flag_pair(Pipe::S, Pipe::V);
  call.issue(vector_op(Opcode::SetCmpMask, {}, block));
  call.barrier();
}

}  // namespace

void follow_compare_register(Call& call, const Op& op) {
  std::optional<CompareWords>& pending = call.block().left_by_select;
  const std::optional<Role> role = instruction(op.opcode).traits.compare_register;
  if (role) {
    const std::optional<CompareWords> words = std::exchange(pending, std::nullopt);
    if (words && role != Role::Dst) load_register(call, *words);
  } else if (family_of(op.opcode) == Family::Select) {
    pending = left_by_select(call, op);
  }
}

std::uint64_t compare_register_word(Caller at) {
  return enter(at, [&](Call& call) {
    return call.block().left_by_select.value_or(read_words(call, kCompareRegister.begin))[0];
  });
}

}  // namespace vusim::abi
