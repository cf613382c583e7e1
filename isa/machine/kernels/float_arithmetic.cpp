// Elementwise arithmetic on f16 and f32.
#include <algorithm>
#include <cmath>

#include "isa/machine/kernels/arithmetic.h"

namespace vusim {
namespace {

// Halves multiply and add exactly enough in a double; floats need a fused operation. By the
// vendor's table of edge values, saturation also applies to the product on its own.
void multiply_add(FloatLanes& lanes, const float* factor, const float* addend) {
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
  const float* factor = step.op.opcode == Opcode::FusedMulAdd ? lanes.old : lanes.b;
  step[Role::Dst].repeats.lanes(repeat).for_each([&](std::int64_t lane) {
    const float product = std::abs(lanes.a[lane] * factor[lane]);
    if (std::isfinite(product) && product > largest(lanes.type)) step.note({repeat, lane, lane});
  });
}

class FloatRun {
 public:
  FloatRun(Step& step, void (*compute)(FloatLanes&))
      : step_(step),
        repeats_(step[Role::Dst].repeats),
        compute_(compute),
        two_sources_(!step[Role::Src1].empty()),
        reads_dst_(reads_destination(step.op)) {
    lanes_.type = step.op[Role::Dst].type;
    lanes_.saturate = step.op.saturate && lanes_.type == DataType::F16;
    lanes_.is_wide = step.units.is_wide;
    lanes_.b = b_.data();
    lanes_.result = result_.data();
  }

  void run() {
    if (repeats_.count == 0) return;
    const std::int64_t width = repeats_.body.span();
    const std::int64_t batch = is_a_stream() ? std::min(kMostLanes / width, repeats_.count) : 0;
    if (!two_sources_) {
      const auto scalar = static_cast<float>(decode(scalar_type(step_.op), step_.scalar));
      std::fill_n(b_.begin(), align_up(width * std::max<std::int64_t>(batch, 1), kUnitWidth),
                  scalar);
    }
    std::int64_t done = 0;
    while (batch > 0 && done < repeats_.count) {
      const std::int64_t end = std::min(done + batch, repeats_.count);
      if (!run_stretch(done, (end - done - 1) * width + repeats_.lanes(end - 1).span())) {
        for (std::int64_t repeat = done; repeat < end; ++repeat) run_repeat(repeat);
      }
      done = end;
    }
    for (; done < repeats_.count; ++done) run_repeat(done);
  }

 private:
  static constexpr std::int64_t kMostLanes = 1024;
  using Floats = std::array<float, kMostLanes + kUnitWidth>;

  // Each operand is one run of bytes, and no repeat reads what an earlier one wrote.
  [[nodiscard]] bool is_a_stream() const {
    const Footprint& dst = step_[Role::Dst];
    const auto streams = [&](const Footprint& source) {
      return source.dense() && (repeats_.count == 1 ||
                                (source.base == dst.base && source.lane_bits == dst.lane_bits) ||
                                !source.extent().overlaps(dst.extent()));
    };
    return dst.dense() && streams(step_[Role::Src0]) &&
           (!two_sources_ || streams(step_[Role::Src1])) && !(reads_dst_ && lanes_.saturate);
  }

  const float* floats_at(Role role, std::int64_t repeat, Floats& widened) const {
    const std::byte* bytes = step_.core.at(step_[role].address(repeat, 0));
    if (step_.op[role].type == DataType::F32) return reinterpret_cast<const float*>(bytes);
    step_.units.widen(bytes, widened.data(), lanes_.count);
    return widened.data();
  }

  // False, with nothing written, if a result is not finite.
  bool run_stretch(std::int64_t repeat, std::int64_t count) {
    step_.gm.prefetch(Bytes{count});
    lanes_.count = static_cast<int>(count);
    lanes_.a = floats_at(Role::Src0, repeat, a_);
    if (two_sources_) lanes_.b = floats_at(Role::Src1, repeat, b_);
    if (reads_dst_) lanes_.old = floats_at(Role::Dst, repeat, old_);
    compute_(lanes_);
    auto* results = reinterpret_cast<std::byte*>(result_.data());
    if (lanes_.type == DataType::F16) step_.units.narrow(result_.data(), results, lanes_.count);
    if (!step_.units.all_finite(lanes_.type, results, count)) return false;
    std::memcpy(step_.core.at(step_[Role::Dst].address(repeat, 0)), results,
                (size_of(lanes_.type) * count).count());
    return true;
  }

  const float* load(Role role, std::int64_t repeat, Floats& floats) const {
    step_.load_floats(role, repeat, floats.data());
    return floats.data();
  }

  void run_repeat(std::int64_t repeat) {
    lanes_.count = static_cast<int>(repeats_.lanes(repeat).span());
    lanes_.a = load(Role::Src0, repeat, a_);
    if (two_sources_) lanes_.b = load(Role::Src1, repeat, b_);
    if (reads_dst_) lanes_.old = load(Role::Dst, repeat, old_);
    if (reads_dst_ && lanes_.saturate) note_clamped_products(step_, repeat, lanes_);
    compute_(lanes_);
    LaneBytes results;
    if (lanes_.type == DataType::F16) {
      step_.units.narrow(lanes_.result, results.bytes.data(), lanes_.count);
    } else {
      std::memcpy(results.bytes.data(), lanes_.result, lanes_.count * sizeof(float));
    }
    if (!step_.units.all_finite(lanes_.type, results.bytes.data(), lanes_.count))
      settle_lanes(step_, repeat, lanes_, results);
    step_.store(repeat, results);
  }

  Step& step_;
  const Repeats& repeats_;
  void (*compute_)(FloatLanes&);
  bool two_sources_;
  bool reads_dst_;
  FloatLanes lanes_;
  alignas(32) Floats a_, b_, old_, result_;
};

}  // namespace

float round_once(DataType type, double value) {
  return static_cast<float>(type == DataType::F32 ? value : decode(type, encode(type, value)));
}

void run_floats(Step& step, void (*compute)(FloatLanes&)) { FloatRun(step, compute).run(); }

void run_product_plus_dst(Step& step) {
  run_floats(step, [](FloatLanes& lanes) { multiply_add(lanes, lanes.b, lanes.old); });
}

void run_dst_times_src_plus_src(Step& step) {
  run_floats(step, [](FloatLanes& lanes) { multiply_add(lanes, lanes.old, lanes.b); });
}

}  // namespace vusim
