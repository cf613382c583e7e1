#include "isa/asm/expand/launch_builder.h"

#include <fmt/core.h>

#include "isa/asm/limits.h"

namespace vusim::vasm {
namespace {

std::string cpp_name(DataType type) {
  switch (type) {
    case DataType::F16:
      return "half";
    case DataType::F32:
      return "float";
    case DataType::Bf16:
      return "bfloat16_t";
    case DataType::I4:
      return "int4b_t";
    default:
      return fmt::format("{}int{}_t", is_unsigned(type) ? "u" : "", bits_of(type));
  }
}

[[noreturn]] void refuse_beside_operator() {
  fail(0, "an .operator chooses its own source, cores and launch",
       "keep one .operator, without .source, .cores or .launch");
}

}  // namespace

void LaunchBuilder::add(const SourceStatement& source) {
  if (launches_.is_operator) refuse_beside_operator();
  if (launches_.sources.size() == kMaxLaunches) {
    fail(Code::Limit, 0, fmt::format("a program may have {} sources", kMaxLaunches),
         "keep .source out of loops");
  }
  const std::string& program = (*context_.tree.sites)[context_.site].file;
  KernelSource made{.folder = program.substr(0, program.rfind('/') + 1), .site = context_.site};
  for (const TextTemplate& word : source.words) made.options.push_back(text_of(word));
  made.file = made.options.front();
  made.options.erase(made.options.begin());
  launches_.sources.push_back(std::move(made));
}

void LaunchBuilder::add(const LaunchStatement& launch) {
  if (launch.is_operator) {
    if (!launches_.sources.empty() || context_.tree.sets_cores) refuse_beside_operator();
    add(SourceStatement{{launch.function}});
    launches_.is_operator = true;
  } else if (launches_.is_operator) {
    refuse_beside_operator();
  }
  if (launches_.sources.empty()) {
    fail(0, "no .source comes before this launch",
         "name the kernel's file above: .source \"FILE\"");
  }
  if (launches_.calls.size() == kMaxLaunches) {
    fail(Code::Limit, 0, fmt::format("a program may have {} launches", kMaxLaunches),
         "end the loop sooner");
  }
  Evaluator& values = context_.values;
  launches_.calls.push_back(
      {.function = text_of(launch.function),
       .blocks = static_cast<CoreIndex>(std::get<std::int64_t>(values[NameId::Cores].value)),
       .arguments = values_of(launch.arguments),
       .tiling_key =
           launch.key == NodeId::None ? 0 : static_cast<std::uint64_t>(values.integer(launch.key)),
       .sources_above = launches_.sources.size(),
       .site = context_.site,
       .frame = context_.current_frame()});
}

Launches LaunchBuilder::take(const Trace& trace, Diagnostics& errors) {
  if (launches_.calls.empty() && errors.empty()) {
    const SiteId site = launches_.sources.empty() ? SiteId::None : launches_.sources.back().site;
    errors.push_back(diagnose(Code::Syntax, trace[site], "the program launches nothing",
                              "add .launch FUNCTION(ARG, ...) below the buffers"));
  }
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.space != Space::Ub || launches_.calls.size() <= 1) continue;
    errors.push_back(
        diagnose(Code::Syntax, trace[buffer.site],
                 fmt::format("{} is in the ub, which keeps nothing from one launch to the next",
                             buffer.name),
                 "declare it in gm, or launch only once"));
  }
  launches_.buffers = trace.buffers;
  for (const Frame& frame : trace.frames) launches_.frames.push_back(frame);
  launches_.sites = trace.sites;
  return std::move(launches_);
}

std::string LaunchBuilder::text_of(const TextTemplate& pieces) {
  std::string text;
  for (const TextPiece& piece : pieces) {
    text += piece.text;
    if (piece.value == NodeId::None) continue;
    const ParamValue value = context_.values.param_value(piece.value);
    const auto* type = std::get_if<DataType>(&value);
    text += type != nullptr ? cpp_name(*type) : to_string(value);
  }
  return text;
}

std::vector<LaunchValue> LaunchBuilder::values_of(const std::vector<ValueSyntax>& list) {
  std::vector<LaunchValue> values;
  for (const ValueSyntax& syntax : list) {
    context_.charge(kStepsPerStoredTerm);
    LaunchValue value{.name = syntax.name, .column = syntax.column};
    if (syntax.kind == ValueSyntax::Kind::Expression) evaluate(syntax.value, value);
    if (syntax.kind == ValueSyntax::Kind::Text) {
      value.kind = LaunchValue::Kind::Text;
      value.text = text_of(syntax.text);
    }
    if (syntax.kind == ValueSyntax::Kind::Fields) {
      value.kind = LaunchValue::Kind::Fields;
      value.fields = values_of(syntax.fields);
    }
    values.push_back(std::move(value));
  }
  return values;
}

void LaunchBuilder::evaluate(NodeId node, LaunchValue& value) {
  const Value found = context_.values.value(node);
  const auto* address = std::get_if<Address>(&found);
  if (address == nullptr) {
    value.number = context_.values.as_number(found, node);
    // No literal has a sign, so a negative one is hexadecimal or binary.
    const bool is_bits = context_.tree[node].kind == NodeKind::Literal && as_real(value.number) < 0;
    value.kind = is_bits ? LaunchValue::Kind::Bits : LaunchValue::Kind::Scalar;
    return;
  }
  if (address->buffer == BufferId::Raw) {
    context_.values.fail_kind(found, node, "a buffer", "declare a buffer there with @ ADDRESS");
  }
  const Buffer& buffer = context_.builder.trace()[address->buffer];
  if (address->byte < buffer.bytes.begin || address->byte > buffer.bytes.end) {
    fail(Code::OutOfBounds, value.column, fmt::format("this lies outside {}", quote(buffer.name)),
         "pass the buffer, or one of its elements");
  }
  value.kind = LaunchValue::Kind::Pointer;
  value.buffer = address->buffer;
  value.offset = address->byte - buffer.bytes.begin;
}

}  // namespace vusim::vasm
