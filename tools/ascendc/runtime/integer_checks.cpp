// What the checks of `vusim cc --check-integers` call. They are those of Clang's sanitizer, whose
// handlers the linker's --wrap turns into these; the structs are that sanitizer's.
#include <cmath>

#include "tools/ascendc/runtime/arguments/struct_layout.h"
#include "tools/ascendc/runtime/launch.h"

namespace vusim::abi {
namespace {

struct CheckedPlace {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

struct CheckedType {
  std::uint16_t kind;
  std::uint16_t info;

  [[nodiscard]] int bits() const { return 1 << (info >> 1); }
  [[nodiscard]] bool is_signed() const { return (info & 1) != 0; }
  [[nodiscard]] long double value(std::uint64_t pattern) const {
    pattern &= low_bits(bits());
    return pattern - (is_signed() && pattern >> (bits() - 1) != 0 ? std::ldexp(1.0L, bits()) : 0);
  }
};

struct IntegerCheck {
  CheckedPlace place;
  const CheckedType* type;
  const CheckedType* other_type;  // only of a conversion, which goes to it, and of a shift
};

// Calls `examine(Launch&)` if a kernel's own code has failed the check, on up to 64 bits.
template <class Examine>
void examine_check(const IntegerCheck& check, const Examine& examine) {
  if (!Scheduler::in_kernel()) return;
  const Scheduler::InRuntime guard;
  if (check.type->bits() <= bits_of(DataType::I64) && check.place.file != nullptr &&
      !is_library_file(check.place.file)) {
    examine(*Launch::current());
  }
}

Caller caller_of(const IntegerCheck& check) {
  return Caller::here(check.place.file, static_cast<int>(check.place.line), "");
}

void note_result(Launch& launch, const IntegerCheck& check, long double exact,
                 std::uint64_t result) {
  const CheckedType& type = *check.type;
  launch.wrapped().note(launch.core(), {caller_of(check), exact, result & low_bits(type.bits()),
                                        type.bits(), type.is_signed()});
}

// As `while (n--)` does at its end.
bool is_decrement(const IntegerCheck& check) {
  const std::string text = read_site(caller_of(check)).text;
  return check.place.column >= 1 && check.place.column <= text.size() &&
         text.compare(check.place.column - 1, 2, "--") == 0;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void __wrap___ubsan_handle_add_overflow(const void* data, std::uintptr_t a, std::uintptr_t b) {
  constexpr std::uint64_t kLongestStepBack = 1 << 24;
  const IntegerCheck& check = *static_cast<const IntegerCheck*>(data);
  examine_check(check, [&](Launch& launch) {
    const CheckedType& type = *check.type;
    const std::uint64_t larger = std::max(a, b);
    if (!type.is_signed() && low_bits(type.bits()) - larger < kLongestStepBack) {
      return launch.wrapped().excuse(launch.core(), larger);
    }
    note_result(launch, check, type.value(a) + type.value(b), a + b);
  });
}

void __wrap___ubsan_handle_sub_overflow(const void* data, std::uintptr_t a, std::uintptr_t b) {
  const IntegerCheck& check = *static_cast<const IntegerCheck*>(data);
  examine_check(check, [&](Launch& launch) {
    if (a == 0 && b == 1 && is_decrement(check)) return;
    note_result(launch, check, check.type->value(a) - check.type->value(b), a - b);
  });
}

void __wrap___ubsan_handle_mul_overflow(const void* data, std::uintptr_t a, std::uintptr_t b) {
  const IntegerCheck& check = *static_cast<const IntegerCheck*>(data);
  examine_check(check, [&](Launch& launch) {
    note_result(launch, check, check.type->value(a) * check.type->value(b), a * b);
  });
}

void __wrap___ubsan_handle_shift_out_of_bounds(const void* data, std::uintptr_t a,
                                               std::uintptr_t count) {
  const IntegerCheck& check = *static_cast<const IntegerCheck*>(data);
  examine_check(check, [&](Launch& launch) {
    const auto bits = static_cast<std::uintptr_t>(check.type->bits());
    // A mask of ones loses bits on purpose.
    if (count >= bits || a >> (bits - 1) != 0) return;
    note_result(launch, check, std::ldexp(check.type->value(a), static_cast<int>(count)),
                a << count);
  });
}

void __wrap___ubsan_handle_implicit_conversion(const void* data, std::uintptr_t from,
                                               std::uintptr_t to) {
  const IntegerCheck& check = *static_cast<const IntegerCheck*>(data);
  examine_check(check, [&](Launch& launch) {
    const CheckedType& type = *check.other_type;
    launch.wrapped().note(launch.core(),
                          {caller_of(check), check.type->value(from), to & low_bits(type.bits()),
                           type.bits(), type.is_signed(), true});
  });
}

// The same flags ask for these two. Negating is a way to make a mask, and the division traps.
void __wrap___ubsan_handle_negate_overflow(const void* /*data*/, std::uintptr_t /*a*/) {}
void __wrap___ubsan_handle_divrem_overflow(const void* /*data*/, std::uintptr_t /*a*/,
                                           std::uintptr_t /*b*/) {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace vusim::abi
