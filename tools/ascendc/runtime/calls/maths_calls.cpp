// The maths and activation calls. Most run in float, a piece at a time, in whatever scratch they
// are given. In an activation, an exponential that overflows gives the right limit.
#include <algorithm>
#include <numbers>

#include "tools/ascendc/runtime/calls/portability.h"
#include "tools/ascendc/runtime/calls/steps.h"
#include "vusim_ascendc/scratch_sizes.h"

namespace vusim::abi {
namespace {

// `y` may be `x` or `other`, and `a`, `b` and `c` are scratch.
struct Piece : Steps {
  Operand y;
  Operand x;
  Operand other;
  Operand a;
  Operand b;
  Operand c;
  float scalar;
};

void natural_logarithm(Piece& p) { p.apply(Opcode::Ln, p.y, p.x); }

void decimal_logarithm(Piece& p) {
  p.apply(Opcode::Ln, p.y, p.x);
  p.apply(Opcode::Muls, p.y, p.y, std::numbers::log10e_v<float>);
}

void binary_logarithm(Piece& p) {
  p.apply(Opcode::Ln, p.y, p.x);
  p.apply(Opcode::Muls, p.y, p.y, std::numbers::log2e_v<float>);
}

template <RoundMode kMode>
void to_whole(Piece& p) {
  p.cast(p.y, p.x, kMode);
}

void fraction(Piece& p) {
  p.cast(p.y, p.x, RoundMode::Trunc);
  p.apply(Opcode::Sub, p.y, p.x, p.y);
}

// (e^2x - 1) / (e^2x + 1), which in float is 1 from 9 on.
void hyperbolic_tangent(Piece& p) {
  p.clamp(p.y, p.x, 9);
  p.apply(Opcode::Muls, p.y, p.y, 2);
  p.apply(Opcode::Exp, p.y, p.y);
  p.apply(Opcode::Adds, p.a, p.y, 1);
  p.apply(Opcode::Adds, p.y, p.y, -1);
  p.apply(Opcode::Div, p.y, p.y, p.a);
}

// x P(x^2) / Q(x^2), fitted on 0..4 to a relative error of 4e-7. From 4 on, erf is 1 in float.
void error_function(Piece& p) {
  p.clamp(p.y, p.x, 4);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(
      p.b, p.a,
      {2.00146928e-6F, 2.82830966e-4F, 3.80337215e-3F, 0.0528524518F, 0.191672027F, 1.12837911F});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.polynomial(p.b, p.a,
               {3.74828451e-5F, 1.16636057e-3F, 0.0150460536F, 0.114574522F, 0.503197789F, 1});
  p.apply(Opcode::Div, p.y, p.y, p.b);
  p.clamp(p.y, p.y, 1);
}

// dst = 1 for an even `whole`, and -1 for an odd one. It uses up `whole`.
void alternating_sign(Piece& p, const Operand& dst, const Operand& whole) {
  p.apply(Opcode::Muls, whole, whole, 0.5F);
  p.cast(dst, whole, RoundMode::Floor);
  p.apply(Opcode::Sub, dst, whole, dst);
  p.apply(Opcode::Muls, dst, dst, -4);
  p.apply(Opcode::Adds, dst, dst, 1);
}

// sin(x + kQuarterTurns * pi / 2), by the Taylor series around the nearest zero.
template <int kQuarterTurns>
void sine(Piece& p) {
  constexpr float kShift = kQuarterTurns / 2.0F;
  p.apply(Opcode::Muls, p.a, p.x, std::numbers::inv_pi_v<float>);
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, kShift);
  p.cast(p.a, p.a, RoundMode::Rint);
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, -kShift);
  // Pi in parts of few bits, so that their multiples are exact.
  const Operand* rest = &p.x;
  for (const float part : {3.140625F, 9.67502593994140625e-4F, 1.509957990978e-7F}) {
    p.apply(Opcode::Muls, p.b, p.a, part);
    p.apply(Opcode::Sub, p.y, *rest, p.b);
    rest = &p.y;
  }
  if (kShift != 0) p.apply(Opcode::Adds, p.a, p.a, kShift);
  alternating_sign(p, p.b, p.a);
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(
      p.b, p.a,
      {1.0F / 6227020800, -1.0F / 39916800, 1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
}

// Two scalings take the least float past 1.
void sign_into(Piece& p, const Operand& dst, const Operand& src) {
  p.clamp(dst, src, 1);
  for (int scaling = 0; scaling < 2; ++scaling) {
    p.apply(Opcode::Muls, dst, dst, 0x1p100F);
    p.clamp(dst, dst, 1);
  }
}
void signum(Piece& p) { sign_into(p, p.y, p.x); }

void tangent(Piece& p) {
  Piece cosine = p;
  cosine.y = p.c;
  sine<1>(cosine);
  sine<0>(p);
  p.apply(Opcode::Div, p.y, p.y, p.c);
}

// From the tangent of an angle to that of its half.
void halve_angle(Piece& p, const Operand& slope) {
  p.apply(Opcode::Mul, p.a, slope, slope);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Div, slope, slope, p.a);
}

// y = factor * atan(y), for |y| <= 1. A quarter of that angle needs five terms of the series.
void scaled_angle(Piece& p, float factor) {
  halve_angle(p, p.y);
  halve_angle(p, p.y);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(p.b, p.a, {1.0F / 9, -1.0F / 7, 1.0F / 5, -1.0F / 3, 1});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.apply(Opcode::Muls, p.y, p.y, 4 * factor);
}

// Its square is finite, and its angle a right one in float.
constexpr float kSteepestTangent = 1e18F;

void arc_tangent(Piece& p) {
  p.clamp(p.y, p.x, kSteepestTangent);
  halve_angle(p, p.y);
  scaled_angle(p, 2);
}

// a = sqrt(1 - x) and b = sqrt(1 + x)
void roots_around_one(Piece& p) {
  p.apply(Opcode::Muls, p.a, p.x, -1);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.b, p.x, 1);
  p.apply(Opcode::Sqrt, p.b, p.b);
}

void arc_sine(Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Mul, p.a, p.a, p.b);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Div, p.y, p.x, p.a);
  scaled_angle(p, 2);
}

void arc_cosine(Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Adds, p.b, p.b, std::numbers::sqrt2_v<float>);
  p.apply(Opcode::Div, p.y, p.a, p.b);
  scaled_angle(p, 4);
}

// (e^x + kSign * e^-x) / 2, by way of e^(x/2), which overflows no sooner than the result.
template <int kSign>
void hyperbolic(Piece& p) {
  p.apply(Opcode::Muls, p.a, p.x, 0.5F);
  p.apply(Opcode::Exp, p.a, p.a);
  p.apply(Opcode::Muls, p.b, p.a, 0.5F);
  p.apply(Opcode::Mul, p.b, p.b, p.a);
  p.fill(p.a, kSign / 4.0F);
  p.apply(Opcode::Div, p.a, p.a, p.b);
  p.apply(Opcode::Add, p.y, p.b, p.a);
}

// ln(1 + u) with u = |x| + x^2 / (1 + sqrt(1 + x^2)), and what adding 1 to a small u loses.
void area_sine(Piece& p) {
  sign_into(p, p.c, p.x);
  p.apply(Opcode::Abs, p.y, p.x);
  p.apply(Opcode::Mins, p.b, p.y, kSteepestTangent);
  halve_angle(p, p.b);
  p.apply(Opcode::Adds, p.b, p.b, 1);
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.apply(Opcode::Mins, p.b, p.y, 1);
  p.apply(Opcode::Adds, p.a, p.b, 1);
  p.apply(Opcode::Adds, p.a, p.a, -1);
  p.apply(Opcode::Sub, p.b, p.b, p.a);
  p.apply(Opcode::Adds, p.y, p.y, 1);
  p.apply(Opcode::Div, p.b, p.b, p.y);
  p.apply(Opcode::Ln, p.y, p.y);
  p.apply(Opcode::Add, p.y, p.y, p.b);
  p.apply(Opcode::Mul, p.y, p.y, p.c);
}

void area_cosine(Piece& p) {
  p.apply(Opcode::Adds, p.a, p.x, -1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.b, p.x, 1);
  p.apply(Opcode::Sqrt, p.b, p.b);
  p.apply(Opcode::Mul, p.a, p.a, p.b);
  p.apply(Opcode::Add, p.y, p.x, p.a);
  p.apply(Opcode::Ln, p.y, p.y);
}

void area_tangent(Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Div, p.y, p.b, p.a);
  p.apply(Opcode::Ln, p.y, p.y);
}

// e^(exponent * ln |base|). A negative base gives that the sign of a whole exponent, or else NaN.
void power_of(Piece& p, const Operand& base, const Operand& exponent) {
  sign_into(p, p.a, base);
  p.apply(Opcode::Mins, p.a, p.a, 0);
  p.clamp(p.b, exponent, 0x1p24F);  // from there on every float is even
  p.apply(Opcode::Mul, p.b, p.b, p.a);
  alternating_sign(p, p.a, p.b);
  p.apply(Opcode::Abs, p.b, p.a);
  p.apply(Opcode::Adds, p.b, p.b, -1);
  p.apply(Opcode::Abs, p.b, p.b);
  p.apply(Opcode::Muls, p.b, p.b, -1);
  p.apply(Opcode::Sqrt, p.b, p.b);
  p.apply(Opcode::Add, p.a, p.a, p.b);

  p.apply(Opcode::Abs, p.b, base);
  p.allowing_overflow().apply(Opcode::Ln, p.b, p.b);
  p.clamp(p.b, p.b, 1e30F);  // finite, so that an exponent of 0 gives 1
  p.allowing_overflow().apply(Opcode::Mul, p.b, p.b, exponent);
  p.apply(Opcode::Exp, p.b, p.b);
  p.apply(Opcode::Mul, p.y, p.a, p.b);
}

// e^floor(x), times the Taylor series of the rest up to the power that the scalar gives.
void taylor_exponential(Piece& p) {
  const int level = static_cast<int>(p.scalar);
  p.clamp(p.y, p.x, 128);  // an infinity has no fraction
  p.cast(p.a, p.y, RoundMode::Floor);
  p.apply(Opcode::Sub, p.y, p.y, p.a);
  p.apply(Opcode::Exp, p.a, p.a);
  for (int power = level; power > 0; --power) {
    if (power < level) p.apply(Opcode::Mul, p.b, p.b, p.y);
    p.apply(Opcode::Muls, p.b, power < level ? p.b : p.y, 1 / static_cast<float>(power));
    p.apply(Opcode::Adds, p.b, p.b, 1);
  }
  p.apply(Opcode::Mul, p.y, p.a, p.b);
}

void raise_by_tensor(Piece& p) { power_of(p, p.x, p.other); }

void raise_by_scalar(Piece& p) {
  p.fill(p.c, p.scalar);
  power_of(p, p.x, p.c);
}

void raise_scalar(Piece& p) {
  p.fill(p.c, p.scalar);
  power_of(p, p.c, p.x);
}

template <Opcode kOpcode>
void with_the_scalar(Piece& p) {
  p.apply(kOpcode, p.y, p.x, p.scalar);
}

// (a | b) & ~(a & b)
void exclusive_or(Piece& p) {
  p.apply(Opcode::And, p.a, p.x, p.other);
  p.apply(Opcode::Or, p.y, p.x, p.other);
  p.apply(Opcode::Not, p.a, p.a);
  p.apply(Opcode::And, p.y, p.y, p.a);
}

// work = 1 + e^(-slope * u)
void logistic_divisor(Piece& p, const Operand& work, const Operand& u, float slope) {
  Steps steps = p.allowing_overflow();
  steps.apply(Opcode::Muls, work, u, -slope);
  steps.apply(Opcode::Exp, work, work);
  steps.apply(Opcode::Adds, work, work, 1);
}

void sigmoid(Piece& p) {
  logistic_divisor(p, p.y, p.x, 1);
  p.fill(p.a, 1);
  p.apply(Opcode::Div, p.y, p.a, p.y);
}

// dst = x * sigmoid(slope * x), by way of `work`.
void swish_into(Piece& p, const Operand& dst, const Operand& work, float slope) {
  logistic_divisor(p, work, p.x, slope);
  p.apply(Opcode::Div, dst, p.x, work);
}

// The tanh form, as x * sigmoid(sqrt(8 / pi) * (x + 0.044715 x^3)).
void gelu_into(Piece& p, const Operand& dst, const Operand& work) {
  Steps steps = p.allowing_overflow();
  steps.apply(Opcode::Mul, work, p.x, p.x);
  steps.apply(Opcode::Muls, work, work, 0.044715F);
  steps.apply(Opcode::Adds, work, work, 1);
  steps.apply(Opcode::Mul, work, work, p.x);
  logistic_divisor(p, work, work, 1.59576912F);
  steps.apply(Opcode::Div, dst, p.x, work);
}

void swish(Piece& p) { swish_into(p, p.y, p.y, p.scalar); }
void gelu(Piece& p) { gelu_into(p, p.y, p.a); }
void faster_gelu(Piece& p) { swish_into(p, p.y, p.a, 1.702F); }

void gated_gelu(Piece& p) {
  gelu_into(p, p.a, p.a);
  p.apply(Opcode::Mul, p.y, p.other, p.a);
}

void gated_swish(Piece& p) {
  swish_into(p, p.a, p.a, p.scalar);
  p.apply(Opcode::Mul, p.y, p.other, p.a);
}

enum class Working : std::uint8_t {
  AsGiven,  // in the operands' own type
  InFloat,  // which is a stand-in for the vendor's sequence
  Gated,    // as InFloat; but floats get no scratch from the vendor's tiling, and work in `y`
};

struct MathsRow {
  Function function;
  const char* name;
  void (*steps)(Piece&);
  Working working;
  int temporaries;  // how many of `a`, `b` and `c` it uses
  InPlace floats_in_place;
  InPlace others_in_place;
};

// What works in place is from the vendor's documents, and what is wrong from running its code.
constexpr InPlace kWorks = InPlace::Works;
constexpr InPlace kRisk = InPlace::Unpromised;
constexpr InPlace kWrong = InPlace::Wrong;

// clang-format off
constexpr MathsRow kMathsRows[] = {
  {Function::Log, "Log", natural_logarithm, Working::AsGiven, 0, kRisk, kRisk},
  {Function::Log2, "Log2", binary_logarithm, Working::InFloat, 0, kRisk, kRisk},
  {Function::Log10, "Log10", decimal_logarithm, Working::AsGiven, 0, kRisk, kRisk},
  {Function::Floor, "Floor", to_whole<RoundMode::Floor>, Working::InFloat, 0, kRisk, kRisk},
  {Function::Ceil, "Ceil", to_whole<RoundMode::Ceil>, Working::InFloat, 0, kRisk, kRisk},
  {Function::Round, "Round", to_whole<RoundMode::Rint>, Working::InFloat, 0, kWorks, kWorks},
  {Function::Trunc, "Trunc", to_whole<RoundMode::Trunc>, Working::InFloat, 0, kWorks, kWorks},
  {Function::Frac, "Frac", fraction, Working::InFloat, 0, kWrong, kRisk},
  {Function::Tanh, "Tanh", hyperbolic_tangent, Working::InFloat, 1, kRisk, kRisk},
  {Function::Erf, "Erf", error_function, Working::InFloat, 2, kRisk, kRisk},
  {Function::Sin, "Sin", sine<0>, Working::InFloat, 2, kRisk, kRisk},
  {Function::Cos, "Cos", sine<1>, Working::InFloat, 2, kRisk, kRisk},
  {Function::Tan, "Tan", tangent, Working::InFloat, 3, kRisk, kRisk},
  {Function::Asin, "Asin", arc_sine, Working::InFloat, 2, kRisk, kRisk},
  {Function::Acos, "Acos", arc_cosine, Working::InFloat, 2, kRisk, kRisk},
  {Function::Atan, "Atan", arc_tangent, Working::InFloat, 2, kRisk, kRisk},
  {Function::Sinh, "Sinh", hyperbolic<-1>, Working::InFloat, 2, kRisk, kRisk},
  {Function::Cosh, "Cosh", hyperbolic<1>, Working::InFloat, 2, kRisk, kRisk},
  {Function::Asinh, "Asinh", area_sine, Working::InFloat, 3, kRisk, kRisk},
  {Function::Acosh, "Acosh", area_cosine, Working::InFloat, 2, kRisk, kRisk},
  {Function::Atanh, "Atanh", area_tangent, Working::InFloat, 2, kRisk, kRisk},
  {Function::Sign, "Sign", signum, Working::InFloat, 0, kWrong, kWrong},
  {Function::ClampMin, "ClampMin", with_the_scalar<Opcode::Maxs>, Working::AsGiven, 0, kRisk, kRisk},
  {Function::ClampMax, "ClampMax", with_the_scalar<Opcode::Mins>, Working::AsGiven, 0, kRisk, kRisk},
  {Function::Exp, "Exp by a Taylor series", taylor_exponential, Working::InFloat, 2, kRisk, kRisk},
  {Function::Axpy, "Axpy", with_the_scalar<Opcode::Axpy>, Working::AsGiven, 0, kRisk, kRisk},
  {Function::Power, "Power", raise_by_tensor, Working::InFloat, 2, kRisk, kRisk},
  {Function::PowerByScalar, "Power", raise_by_scalar, Working::InFloat, 3, kRisk, kRisk},
  {Function::PowerOfScalar, "Power", raise_scalar, Working::InFloat, 3, kRisk, kRisk},
  {Function::Xor, "Xor", exclusive_or, Working::AsGiven, 1, kWrong, kWrong},
  {Function::Gelu, "Gelu", gelu, Working::InFloat, 1, kWorks, kWorks},
  {Function::FasterGelu, "FasterGelu", faster_gelu, Working::InFloat, 1, kWorks, kWorks},
  {Function::Sigmoid, "Sigmoid", sigmoid, Working::AsGiven, 1, kRisk, kRisk},
  {Function::Silu, "Silu", swish, Working::AsGiven, 0, kWrong, kWrong},
  {Function::Swish, "Swish", swish, Working::AsGiven, 0, kWrong, kWrong},
  {Function::GeGLU, "GeGLU", gated_gelu, Working::Gated, 1, kWrong, kRisk},
  {Function::SwiGLU, "SwiGLU", gated_swish, Working::Gated, 1, kWrong, kRisk},
};
// clang-format on

static_assert(std::size(kMathsRows) == static_cast<std::size_t>(Function::SwiGLU) + 1);
static_assert(std::ranges::is_sorted(kMathsRows, {}, &MathsRow::function));

// The vendor's tiling asks for scratch that these leave alone on an A2.
bool leaves_scratch(Function function, bool floats) {
  return function == Function::ClampMin || function == Function::ClampMax ||
         (floats && (function == Function::Ceil || function == Function::Trunc));
}

void check_maths(Call& call, const MathsRow& row, const MathsCall& request) {
  const bool floats = request.dst.type == Type::F32;
  const Bytes size = size_of(call.operand(request.dst).type);
  if (row.working != Working::AsGiven && !floats && request.dst.type != Type::F16) {
    call.fail_unsupported("maths calls on this element type without --vendor-library");
  }
  if (row.function == Function::Xor && size != Bytes{2}) {
    call.fail_unsupported("Xor of other than 16-bit elements");
  }
  const auto range = [&](const Local& view) { return bytes_of(call.operand(view), request.count); };
  const ByteRange dst = range(request.dst);
  const ByteRange src = range(request.src);
  const ByteRange other = request.other.buffer == kNone ? src : range(request.other);
  const InPlace rule = floats ? row.floats_in_place : row.others_in_place;
  check_in_place(call, row.name, rule, dst, dst.overlaps(src) ? src : other);
  const scratch::Range need =
      scratch::of_maths(row.function, request.count, size.count(), request.reuse_source);
  const std::int64_t written =
      leaves_scratch(row.function, floats) ? 0 : std::min(dst.size().count(), need.least);
  check_scratch(call, row.name, request.work, {need.least, written}, {dst, src, other});
}

void run_pieces(Call& call, const MathsRow& row, const MathsCall& request) {
  const bool widen = row.working != Working::AsGiven && request.dst.type == Type::F16;
  const bool in_dst = row.working == Working::Gated && !widen;
  const int temporaries = in_dst ? 0 : row.temporaries;
  const int arrays = temporaries + (widen ? 2 : 0);
  const bool has_other = row.function == Function::Power || row.function == Function::Xor ||
                         row.working == Working::Gated;
  const Operand other = has_other ? call.operand(request.other) : Operand{};
  Operand work;
  std::int64_t step = request.count;
  if (arrays > 0) {
    const Local view = call.scratch(request.work, widen ? Type::F32 : request.dst.type);
    work = call.operand(view);
    // Whole blocks of the operands. Too small a scratch is overrun, and so reported.
    const std::int64_t block = lanes_in_block(call.operand(request.dst));
    step =
        std::max<std::int64_t>(Bytes{view.bytes} / size_of(work.type) / arrays / block, 1) * block;
  }
  for (std::int64_t done = 0; done < request.count; done += step) {
    const Operand dst = advanced(call.operand(request.dst), done);
    const Operand src = advanced(call.operand(request.src), done);
    Piece piece{{call, std::min(step, request.count - done)},
                dst,
                src,
                advanced(other, done),
                in_dst ? dst : work,
                advanced(work, step),
                advanced(work, 2 * step),
                request.scalar};
    if (widen) {
      piece.x = advanced(work, temporaries * step);
      piece.y = advanced(piece.x, step);
      piece.cast(piece.x, src);
      if (has_other) piece.cast(piece.y, piece.other);
      piece.other = piece.y;
    }
    row.steps(piece);
    if (widen) piece.cast(dst, piece.y);
  }
}

}  // namespace

void maths(const MathsCall& request, Caller at) {
  enter(at, [&](Call& call) {
    const MathsRow& row = kMathsRows[static_cast<std::size_t>(request.function)];
    if (request.count == 0) return;
    check_maths(call, row, request);
    if (row.working != Working::AsGiven) call.recording().note_stand_in(row.name);
    run_pieces(call, row, request);
  });
}

}  // namespace vusim::abi
