#include "tools/plan/code/request.h"

#include <fmt/core.h>

#include <array>

namespace vusim {
namespace {

struct OpWords {
  std::string_view name;
  std::string_view one;
  std::string_view many;
};

constexpr std::array<OpWords, 3> kOpWords{
    {{"sum", "Sum", "sums"}, {"max", "Maximum", "maxima"}, {"min", "Minimum", "minima"}}};

Opcode pick(ReduceOp op, std::array<Opcode, 3> opcodes) {
  return opcodes[static_cast<std::size_t>(op)];
}

Diagnostic request_error(std::string message, std::string fix) {
  return diagnose(Code::Input, Place{}, std::move(message), std::move(fix));
}

std::optional<Diagnostic> check_pitch(const PlanRequest& request) {
  if (!request.pitch) return std::nullopt;
  const std::int64_t pitch = *request.pitch;
  if (!request.shape.matrix) {
    return request_error("a single row has no pitch",
                         "leave out --pitch, or give the shape as ROWSxCOLUMNS");
  }
  if (pitch < request.shape.columns) {
    return request_error(
        fmt::format("a pitch of {} is shorter than a row of {}", pitch, request.shape.columns),
        "--pitch counts the elements from the start of one row to the start of the next");
  }
  const std::int64_t block = kBlockBytes / size_of(request.type);
  if (request.from == Space::Ub && pitch % block != 0) {
    return request_error(
        fmt::format("rows in the Unified Buffer start on 32-byte boundaries, which a pitch of {} "
                    "{} elements does not give",
                    pitch, name_of(request.type)),
        fmt::format("use --pitch {}, or --from gm, which takes any pitch", align_up(pitch, block)));
  }
  return std::nullopt;
}

std::optional<Diagnostic> check_gm_size(const PlanRequest& request) {
  // In floating point, because the product of the user's numbers may not fit an integer.
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  const double input = real(request.shape.rows) *
                       real(request.pitch.value_or(request.shape.columns)) *
                       real(size_of(request.type).count());
  const double output = real(request.results()) * real(size_of(request.result_type()).count());
  if (input + output < real(kGmBytes.count())) return std::nullopt;
  return diagnose(Code::Limit, Place{},
                  fmt::format("x and z take {:.0f} bytes, and global memory has {}", input + output,
                              kGmBytes.count()),
                  "plan a part of the data that is below 16 GiB");
}

}  // namespace

Opcode elementwise_opcode(ReduceOp op) { return pick(op, {Opcode::Add, Opcode::Max, Opcode::Min}); }

Opcode block_opcode(ReduceOp op) {
  return pick(op, {Opcode::BlockReduceSum, Opcode::BlockReduceMax, Opcode::BlockReduceMin});
}

Opcode whole_opcode(ReduceOp op) {
  return pick(op, {Opcode::WholeReduceSum, Opcode::WholeReduceMax, Opcode::WholeReduceMin});
}

std::string_view name_of(ReduceOp op) { return kOpWords[static_cast<std::size_t>(op)].name; }

std::optional<ReduceOp> find_reduce_op(std::string_view name) {
  for (const ReduceOp op : {ReduceOp::Sum, ReduceOp::Max, ReduceOp::Min}) {
    if (name == name_of(op)) return op;
  }
  return std::nullopt;
}

std::int64_t PlanRequest::row_pitch() const {
  if (pitch) return *pitch;
  return from == Space::Ub ? align_up(shape.columns, kBlockBytes / size_of(type)) : shape.columns;
}

Bytes PlanRequest::input_bytes() const { return size_of(type) * (shape.rows * row_pitch()); }

PlanRequest with_formula(PlanRequest request, FormulaRequest formula) {
  request.type = formula.tensors.front().type;
  request.shape = formula.largest_shape(formula.tensors.front());
  request.formula = std::move(formula);
  return request;
}

std::string shape_text(Shape shape) {
  std::string text;
  for (const std::int64_t size : shape.dimensions()) {
    text += (text.empty() ? "" : "x") + std::to_string(size);
  }
  return text;
}

std::string describe(const PlanRequest& request) {
  if (request.formula) return request.formula->describe(request.from);
  return describe(request, shape_text(request.shape));
}

std::string describe(const PlanRequest& request, std::string_view shapes) {
  const OpWords& words = kOpWords[static_cast<std::size_t>(request.op)];
  const std::string what =
      request.shape.matrix ? fmt::format("{} {}", request.axis == 1 ? "Row" : "Column", words.many)
                           : std::string(words.one);
  return fmt::format("{} of {} {}{} in {}{}", what, shapes, name_of(request.type),
                     request.pitch ? fmt::format(" (pitch {})", *request.pitch) : "",
                     request.from == Space::Ub ? "the Unified Buffer" : "global memory",
                     request.widens() ? ", accumulated in f32" : "");
}

std::optional<Diagnostic> check_request(const PlanRequest& request) {
  if (!request.formula && request.type != DataType::F16 && request.type != DataType::F32) {
    return request_error(
        fmt::format("the reduction instructions do not take {}", name_of(request.type)),
        "use f16 or f32, or write a formula, as in 'z = sum(x)' 'x=bf16[4096]'");
  }
  if (request.shape.rows < 1 || request.shape.columns < 1) {
    return request_error(fmt::format("the shape {} has no elements", shape_text(request.shape)),
                         "give sizes of 1 or more");
  }
  if (request.cores < 1 || request.cores > request.chip.cores()) {
    return request_error(
        fmt::format("the chip {} cannot run on {} cores", request.chip.name(), request.cores),
        fmt::format("use --cores 1 to {}", request.chip.cores()));
  }
  if (request.cores > 1 && request.from == Space::Ub) {
    return request_error("data in the Unified Buffer belongs to one core",
                         "add --from gm, or leave out --cores");
  }
  if (request.formula) return check_pitch(request);
  if (std::optional<Diagnostic> error = check_gm_size(request)) return error;
  return check_pitch(request);
}

}  // namespace vusim
