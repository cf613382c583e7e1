#include <cmath>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

ElementBits convert(const Step& step, ElementBits source) {
  const DataType from = step.op[Role::Src0].type;
  const DataType to = step.op[Role::Dst].type;
  const auto mode = step.op.mode_as<RoundMode>();
  if (is_scaled_cast(step.op)) {
    return encode(to, decode(from, source) * decode(DataType::F16, step.scalar));
  }
  if (!is_float(to) && !step.op.saturate) {
    const ElementBits whole = is_float(from)
                                  ? encode(DataType::I64, decode(from, source), mode)
                                  : static_cast<ElementBits>(decode_integer(from, source));
    return whole & low_bits(bits_of(to));
  }
  if (!is_float(from)) return encode_integer(to, decode_integer(from, source), mode);
  const double value = decode(from, source);
  // From f32 to f32 means to a whole number, which every float beyond 2^23 already is.
  if (from == to && std::abs(value) < 0x1p23) {
    return encode(to, decode(DataType::I32, encode(DataType::I32, value, mode)));
  }
  return encode(to, value, mode);
}

bool is_plain_float_cast(const Op& op) {
  const auto mode = op.mode_as<RoundMode>();
  const DataType from = op[Role::Src0].type;
  const DataType to = op[Role::Dst].type;
  return from != to && from <= DataType::F32 && to <= DataType::F32 &&
         (mode == RoundMode::None || mode == RoundMode::Rint);
}

}  // namespace

void run_cast(Step& step) {
  if (is_plain_float_cast(step.op)) return floats([](float a, float) { return a; })(step);
  const DataType from = step.op[Role::Src0].type;
  const DataType to = step.op[Role::Dst].type;
  const Repeats& repeats = step[Role::Dst].repeats;
  LaneBytes sources;
  LaneBytes results{};
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    step.load(Role::Src0, repeat, sources);
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const ElementBits source = sources.get(bits_of(from), lane);
      ElementBits result = convert(step, source);
      if (is_float(to)) {
        if (std::isinf(decode(to, result)) && std::isfinite(decode(from, source))) {
          step.note({repeat, lane, lane});
        }
        result = step.settle(to, result);
      }
      results.set(bits_of(to), lane, result);
    });
    step.store(repeat, results);
  }
}

}  // namespace vusim
