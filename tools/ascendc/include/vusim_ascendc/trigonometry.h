// Tan, the inverse trigonometric functions, and the hyperbolic ones that are not in maths.h.
#pragma once

#include "vusim_ascendc/maths.h"

namespace vusim::abi {

inline void tangent(const Piece& p) {
  Piece cosine = p;
  cosine.y = p.c;
  sine<1>(cosine);
  sine<0>(p);
  p.apply(Opcode::Div, p.y, p.y, p.c);
}

// From the tangent of an angle to that of its half.
inline void halve_angle(const Piece& p, const Local& tangent) {
  p.apply(Opcode::Mul, p.a, tangent, tangent);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Div, tangent, tangent, p.a);
}

// y = factor * atan(y), for |y| <= 1. A quarter of that angle needs five terms of the series.
inline void scaled_angle(const Piece& p, float factor) {
  halve_angle(p, p.y);
  halve_angle(p, p.y);
  p.apply(Opcode::Mul, p.a, p.y, p.y);
  p.polynomial(p.b, p.a, {1.0F / 9, -1.0F / 7, 1.0F / 5, -1.0F / 3, 1});
  p.apply(Opcode::Mul, p.y, p.y, p.b);
  p.apply(Opcode::Muls, p.y, p.y, 4 * factor);
}

// Its square is finite, and its angle a right one in float.
constexpr float kSteepestTangent = 1e18F;

inline void arc_tangent(const Piece& p) {
  p.clamp(p.y, p.x, kSteepestTangent);
  halve_angle(p, p.y);
  scaled_angle(p, 2);
}

// a = sqrt(1 - x) and b = sqrt(1 + x)
inline void roots_around_one(const Piece& p) {
  p.apply(Opcode::Muls, p.a, p.x, -1);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.b, p.x, 1);
  p.apply(Opcode::Sqrt, p.b, p.b);
}

inline void arc_sine(const Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Mul, p.a, p.a, p.b);
  p.apply(Opcode::Adds, p.a, p.a, 1);
  p.apply(Opcode::Div, p.y, p.x, p.a);
  scaled_angle(p, 2);
}

inline void arc_cosine(const Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Adds, p.b, p.b, M_SQRT2);
  p.apply(Opcode::Div, p.y, p.a, p.b);
  scaled_angle(p, 4);
}

// (e^x + kSign * e^-x) / 2, by way of e^(x/2), which overflows no sooner than the result.
template <int kSign>
void hyperbolic(const Piece& p) {
  p.apply(Opcode::Muls, p.a, p.x, 0.5F);
  p.apply(Opcode::Exp, p.a, p.a);
  p.apply(Opcode::Muls, p.b, p.a, 0.5F);
  p.apply(Opcode::Mul, p.b, p.b, p.a);
  p.fill(p.a, kSign / 4.0F);
  p.apply(Opcode::Div, p.a, p.a, p.b);
  p.apply(Opcode::Add, p.y, p.b, p.a);
}

// ln(1 + u) with u = |x| + x^2 / (1 + sqrt(1 + x^2)), and what adding 1 to a small u loses.
inline void area_sine(const Piece& p) {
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

inline void area_cosine(const Piece& p) {
  p.apply(Opcode::Adds, p.a, p.x, -1);
  p.apply(Opcode::Sqrt, p.a, p.a);
  p.apply(Opcode::Adds, p.b, p.x, 1);
  p.apply(Opcode::Sqrt, p.b, p.b);
  p.apply(Opcode::Mul, p.a, p.a, p.b);
  p.apply(Opcode::Add, p.y, p.x, p.a);
  p.apply(Opcode::Ln, p.y, p.y);
}

inline void area_tangent(const Piece& p) {
  roots_around_one(p);
  p.apply(Opcode::Div, p.y, p.b, p.a);
  p.apply(Opcode::Ln, p.y, p.y);
}

}  // namespace vusim::abi

namespace AscendC {

VUSIM_IN_FLOATS(Tan, 3, tangent)
VUSIM_IN_FLOATS(Asin, 2, arc_sine)
VUSIM_IN_FLOATS(Acos, 2, arc_cosine)
VUSIM_IN_FLOATS(Atan, 2, arc_tangent)
VUSIM_IN_FLOATS(Sinh, 2, hyperbolic<-1>)
VUSIM_IN_FLOATS(Cosh, 2, hyperbolic<1>)
VUSIM_IN_FLOATS(Asinh, 3, area_sine)
VUSIM_IN_FLOATS(Acosh, 2, area_cosine)
VUSIM_IN_FLOATS(Atanh, 2, area_tangent)

}  // namespace AscendC
