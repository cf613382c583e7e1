#include "isa/asm/expand/conversions.h"

#include <fmt/core.h>

#include <cmath>

namespace vusim::vasm {
namespace {

bool is_lost(DataType type, Number number, Number stored) {
  const double wanted = as_real(number);
  const double kept = as_real(stored);
  if (!is_float(type)) return kept != wanted;
  return std::isinf(kept) != std::isinf(wanted) || (kept == 0) != (wanted == 0);
}

std::string number_text(Number number) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

}  // namespace

void warn_if_lossy(Context& context, DataType type, Number number, NodeId node) {
  const Number stored = decode_number(type, encode_number(type, number));
  if (!is_lost(type, number, stored)) return;
  context.warn(Code::Lossy, [&] {
    return Fault{
        Code::Lossy, start_column(context.tree, node),
        fmt::format("{} becomes {} in {}", number_text(number), number_text(stored), name_of(type)),
        fmt::format("use a value that {} can hold, or another type", name_of(type))};
  });
}

Value evaluate_element(Context& context, DataType type, NodeId node) {
  context.values.take_truncation();
  const Value value = context.values.value(node);
  if (std::holds_alternative<RegisterRead>(value)) return value;
  const Node* division = context.values.take_truncation();
  if (division != nullptr && is_float(type)) {
    context.warn(Code::Lossy, [&] {
      const std::string cause =
          division->kind == NodeKind::Name
              ? quote(context.tree[division->name].text) + " comes from an integer division that"
              : "this integer division";
      return Fault{Code::Lossy, division->column,
                   fmt::format("{} drops its remainder, inside an {} value", cause, name_of(type)),
                   "make one side real, as in 1.0 / N"};
    });
  } else {
    warn_if_lossy(context, type, context.values.as_number(value, node), node);
  }
  return value;
}

}  // namespace vusim::vasm
