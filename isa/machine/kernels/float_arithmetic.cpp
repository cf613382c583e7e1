// Elementwise arithmetic on f16 and f32.
#include <algorithm>
#include <cmath>

#include "isa/machine/kernels/arithmetic.h"

namespace vusim {
namespace {

// Halves multiply and add exactly enough in a double; floats need a fused operation. By the
// vendor's table of edge values, saturation also applies to the product on its own.
void multiply_add(FloatLanes& lanes, const LaneFloats& factor, const LaneFloats& addend) {
  for (int i = 0; i < lanes.count; ++i) {
    if (lanes.type == DataType::F32) {
      lanes.result[i] = std::fma(lanes.a[i], factor[i], addend[i]);
      continue;
    }
    double product = static_cast<double>(lanes.a[i]) * factor[i];
    if (lanes.saturate) {
      const double limit = largest(lanes.type);
      product = std::isnan(product) ? 0 : std::clamp(product, -limit, limit);
    }
    lanes.result[i] = round_once(lanes.type, product + addend[i]);
  }
}

void settle_lanes(Step& step, std::int64_t repeat, const FloatLanes& lanes, LaneBytes& results) {
  const int bits = bits_of(lanes.type);
  step[Role::Dst].repeats.lanes(repeat).for_each([&](std::int64_t lane) {
    const bool finite_inputs = std::isfinite(lanes.a[lane]) && std::isfinite(lanes.b[lane]) &&
                               (!reads_destination(step.op) || std::isfinite(lanes.old[lane]));
    const ElementBits result = results.get(bits, lane);
    if (finite_inputs && std::isinf(decode(lanes.type, result))) step.note({repeat, lane, lane});
    results.set(bits, lane, step.settle(lanes.type, result));
  });
}

// A product that saturation clamped may leave no trace in the result.
void note_clamped_products(Step& step, std::int64_t repeat, const FloatLanes& lanes) {
  const LaneFloats& factor = step.op.opcode == Opcode::FusedMulAdd ? lanes.old : lanes.b;
  step[Role::Dst].repeats.lanes(repeat).for_each([&](std::int64_t lane) {
    const float product = std::abs(lanes.a[lane] * factor[lane]);
    if (std::isfinite(product) && product > largest(lanes.type)) step.note({repeat, lane, lane});
  });
}

}  // namespace

float round_once(DataType type, double value) {
  return static_cast<float>(type == DataType::F32 ? value : decode(type, encode(type, value)));
}

void run_floats(Step& step, void (*compute)(FloatLanes&)) {
  FloatLanes lanes;
  lanes.type = step.op[Role::Dst].type;
  lanes.saturate = step.op.saturate && lanes.type == DataType::F16;
  const bool two_sources = !step[Role::Src1].empty();
  const bool reads_dst = reads_destination(step.op);
  if (!two_sources) lanes.b.fill(static_cast<float>(decode(scalar_type(step.op), step.scalar)));
  const Repeats& repeats = step[Role::Dst].repeats;
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    lanes.count = static_cast<int>(repeats.lanes(repeat).span());
    step.load(Role::Src0, repeat, lanes.a);
    if (two_sources) step.load(Role::Src1, repeat, lanes.b);
    if (reads_dst) step.load(Role::Dst, repeat, lanes.old);
    if (reads_dst && lanes.saturate) note_clamped_products(step, repeat, lanes);
    compute(lanes);
    LaneBytes results;
    if (lanes.type == DataType::F16) {
      step.units.narrow(lanes.result.data(), results.bytes.data(), lanes.count);
    } else {
      std::memcpy(results.bytes.data(), lanes.result.data(), lanes.count * sizeof(float));
    }
    if (!all_finite(lanes.type, results.bytes.data(), lanes.count)) {
      settle_lanes(step, repeat, lanes, results);
    }
    step.store(repeat, results);
  }
}

void run_product_plus_dst(Step& step) {
  run_floats(step, [](FloatLanes& lanes) { multiply_add(lanes, lanes.b, lanes.old); });
}

void run_dst_times_src_plus_src(Step& step) {
  run_floats(step, [](FloatLanes& lanes) { multiply_add(lanes, lanes.old, lanes.b); });
}

}  // namespace vusim
