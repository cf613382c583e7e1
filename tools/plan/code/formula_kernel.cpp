// The plan of a formula as a whole Ascend C source: the kernel, and the host's call.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/report/text.h"
#include "tools/plan/code/ascendc_calls.h"
#include "tools/plan/code/cpp_text.h"

namespace vusim::plan {
namespace {

bool synchronises_cores(Plan& plan) {
  return std::ranges::any_of(calls_of(plan.body),
                             [](const Call* call) { return call->op.opcode == Opcode::SyncAll; });
}

// The scratch that the statements use, at the addresses that the search chose.
std::string scratch_tensors(const Plan& plan, Statements& statements, const std::string& indent) {
  std::set<const Buffer*> used;
  for (const Call* call : calls_of(statements)) {
    for (const Role role : kRoles) {
      if (has_operand(call->op.opcode, role)) used.insert(&plan.buffer_of(call->op[role]));
    }
  }
  std::string text;
  for (const Buffer* buffer : used) {
    if (is_argument(*buffer)) continue;
    text += fmt::format("{}const LocalTensor<{}> {}(TPosition::VECCALC, {:#x}, {});\n", indent,
                        cpp_type(buffer->type), buffer->name, buffer->bytes.begin.count(),
                        owned_elements(*buffer));
  }
  return text + "\n";
}

// A plan for a range of sizes is a list of branches, each with scratch of its own.
std::string kernel_body(Plan& plan, Api api) {
  if (!plan.branches) {
    return scratch_tensors(plan, plan.body, "  ") + cpp_block(plan, plan.body, api, "  ");
  }
  std::string text;
  for (Statement& branch : plan.body) {
    text += fmt::format("\n  if ({}) {{\n{}{}  }}\n", branch.value.text(Language::Cpp),
                        scratch_tensors(plan, branch.body, "    "),
                        cpp_block(plan, branch.body, api, "    "));
  }
  return text;
}

std::string usage_comment(const Plan& plan, const PlanRequest& request) {
  std::string text;
  if (request.from == Space::Gm) {
    text = fmt::format("Launch it on exactly {}. ", counted(plan.cores, "vector core"));
  } else {
    text =
        "It expects the default mask state, and restores it. The inputs must be ready for the V "
        "pipe, and the output is ready after the next PipeBarrier<PIPE_V> or flag from V. ";
  }
  text = cpp_comment(text +
                     "It places its own tensors in the Unified Buffer, where they meet few bank "
                     "conflicts, and so needs no TPipe.");
  for (const Buffer& buffer : plan.buffers) {
    if (!is_argument(buffer)) continue;
    const FormulaTensor* tensor = request.formula->find(buffer.name);
    text += fmt::format("//   {:<9} {}[{}]", buffer.name, cpp_type(buffer.type),
                        tensor != nullptr ? request.formula->dimensions_text(*tensor)
                                          : std::to_string(owned_elements(buffer)));
    if (buffer.space == Space::Ub)
      text += fmt::format(" at UB byte {:#x}", buffer.bytes.begin.count());
    if (tensor != nullptr && buffer.shape.matrix && buffer.pitch != buffer.shape.columns) {
      text += tensor->pitch ? fmt::format(", a row every {} elements", buffer.pitch)
                            : ", each row padded to whole blocks";
    }
    text += tensor != nullptr ? "\n" : ", which need not be initialised\n";
  }
  return text;
}

// Such a buffer is read only once, and would push the output out of the cache.
bool bypasses_cache(Plan& plan, const Buffer& buffer) {
  return std::ranges::any_of(calls_of(plan.body), [&](const Call* call) {
    return call->op.burst.cache == CacheUse::Off &&
           &plan.buffer_of(call->op[Role::Src0]) == &buffer;
  });
}

std::string host_function(const std::string& kernel, int cores,
                          const std::vector<std::string>& parameters) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const std::string& parameter : parameters) {
    names.push_back(parameter.substr(parameter.find(' ') + 1));
  }
  std::vector<std::string> host{"void* stream"};
  for (const std::string& parameter : parameters) {
    constexpr std::string_view kPointer = "GM_ADDR";
    host.push_back(parameter.starts_with(kPointer) ? "uint8_t*" + parameter.substr(kPointer.size())
                                                   : parameter);
  }
  return "\n// For the host: starts the kernel on a stream, with pointers to the device's "
         "memory.\n" +
         cpp_line("", fmt::format("void launch_{}({}) {{", kernel, join(host, ", "))) +
         cpp_line("  ", fmt::format("{}<<<{}, nullptr, stream>>>({});", kernel, cores,
                                    join(names, ", "))) +
         "}\n";
}

}  // namespace

std::string formula_kernel(Plan plan, const PlanRequest& request, Api api) {
  const std::string function = function_name(request);
  const std::string text = cpp_comment(describe(request) + ".") +
                           cpp_comment(cycles_sentence(plan, request)) + "//\n" +
                           usage_comment(plan, request) + "#include \"kernel_operator.h\"\n\n";
  std::vector<std::string> parameters;
  std::string start = "  using namespace AscendC;\n";
  if (request.from == Space::Gm) start += "  InitSocState();\n";
  for (Buffer& buffer : plan.buffers) {
    if (!is_argument(buffer)) continue;
    const std::string type = cpp_type(buffer.type);
    // The endings keep a user's name apart from those of C++ and of Ascend C.
    const std::string pointer = buffer.name + "_address";
    buffer.name += fmt::format("_{}", name_of(buffer.space));
    if (buffer.space == Space::Ub) {
      parameters.push_back(fmt::format("const AscendC::LocalTensor<{}>& {}", type, buffer.name));
      continue;
    }
    parameters.push_back("GM_ADDR " + pointer);
    start += fmt::format(
        "  GlobalTensor<{0}> {1};\n  {1}.SetGlobalBuffer(reinterpret_cast<__gm__ {0}*>({2}));\n",
        type, buffer.name, pointer);
    if (bypasses_cache(plan, buffer)) {
      start += fmt::format("  {}.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);\n", buffer.name);
    }
  }
  for (const AxisSize& size : request.formula->run_time_sizes()) {
    parameters.push_back("int64_t " + size.name);
  }
  // The vendor's SyncAll needs the mixed kind of kernel, even where only vector cores run.
  const std::string_view kind = request.from == Space::Ub  ? "__aicore__ inline"
                                : synchronises_cores(plan) ? "extern \"C\" __global__ __mix__(0, 1)"
                                                           : "extern \"C\" __global__ __vector__";
  return text +
         cpp_line("", fmt::format("{} void {}({}) {{", kind, function, join(parameters, ", "))) +
         start + kernel_body(plan, api) + "}\n" +
         (request.from == Space::Gm ? host_function(function, plan.cores, parameters) : "");
}

}  // namespace vusim::plan
