#include "tools/ascendc/runtime/arguments/operator_host.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <map>
#include <numeric>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "tools/ascendc/job/job.h"
#include "tools/ascendc/runtime/arguments/operator_operands.h"
#include "vusim_host/template_key.h"

namespace vusim::abi {
namespace {

struct HostLibrary {
  std::vector<ops::OpDef (*)()> makers;
  std::vector<ops::OpDef> definitions;
  std::map<std::string, host::Implementation> implementations;
  std::map<std::string, std::string> tiling_structs;
  host::KeyFields key_fields;
};

HostLibrary loading_host;
std::vector<std::string> logged_errors;
fe::PlatFormInfos asked_platform;
host::BoundTiling tiling_binding;

// As in a framework's process, it stays loaded from one shape to the next. A function that is not
// there may belong to another chip's tiling, so only calling it fails.
Expected<const HostLibrary*> load_host(const TilingRequest& request) {
  static std::map<std::string, HostLibrary> loaded;
  if (!loaded.contains(request.library)) {
    if (dlopen(request.library.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) {
      return diagnose(Code::Input, request.place,
                      fmt::format("the operator's host code cannot be loaded: {}", dlerror()),
                      "it needs a source outside its op_host; put a link to that there");
    }
    for (const auto make : loading_host.makers) loading_host.definitions.push_back(make());
    loaded[request.library] = std::exchange(loading_host, {});
  }
  return &loaded[request.library];
}

// `rms_norm` is the folder of `RmsNorm`.
const ops::OpDef* definition_in(const HostLibrary& library, std::string folder) {
  std::erase(folder, '_');
  for (const ops::OpDef& definition : library.definitions) {
    if (lower_case(definition.vusim_type) == lower_case(folder)) return &definition;
  }
  return library.definitions.size() == 1 ? &library.definitions.front() : nullptr;
}

std::optional<std::string> template_arguments(const host::KeyFields& fields, std::uint64_t key) {
  if (key == host::kInvalidKey) return std::nullopt;
  std::vector<std::string> arguments;
  for (const host::KeyField& field : fields) {
    const std::uint64_t code = key & low_bits(field.bits);
    key = field.bits < 64 ? key >> field.bits : 0;
    if (field.kind == host::KeyField::Kind::Type) {
      arguments.emplace_back(host::describe(static_cast<ge::DataType>(code)).cpp_name);
    } else if (field.kind == host::KeyField::Kind::Number) {
      arguments.push_back(std::to_string(code));
    } else {
      arguments.push_back(code < field.values.size() ? std::to_string(field.values[code]) : "");
    }
    if (arguments.back().empty()) return std::nullopt;
  }
  if (key != 0) return std::nullopt;
  return join(arguments, ", ");
}

bool call_tiling(const host::Implementation& implementation, host::Node& node) {
  logged_errors.clear();
  asked_platform = node.platform;
  tiling_binding = {};
  try {
    if (implementation.make_compile_info != nullptr) {
      node.compile_info = implementation.make_compile_info();
    }
    gert::TilingParseContext parsing(node);
    if (implementation.parse != nullptr && implementation.parse(&parsing) != ge::GRAPH_SUCCESS) {
      return false;
    }
    gert::TilingContext context(node);
    return implementation.tiling(&context) == ge::GRAPH_SUCCESS;
  } catch (const std::exception& error) {
    logged_errors.emplace_back(error.what());
    return false;
  }
}

void take_answer(const HostLibrary& library, const host::Node& node, TilingAnswer& answer) {
  answer.key = node.key;
  answer.blocks = node.blocks;
  const auto* data = static_cast<const std::uint8_t*>(node.data.GetData());
  answer.data.assign(data, data + std::min(node.data.GetDataSize(), node.data.GetCapacity()));
  std::size_t workspace = node.workspaces.empty() ? 0 : node.workspaces.front();
  if (workspace >= platform_ascendc::kVusimSystemWorkspace) {
    workspace -= platform_ascendc::kVusimSystemWorkspace;
  }
  answer.workspace = Bytes{static_cast<std::int64_t>(std::min<std::size_t>(workspace, INT64_MAX))};
  for (const std::string& name : {node.type, fmt::format("{}_{}", node.type, node.key)}) {
    const auto found = library.tiling_structs.find(name);
    if (found != library.tiling_structs.end()) answer.tiling_struct = found->second;
  }
  for (std::size_t index = node.inputs.anchors.size(); index < answer.operands.size(); ++index) {
    std::optional<double>& start = answer.operands[index].start;
    if (node.clears_outputs && !start) start = 0;
  }
}

}  // namespace

Expected<TilingAnswer> run_tiling(const TilingRequest& request) {
  const Expected<const HostLibrary*> loaded = load_host(request);
  if (!loaded) return loaded.errors();
  const HostLibrary& library = **loaded;
  const ops::OpDef* definition = definition_in(library, request.name);
  if (definition == nullptr) {
    return diagnose(Code::Input, request.place,
                    fmt::format("op_host has no OP_ADD that defines '{}'", request.name),
                    "name the folder after its operator, and keep the definition in its op_host");
  }
  host::Node node{.type = definition->vusim_type};
  node.platform.vusim_cores = request.cores;
  const auto registered = library.implementations.find(node.type);
  const host::Implementation implementation =
      registered != library.implementations.end()
          ? registered->second
          : host::Implementation{definition->vusim_core.vusim_tiling};
  if (implementation.tiling == nullptr) {
    return diagnose(Code::Input, request.place, fmt::format("{} has no tiling function", node.type),
                    "register one with IMPL_OP_OPTILING or SetTiling");
  }
  TilingAnswer answer;
  OperatorOperands operands(*definition, request, node);
  if (std::optional<Diagnostic> error = operands.bind(answer)) return *error;
  if (!call_tiling(implementation, node)) {
    return diagnose(Code::Require, request.place,
                    fmt::format("the tiling function of {} refuses this shape{}{}", node.type,
                                logged_errors.empty() ? "" : ": ", join(logged_errors, "; ")),
                    "choose shapes, types and attributes that it accepts");
  }
  take_answer(library, node, answer);
  const auto file = definition->vusim_core.vusim_config.vusim_settings.find("opFile.value");
  if (file != definition->vusim_core.vusim_config.vusim_settings.end())
    answer.kernel_file = file->second;
  if (node.blocks < 1 || node.blocks > kMaxBlocks) {
    return diagnose(Code::Range, request.place,
                    fmt::format("the tiling function asks for {} blocks", node.blocks),
                    "mend the tiling function, or have it refuse this shape");
  }
  answer.template_arguments = template_arguments(library.key_fields, node.key);
  return answer;
}

}  // namespace vusim::abi

namespace vusim::host {

Implementation& implementation_of(const char* type) {
  return abi::loading_host.implementations[type];
}

bool add_definition(ops::OpDef (*make)()) {
  abi::loading_host.makers.push_back(make);
  return true;
}

bool add_tiling_struct(const char* name, const char* tiling_struct) {
  return abi::loading_host.tiling_structs.try_emplace(name, tiling_struct).second;
}

bool add_key_fields(const KeyFields& fields) {
  abi::loading_host.key_fields = fields;
  return true;
}

const fe::PlatFormInfos& current_platform() { return abi::asked_platform; }

BoundTiling& bound_tiling() { return abi::tiling_binding; }

void log_error(const std::string& message) {
  constexpr std::size_t kMostLogged = 4;
  if (abi::logged_errors.size() < kMostLogged) abi::logged_errors.push_back(message);
}

}  // namespace vusim::host
