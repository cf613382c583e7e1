// The scalar unit's values and arithmetic. The assembler folds constants with the same operators.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "isa/numbers/data_type.h"

namespace vusim {

// An integer or a real. A register rounds its reals to f32.
using Number = std::variant<std::int64_t, double>;

double as_real(Number number);
bool is_true(Number number);
ElementBits encode_number(DataType type, Number number);
Number decode_number(DataType type, ElementBits bits);

// clang-format off
enum class Operator : std::uint8_t {
  Negate, LogicalNot, BitNot, Abs, Sqrt,  // these take one operand
  Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, LogicalAnd, LogicalOr,
  Min, Max, CeilDiv, AlignUp,
  Conditional,  // condition, then, else
};
// clang-format on

int operand_count(Operator op);

// C's arithmetic: two integers give an integer, which wraps; a real makes the result real. Gives
// nothing for an integer division by zero, a shift count outside 0..63, or a real where an integer
// is needed.
std::optional<Number> apply_operator(Operator op, std::span<const Number> operands);

struct RegisterRead {
  std::uint8_t index = 0;
};

// The right-hand side of a Scalar instruction, in postfix order.
using ScalarStep = std::variant<Number, RegisterRead, Operator>;
using ScalarExpression = std::vector<ScalarStep>;

// Reals are rounded to f32 at every step, as the scalar unit computes them. Gives nothing if the
// result depends on an operation that `apply_operator` refuses.
std::optional<Number> evaluate_scalar(const ScalarExpression& expression,
                                      std::span<const Number> registers);

}  // namespace vusim
