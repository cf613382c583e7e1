#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/report/text.h"
#include "tools/plan/code/ascendc_calls.h"
#include "tools/plan/code/cpp_text.h"
#include "tools/plan/code/layout.h"

namespace vusim::plan {
namespace {

// z first, as in the vendor's interfaces.
std::vector<Buffer> parameters_of(const Plan& plan) {
  std::vector<Buffer> buffers = plan.buffers;
  std::swap(buffers[0], buffers[1]);
  return buffers;
}

std::string layout_comment(const Plan& plan) {
  std::string text = cpp_comment(
      "Lay the tensors out like this. Other addresses on 32-byte boundaries give the same result, "
      "but may lose cycles to bank conflicts.");
  for (const Buffer& buffer : parameters_of(plan)) {
    text += fmt::format(
        "//   {:<9} {}[{}] {}", buffer.name, cpp_type(buffer.type), owned_elements(buffer),
        buffer.space == Space::Gm ? "in global memory"
                                  : fmt::format("at UB byte {:#x}", buffer.bytes.begin.count()));
    if (buffer.shape.matrix) text += fmt::format(", a row every {} elements", buffer.pitch);
    text += "\n";
  }
  return text;
}

std::string contract_comment(const Plan& plan, const PlanRequest& request) {
  std::string text = "It expects the default mask state, and restores it. ";
  if (request.from == Space::Gm) {
    text += fmt::format("Launch it on exactly {}. It uses event ids 0 and 1.",
                        counted(plan.cores, "vector core"));
  } else {
    text += request.in_place ? "It may overwrite x, padding included. " : "It leaves x intact. ";
    text +=
        "x must be ready for the V pipe, and z is ready after the next PipeBarrier<PIPE_V> or "
        "flag from V.";
  }
  return cpp_comment(text);
}

// A kernel that lays the tensors out and calls the function.
std::string kernel_entry(const Plan& plan, const std::string& function) {
  std::vector<std::string> pointers;
  std::vector<std::string> tensors;
  std::string body;
  Bytes end;
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.space == Space::Gm) pointers.push_back("GM_ADDR " + buffer.name + "_address");
  }
  for (const Buffer& buffer : parameters_of(plan)) {
    tensors.push_back(buffer.name);
    const std::string type = cpp_type(buffer.type);
    if (buffer.space == Space::Gm) {
      body += fmt::format("  GlobalTensor<{}> {};\n", type, buffer.name);
      body += cpp_line("  ", fmt::format("{0}.SetGlobalBuffer(reinterpret_cast<__gm__ {1}*>("
                                         "{0}_address), {2});",
                                         buffer.name, type, owned_elements(buffer)));
      continue;
    }
    body += fmt::format("  const LocalTensor<{0}> {1} = ub.GetWithOffset<{0}>({2}, {3:#x});\n",
                        type, buffer.name, owned_elements(buffer), buffer.bytes.begin.count());
    end = std::max(end, buffer.bytes.end);
  }
  return cpp_line("", fmt::format("extern \"C\" __global__ __aicore__ void {}_Kernel({}) {{",
                                  function, join(pointers, ", "))) +
         fmt::format(
             "  using namespace AscendC;\n  TPipe pipe;\n  TBuf<TPosition::VECCALC> ub;\n"
             "  pipe.InitBuffer(ub, {});\n{}  {}({});\n}}\n",
             end.count(), body, function, join(tensors, ", "));
}

}  // namespace

std::string function_name(const PlanRequest& request) {
  if (request.formula) return "compute_" + request.formula->output().name;
  const std::string_view axis = !request.shape.matrix ? "" : request.axis == 1 ? "Row" : "Column";
  const std::string_view whole = name_of(whole_opcode(request.op));
  return fmt::format("{}{}F{}_{}", axis, whole.substr(sizeof "WholeReduce" - 1),
                     bits_of(request.type), shape_text(request.shape));
}

std::string emit_ascendc(const Plan& plan, const PlanRequest& request, Api api) {
  if (request.formula) return formula_kernel(plan, request, api);
  std::vector<std::string> parameters;
  for (const Buffer& buffer : parameters_of(plan)) {
    parameters.push_back(fmt::format("const AscendC::{}Tensor<{}>& {}",
                                     buffer.space == Space::Gm ? "Global" : "Local",
                                     cpp_type(buffer.type), buffer.name));
  }
  const std::string function = function_name(request);
  std::string text = "#include \"kernel_operator.h\"\n\n";
  text += cpp_comment(describe(request) + ".");
  text += cpp_comment(cycles_sentence(plan, request));
  text += "//\n" + layout_comment(plan) + contract_comment(plan, request);
  text += cpp_line(
      "", fmt::format("__aicore__ inline void {}({}) {{", function, join(parameters, ", ")));
  text += "  using namespace AscendC;\n" + cpp_block(plan, plan.body, api, "  ") + "}\n";
  if (request.from == Space::Gm) text += "\n" + kernel_entry(plan, function);
  return text;
}

}  // namespace vusim::plan
