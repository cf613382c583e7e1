// Elementwise arithmetic on f16 and f32. Both are computed in float: for + - * / and the square
// root, rounding that to f16 is as good as rounding once.
#include <cmath>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

// Rounds a result that needed a double straight to its type, so that no second rounding moves it.
float round_once(DataType type, double value) {
  return static_cast<float>(type == DataType::F32 ? value : decode(type, encode(type, value)));
}

// Halves multiply and add exactly enough in a double; floats need a fused operation.
float multiply_add(DataType type, float a, float b, float c) {
  if (type == DataType::F32) return std::fma(a, b, c);
  return round_once(type, static_cast<double>(a) * b + c);
}

class FloatRepeat {
 public:
  explicit FloatRepeat(Step& step) : step_(step), type_(step.op[Role::Dst].type) {
    if (step[Role::Src1].empty()) {
      b_.fill(static_cast<float>(decode(scalar_type(step.op), step.scalar)));
    }
  }

  void run(std::int64_t repeat) {
    count_ = static_cast<int>(step_[Role::Dst].repeats.lanes(repeat).span());
    step_.load(Role::Src0, repeat, a_);
    if (!step_[Role::Src1].empty()) step_.load(Role::Src1, repeat, b_);
    if (reads_destination(step_.op)) step_.load(Role::Dst, repeat, old_);
    compute();
    LaneBytes results;
    if (type_ == DataType::F16) {
      step_.units.narrow(result_.data(), results.bytes.data(), count_);
    } else {
      std::memcpy(results.bytes.data(), result_.data(), count_ * sizeof(float));
    }
    if (!all_finite(type_, results.bytes.data(), count_)) settle(repeat, results);
    step_.store(repeat, results);
  }

 private:
  template <class Rule>
  void each(Rule rule) {
    for (int lane = 0; lane < count_; ++lane) result_[lane] = rule(a_[lane], b_[lane]);
  }

  template <class Rule>
  void each_in_double(Rule rule) {
    each([&](float a, float) { return round_once(type_, rule(static_cast<double>(a))); });
  }

  void each_fused(const LaneFloats& factor, const LaneFloats& addend) {
    for (int lane = 0; lane < count_; ++lane) {
      result_[lane] = multiply_add(type_, a_[lane], factor[lane], addend[lane]);
    }
  }

  void compute() {
    // clang-format off
    switch (step_.op.opcode) {
      case Opcode::Add:
      case Opcode::Adds: return each([](float a, float b) { return a + b; });
      case Opcode::Sub: return each([](float a, float b) { return a - b; });
      case Opcode::Mul:
      case Opcode::Muls: return each([](float a, float b) { return a * b; });
      case Opcode::Div: return each([](float a, float b) { return a / b; });
      case Opcode::Max:
      case Opcode::Maxs: return each([](float a, float b) { return larger_of(a, b); });
      case Opcode::Min:
      case Opcode::Mins: return each([](float a, float b) { return smaller_of(a, b); });
      case Opcode::LeakyRelu: return each([](float a, float b) { return a < 0 ? b * a : a; });
      case Opcode::Abs: return each([](float a, float) { return std::abs(a); });
      case Opcode::Relu: return each([](float a, float) { return a <= 0 ? 0.0F : a; });
      case Opcode::Sqrt: return each([](float a, float) { return std::sqrt(a); });
      case Opcode::Reciprocal: return each([](float a, float) { return 1 / a; });
      case Opcode::Exp: return each_in_double([](double a) { return std::exp(a); });
      case Opcode::Ln: return each_in_double([](double a) { return std::log(a); });
      case Opcode::Rsqrt: return each_in_double([](double a) { return 1 / std::sqrt(a); });
      case Opcode::Axpy:
      case Opcode::MulAddDst: return each_fused(b_, old_);
      case Opcode::FusedMulAdd: return each_fused(old_, b_);
      default: return each([](float a, float) { return a; });  // a Cast between f16 and f32
    }
    // clang-format on
  }

  void settle(std::int64_t repeat, LaneBytes& results) {
    const int bits = bits_of(type_);
    step_[Role::Dst].repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const bool finite_inputs = std::isfinite(a_[lane]) && std::isfinite(b_[lane]) &&
                                 (!reads_destination(step_.op) || std::isfinite(old_[lane]));
      const ElementBits result = results.get(bits, lane);
      if (finite_inputs && std::isinf(decode(type_, result))) step_.note({repeat, lane, lane});
      results.set(bits, lane, step_.settle(type_, result));
    });
  }

  Step& step_;
  DataType type_;
  int count_ = 0;
  LaneFloats a_;
  LaneFloats b_;  // the second source, or the scalar in every lane
  LaneFloats old_;
  LaneFloats result_;
};

}  // namespace

void run_float_arithmetic(Step& step) {
  FloatRepeat repeat(step);
  for (std::int64_t index = 0; index < step[Role::Dst].repeats.count; ++index) repeat.run(index);
}

}  // namespace vusim
