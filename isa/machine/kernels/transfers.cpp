// DataCopy and DataCopyPad between global memory and the Unified Buffer.
#include <cmath>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

void fill_elements(std::byte* begin, const std::byte* end, Bytes size, ElementBits bits) {
  for (; begin < end; begin += size.count()) std::memcpy(begin, &bits, size.count());
}

void copy_in(Step& step, const GlobalMemory& gm, std::int64_t index) {
  const Burst& burst = step.op.burst;
  const Bytes size = size_of(element_type(step.op));
  std::byte* begin = step.core.at(step[Role::Dst].address(index, 0));
  std::byte* data = begin + (size * burst.left).count();
  const std::byte* end = begin + step[Role::Dst].repeats.body.span();
  gm.read(step[Role::Src0].address(index, 0), {data, burst.bytes});

  // Without pads, the rest of the last block repeats the burst's first element.
  ElementBits filler = step.scalar;
  if (burst.left + burst.right == 0) std::memcpy(&filler, data, size.count());
  fill_elements(begin, data, size, filler);
  fill_elements(data + burst.bytes, end, size, filler);
}

ElementBits combine_atomically(Step& step, ElementBits old, ElementBits added, Overflow place) {
  const DataType type = element_type(step.op);
  const auto mode = step.op.mode_as<AtomicMode>();
  if (!is_float(type)) {
    if (mode == AtomicMode::Add) return old + added;
    const bool added_is_larger = decode_integer(type, added) > decode_integer(type, old);
    return added_is_larger == (mode == AtomicMode::Max) ? added : old;
  }
  const auto a = static_cast<float>(decode(type, old));
  const auto b = static_cast<float>(decode(type, added));
  double exact = static_cast<double>(a) + b;
  if (mode != AtomicMode::Add) exact = mode == AtomicMode::Max ? larger_of(a, b) : smaller_of(a, b);
  const ElementBits result = encode(type, exact);
  if (std::isfinite(exact) && std::isinf(decode(type, result))) step.note(place);
  // Saturation reaches bf16 only in a Cast.
  return type == DataType::F16 ? step.settle(type, result) : result;
}

void copy_out(Step& step, GlobalMemory& gm, std::int64_t index) {
  const std::span<const std::byte> data(step.core.at(step[Role::Src0].address(index, 0)),
                                        step.op.burst.bytes);
  const Bytes address = step[Role::Dst].address(index, 0);
  if (!reads_destination(step.op)) return gm.write(address, data);

  const std::int64_t size = size_of(element_type(step.op)).count();
  std::vector<std::byte> totals(data.size());
  gm.read(address, totals);
  for (std::int64_t element = 0; element * size < std::ssize(data); ++element) {
    ElementBits old = 0;
    ElementBits added = 0;
    std::memcpy(&old, &totals[element * size], size);
    std::memcpy(&added, &data[element * size], size);
    const ElementBits total = combine_atomically(step, old, added, {index, element, element});
    std::memcpy(&totals[element * size], &total, size);
  }
  gm.write(address, totals);
}

}  // namespace

void run_transfer(Step& step) {
  GlobalMemory& gm = step.gm;
  const Pipe pipe = pipe_of(step.op);
  if (pipe == Pipe::V) return run_copy(step);
  if (pipe == Pipe::Mte2 && step[Role::Src0].dense()) gm.note_tile(step[Role::Src0].extent());
  for (std::int64_t burst = 0; burst < step[Role::Dst].repeats.count; ++burst) {
    if (pipe == Pipe::Mte2) {
      copy_in(step, gm, burst);
    } else {
      copy_out(step, gm, burst);
    }
  }
}

}  // namespace vusim
