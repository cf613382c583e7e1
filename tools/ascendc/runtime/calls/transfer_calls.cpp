// DataCopy and DataCopyPad, from the vendor's units to bytes.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tools/ascendc/runtime/calls/call.h"

namespace vusim::abi {
namespace {

// A length that does not fit stays too large, so that the builder refuses it.
std::uint32_t burst_field(std::int64_t bytes) {
  return static_cast<std::uint32_t>(
      std::min<std::int64_t>(bytes, std::numeric_limits<std::uint32_t>::max() / 2 + 1));
}

std::int64_t whole_blocks_of(Call& call, const Transfer& request) {
  const std::int64_t dropped = request.length % kBlockBytes.count();
  if (dropped != 0) {
    const std::int64_t element = size_of(static_cast<DataType>(request.local.type)).count();
    call.note(Code::DroppedRemainder,
              fmt::format("DataCopy moves whole 32-byte blocks, so it moves {} of these {} "
                          "elements and drops {}",
                          (request.length - dropped) / element, request.length / element,
                          dropped / element),
              "use DataCopyPad, which moves any length");
  }
  return request.length - dropped;
}

Burst burst_of(Call& call, const Transfer& request) {
  if (request.form == Transfer::Form::Count) return {burst_field(whole_blocks_of(call, request))};
  const bool padded = request.form == Transfer::Form::Padded;
  const std::int64_t block = kBlockBytes.count();
  Burst burst{.bytes = burst_field(request.length * (padded ? 1 : block)),
              .left = request.left,
              .right = request.right};
  // With one burst the gaps mean nothing, and kernels leave anything in them.
  if (request.bursts <= 1) return burst;
  const bool src_in_bytes = padded && request.route == Transfer::Route::In;
  const bool dst_in_bytes = padded && request.route == Transfer::Route::Out;
  burst.src_gap = src_in_bytes ? request.src_gap : burst_field(request.src_gap * block);
  burst.dst_gap = dst_in_bytes ? request.dst_gap : burst_field(request.dst_gap * block);
  return burst;
}

void set_ends(Call& call, const Transfer& request, Op& op) {
  const Operand local = call.operand(request.local);
  const Operand other = request.route == Transfer::Route::Within ? call.operand(request.source)
                                                                 : call.operand(request.global);
  const bool out = request.route == Transfer::Route::Out;
  if (request.global.bypasses(out)) op.burst.cache = CacheUse::Off;
  op[Role::Dst] = out ? other : local;
  op[Role::Src0] = out ? local : other;
  DataType type = local.type == DataType::I4 ? DataType::U8 : local.type;
  if (out && call.block().atomic != AtomicMode::None) {
    op.set_mode(call.block().atomic);
    type = call.block().atomic_type.value_or(type);
  }
  op[Role::Dst].type = op[Role::Src0].type = type;
}

// The pad value is a register: `isPad` overwrites it, and later copies find it there.
void set_pads(BlockState& block, const Transfer& request, Op& op) {
  const int bits = bits_of(element_type(op));
  if (request.pad) block.pad_value = bits == bits_of(DataType::I64) ? 0 : request.pad_value;
  if (!block.pad_value || (request.left == 0 && request.right == 0)) return;
  op.burst.has_pad_value = true;
  op.scalar = *block.pad_value & low_bits(bits);
}

}  // namespace

void transfer(const Transfer& request, Caller at) {
  enter(at, [&](Call& call) {
    Op op =
        make_op(request.form == Transfer::Form::Padded ? Opcode::DataCopyPad : Opcode::DataCopy);
    op.burst = burst_of(call, request);
    op.repeat = static_cast<std::uint32_t>(request.bursts);
    // An empty copy may name an optional argument that was not given.
    const bool empty = op.burst.bytes == 0 || op.repeat == 0;
    if (empty && request.route != Transfer::Route::Within &&
        DeviceMemory::instance().find(request.global.base) == nullptr) {
      return;
    }
    set_ends(call, request, op);
    set_pads(call.block(), request, op);
    call.issue(op);
  });
}

void set_pad_value(std::uint64_t bits, Caller at) {
  enter(at, [&](Call& call) { call.block().pad_value = bits; });
}

void set_atomic(Atomic mode, Caller at) {
  enter(at, [&](Call& call) {
    call.block().atomic = static_cast<AtomicMode>(mode);
    call.block().atomic_site = call.site();
  });
}

void set_atomic_type(Type type, Caller at) {
  enter(at, [&](Call& call) { call.block().atomic_type = static_cast<DataType>(type); });
}

const void* find_tiling(const void* tiling, StructType type, Caller at) {
  if (Launch::current() == nullptr) return tiling;
  return enter(at, [&](Call& call) {
    Launch& launch = call.launch();
    if (const void* found = launch.find_tiling ? launch.find_tiling(tiling, type) : nullptr) {
      return found;
    }
    if (tiling == nullptr) {
      call.fail(Code::OutOfBounds, "the tiling data is a null pointer",
                "pass the kernel its tiling");
    }
    const Allocation* allocation = DeviceMemory::instance().find(tiling);
    if (allocation != nullptr && allocation->data == tiling && allocation->size < type.size) {
      call.fail(Code::Input,
                fmt::format("the tiling data has {} bytes, but is read as a struct of {}",
                            allocation->size, type.size),
                "allocate and copy the whole struct");
    }
    return tiling;
  });
}

}  // namespace vusim::abi
