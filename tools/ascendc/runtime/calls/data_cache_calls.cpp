// The calls that go past the scalar unit's data cache, or clean it. The values are those of a
// coherent memory; the checker finds where the chip's could differ.
#include "isa/trace/data_cache.h"
#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {

std::uint64_t get_value_uncached(const Global& element, Caller at) {
  return enter(at, [&](Call& call) -> ElementBits {
    Op op = vector_op(Opcode::GetValue, {}, call.operand(element));
    op.result_registers[0] = kCppRegister;
    op.burst.cache = CacheUse::Off;
    return call.issue(op) ? call.launch().machine().last_read(call.launch().core()) : 0;
  });
}

void set_value_uncached(const Global& element, std::uint64_t bits, Caller at) {
  enter(at, [&](Call& call) {
    Op op = vector_op(Opcode::SetValue, call.operand(element), {});
    op.scalar = bits & low_bits(bits_of(op[Role::Dst].type));
    op.burst.cache = CacheUse::Off;
    call.issue(op);
  });
}

void clean_data_cache(const Global& line, bool everything, Caller at) {
  enter(at, [&](Call& call) {
    if (!everything && DeviceMemory::instance().find(line.base) == nullptr) return;
    Op op = make_op(Opcode::Discard);
    op.set_mode(everything ? Cleaning::Everything : Cleaning::Line);
    op.site = call.site();
    if (!everything) op[Role::Dst] = call.operand(line);
    call.launch().issue(op);
  });
}

}  // namespace vusim::abi
