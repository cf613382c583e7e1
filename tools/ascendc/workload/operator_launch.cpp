#include "tools/ascendc/workload/operator_launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "isa/io/files.h"
#include "tools/ascendc/driver/operator_folder.h"
#include "tools/ascendc/workload/worker.h"

namespace vusim::abi {
namespace {

// A tiling function reads only the values of axes, sizes and the like.
constexpr Bytes kMostDataForTiling{64 << 10};

// What is the same at every shape.
struct OpenOperator {
  cc::OperatorFolder folder;
  std::string host_library;
  Words kernel_options;
  std::map<std::string, Expected<cc::OperatorFolder::Kernel>> kernels;  // by the file asked for
};

auto& open_operators() {
  static std::map<std::pair<std::string, Words>, Expected<OpenOperator>> known;
  return known;
}

Expected<OpenOperator> open_operator(const std::string& path, const Words& options) {
  Expected<cc::OperatorFolder> folder = cc::OperatorFolder::open(path);
  if (!folder) return folder.errors();
  const Words& words = folder->host_words();
  const Expected<cc::CachedLibrary>& host =
      library_of({.file = words.front(), .options = {words.begin() + 1, words.end()}}, options, {},
                 cc::Product::Host);
  if (!host) return host.errors();
  OpenOperator opened{*folder, host->path, folder->kernel_options()};
  for (const std::string& file : host->contents.own_files) {
    const Expected<std::string> text = read_text_file(file);
    if (!text || text->find("BEGIN_TILING_DATA_DEF(") == std::string::npos) continue;
    opened.kernel_options.insert(opened.kernel_options.end(), {"--tiling", file});
  }
  return opened;
}

Expected<TilingAnswer> ask_for_tiling(const Result& result, const SimOptions& sim,
                                      const OpenOperator& opened, const Place& place) {
  const Launches& launches = result.program.launches;
  TilingRequest request{
      opened.host_library, opened.folder.name(), launches.calls.front().arguments, {}, place,
      sim.chip.cores()};
  for (std::size_t id = 0; id < launches.buffers.size(); ++id) {
    const Buffer& buffer = launches.buffers[id];
    if (buffer.space != Space::Gm || !buffer.dense()) {
      return diagnose(Code::Input, (*launches.sites)[buffer.site],
                      "an operator's buffers are in gm, with no gaps between their rows",
                      "declare it in gm, without a pitch");
    }
    const bool is_small = result.inputs[id] && buffer.bytes.size() <= kMostDataForTiling;
    request.buffers.push_back(is_small ? *result.inputs[id] : Tensor{buffer.type, buffer.shape});
  }
  WorkReply reply = ask_worker({.job = {.options = sim}, .tiling = std::move(request)}, place);
  if (!reply.tiling) return std::move(reply.recorded.findings);
  return std::move(*reply.tiling);
}

// The function to launch. Where macros may decide whether it is a template, the compiler tells.
Expected<std::string> instance_of(const cc::OperatorFolder::Kernel& kernel,
                                  const TilingAnswer& answer, const KernelSource& source,
                                  const Words& options) {
  bool is_template = kernel.is_template;
  if (kernel.is_conditional) {
    const Expected<cc::CachedLibrary>& library = library_of(source, options, {});
    if (!library) return library.errors();
    is_template = std::ranges::count(library->contents.kernels, kernel.function + "<...>") > 0;
  }
  if (!is_template) return kernel.function;
  if (answer.template_arguments) {
    return fmt::format("{}<{}>", kernel.function, *answer.template_arguments);
  }
  return diagnose(
      Code::Range, Place{},
      fmt::format("no instance of {} has the tiling key {}", kernel.function, answer.key),
      "make the key with GET_TPL_TILING_KEY, of values that ASCENDC_TPL_ARGS_DECL lists");
}

LaunchValue add_workspace(Result& result, Bytes size, SiteId site) {
  Trace& trace = result.program.trace;
  Bytes begin;
  for (const Buffer& buffer : trace.buffers) begin = std::max(begin, buffer.bytes.end);
  begin = align_up(begin, kAllocationSpacing) + kAllocationSpacing;
  size = std::clamp(size, Bytes{1}, kGmBytes);
  const Buffer workspace{
      .name = trace.find_buffer("workspace") == BufferId::Raw ? "workspace" : "its_workspace",
      .space = Space::Gm,
      .type = DataType::U8,
      .shape = {.columns = size.count()},
      .pitch = size.count(),
      .bytes = {begin, begin + size},
      .site = site};
  trace.buffers.push_back(workspace);
  result.program.launches.buffers.push_back(workspace);
  result.inputs.emplace_back();
  return {.kind = LaunchValue::Kind::Pointer,
          .buffer = static_cast<BufferId>(trace.buffers.size() - 1)};
}

LaunchValue as_words(const std::vector<std::uint8_t>& data) {
  LaunchValue words{.kind = LaunchValue::Kind::Packed};
  for (std::size_t at = 0; at < data.size(); at += sizeof(std::int64_t)) {
    std::int64_t word = 0;
    std::memcpy(&word, &data[at], std::min(sizeof word, data.size() - at));
    words.fields.push_back({.kind = LaunchValue::Kind::Scalar, .name = "i64", .number = word});
  }
  return words;
}

void fill_output(Result& result, const LaunchValue& output, double value) {
  for (const LaunchValue& member : output.fields) fill_output(result, member, value);
  if (output.kind != LaunchValue::Kind::Pointer) return;
  std::shared_ptr<const Tensor>& data = result.inputs[static_cast<std::size_t>(output.buffer)];
  if (data) return;
  const Buffer& buffer = result.program.trace[output.buffer];
  auto filled = std::make_shared<Tensor>(Tensor::zeros(buffer.type, buffer.shape));
  for (std::int64_t index = 0; index < filled->size(); ++index) filled->set_value(index, value);
  data = std::move(filled);
}

void bind_operands(Result& result, KernelLaunch& launch, const TilingAnswer& answer) {
  std::erase_if(launch.arguments, [](const LaunchValue& value) { return !value.name.empty(); });
  for (std::size_t index = 0; index < answer.operands.size(); ++index) {
    LaunchValue& value = launch.arguments[index];
    if (answer.operands[index].start) fill_output(result, value, *answer.operands[index].start);
    if (!answer.operands[index].is_list) continue;
    if (value.kind == LaunchValue::Kind::Pointer) value.fields = {LaunchValue(value)};
    value.kind = LaunchValue::Kind::List;
  }
  launch.arguments.push_back(add_workspace(result, answer.workspace, launch.site));
  launch.arguments.push_back(as_words(answer.data));
}

}  // namespace

void forget_operators() { open_operators().clear(); }

Diagnostics resolve_operator(Result& result, const SimOptions& sim, const Words& options) {
  Launches& launches = result.program.launches;
  KernelSource& source = launches.sources.front();
  const Site& site = (*launches.sites)[source.site];
  const std::string path = source.file.starts_with('/') ? source.file : source.folder + source.file;
  auto& known = open_operators();
  auto entry = known.find({path, options});
  if (entry == known.end())
    entry = known.emplace(std::pair(path, options), open_operator(path, options)).first;
  if (!entry->second) return named_at(entry->second.errors(), site);
  OpenOperator& opened = *entry->second;

  const Expected<TilingAnswer> answer = ask_for_tiling(result, sim, opened, place_of(site));
  if (!answer) return answer.errors();
  if (!opened.kernels.contains(answer->kernel_file)) {
    opened.kernels.emplace(answer->kernel_file, opened.folder.kernel(answer->kernel_file));
  }
  const Expected<cc::OperatorFolder::Kernel>& kernel = opened.kernels.at(answer->kernel_file);
  if (!kernel) return named_at(kernel.errors(), site);

  source = {.file = kernel->file, .options = opened.kernel_options, .site = source.site};
  for (const std::string& macro : answer->macros) source.options.push_back("-D" + macro);
  // As the vendor's build does, so that `#if` and `if constexpr` can ask for the key.
  source.options.push_back(fmt::format("-DTILING_KEY_VAR={}UL", answer->key));
  if (!answer->tiling_struct.empty()) {
    source.options.insert(source.options.end(), {"--tiling-struct", answer->tiling_struct});
  }
  KernelLaunch& launch = launches.calls.front();
  const Expected<std::string> function = instance_of(*kernel, *answer, source, options);
  if (!function) return named_at(function.errors(), site);
  launch.function = *function;
  launch.blocks = answer->blocks;
  launch.tiling_key = answer->key;
  bind_operands(result, launch, *answer);
  result.tiling = {launch.function, answer->key, answer->blocks, answer->workspace, answer->data};
  return {};
}

}  // namespace vusim::abi
