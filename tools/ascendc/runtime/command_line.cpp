// The `main` of a kernel that has no host program: its command line gives the arguments.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "isa/diagnostics/spelling.h"
#include "sim/report/text.h"
#include "tools/ascendc/runtime/kernel_arguments.h"
#include "tools/ascendc/runtime/launch.h"
#include "tools/console/console.h"

namespace vusim::abi {
namespace {

constexpr Option kValuesOption{
    .name = "NAME=VALUE", .help = "The value of one of the kernel's parameters", .repeats = true};
constexpr Option kKernelNameOption{"--kernel", "NAME", "The kernel to run, if there are several"};
constexpr Option kCoresOption{"--cores", "N", "The blocks to launch (default: 1)"};
constexpr Option kTilingKeyOption{"--tiling-key", "N",
                                  "What TILING_KEY_IS compares with (default: 0)"};

struct Kernel {
  KernelEntry entry;
  Caller declared;
  std::vector<std::string> names;  // of its parameters
};

std::vector<Kernel>& offered_kernels() {
  static std::vector<Kernel> kernels;
  return kernels;
}

std::string describe_kernels() {
  std::string text;
  for (const Kernel& kernel : offered_kernels()) {
    text += fmt::format("\nParameters of {}:\n", printable(kernel.entry.name));
    for (std::size_t i = 0; i < kernel.names.size(); ++i) {
      text +=
          fmt::format("  {:<22}{}\n", kernel.names[i], expected_value(kernel.entry.parameters[i]));
    }
  }
  return text;
}

Usage program_usage() {
  Usage usage{
      .name = "cc ... -o APP; APP",
      .summary = "Run an Ascend C kernel on the simulator",
      .details =
          "A buffer is declared as in a .vasm program: x='f32[8,100]=random(-1,1)'. "
          "Tiling data is a list of fields: tiling=u32:8,100,f32:1e-6.",
      .groups = {{"Arguments", {kValuesOption, kKernelNameOption, kCoresOption, kTilingKeyOption}},
                 seed_options(),
                 input_options(),
                 output_options()}};
  for (OptionGroup& group : launch_option_groups()) usage.groups.push_back(std::move(group));
  return usage;
}

Expected<const Kernel*> choose_kernel(const std::optional<std::string>& name) {
  const std::vector<Kernel>& kernels = offered_kernels();
  if (!name && kernels.size() == 1) return &kernels.front();
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels) {
    if (kernel.entry.name == name) return &kernel;
    names.emplace_back(kernel.entry.name);
  }
  return usage_error(
      name ? fmt::format("there is no kernel '{}'", *name) : "there are several kernels",
      "give --kernel one of " + join(names, ", "));
}

// Sorts the command line's values and files by the parameter that each names.
Expected<std::vector<ArgumentText>> gather_texts(const Kernel& kernel, const Arguments& arguments,
                                                 const RunSettings& settings) {
  std::vector<ArgumentText> texts;
  for (std::size_t i = 0; i < kernel.names.size(); ++i) {
    texts.push_back({kernel.names[i], kernel.entry.parameters[i]});
  }
  Diagnostics errors;
  ArgumentText unknown;
  const auto find = [&](const std::string& name) -> ArgumentText& {
    const auto text = std::ranges::find(texts, name, &ArgumentText::name);
    if (text != texts.end()) return *text;
    const std::optional<std::string> nearest = nearest_name(name, kernel.names);
    errors.push_back(usage_error(fmt::format("{} has no parameter '{}'", kernel.entry.name, name),
                                 nearest ? fmt::format("did you mean {}?", *nearest)
                                         : "its parameters are " + join(kernel.names, ", ")));
    return unknown;
  };
  for (const std::string& word : arguments.values(kValuesOption)) {
    const std::size_t equals = word.find('=');
    ArgumentText& text = find(word.substr(0, equals));
    if (equals != std::string::npos) text.value = word.substr(equals + 1);
  }
  for (const BufferFile& file : settings.inputs) find(file.buffer).file = file.path;
  for (const BufferFile& file : settings.outputs) find(file.buffer);
  if (!errors.empty()) return errors;
  return texts;
}

// Puts the arguments in place and launches the kernel.
class KernelRun {
 public:
  KernelRun(const Kernel& kernel, CoreIndex blocks)
      : kernel_(kernel), launch_(kernel.entry.name, blocks, kernel.declared) {}

  void run(std::vector<ArgumentData>& data) {
    std::vector<Argument> arguments;
    arguments.reserve(data.size());
    for (ArgumentData& argument : data) arguments.push_back(bind(argument));
    launch_.run([&] { kernel_.entry.run(arguments.data()); }, kept_);
  }

 private:
  Argument bind(ArgumentData& argument) {
    if (!argument.buffer)
      return {argument.data.bytes.empty() ? nullptr : argument.data.bytes.data()};
    Buffer& buffer = *argument.buffer;
    buffer.kind = buffer.initialised ? BufferKind::Input : BufferKind::Output;
    buffer.site = launch_.sites().find(kernel_.declared);
    Argument bound;
    const BufferId id =
        buffer.space == Space::Ub ? bind_local(argument, bound) : bind_global(argument, bound);
    const std::vector<std::string>& saved = launch_.settings().sim.keep;
    if (!buffer.initialised || std::ranges::find(saved, buffer.name) != saved.end())
      kept_.push_back(id);
    return bound;
  }

  BufferId bind_local(ArgumentData& argument, Argument& bound) {
    Buffer& buffer = *argument.buffer;
    if (!argument.placed)
      buffer.bytes = {launch_.ub_floor(), launch_.ub_floor() + buffer.bytes.size()};
    const BufferId id = launch_.add_local(buffer, buffer.initialised ? &argument.data : nullptr);
    bound.local = {buffer.bytes.begin.count(), buffer.bytes.size().count(),
                   static_cast<std::int32_t>(id)};
    return id;
  }

  BufferId bind_global(const ArgumentData& argument, Argument& bound) {
    const Buffer& buffer = *argument.buffer;
    bound.bytes = buffer.bytes.size().count();
    bound.data = allocate_shared(bound.bytes);
    const std::byte* next = argument.data.bytes.data();
    if (!argument.data.bytes.empty()) {
      buffer.for_each_run([&](ByteRange run) {
        std::memcpy(static_cast<std::byte*>(bound.data) + (run.begin - buffer.bytes.begin).count(),
                    next, run.size().count());
        next += run.size().count();
      });
    }
    return launch_.add_global(*DeviceMemory::instance().find(bound.data), buffer);
  }

  const Kernel& kernel_;
  Launch launch_;
  std::vector<BufferId> kept_;
};

template <class T>
T accepted(Expected<T> value) {
  if (!value) Session::instance().quit(value.errors());
  return std::move(*value);
}

}  // namespace

bool register_kernel(const KernelEntry& entry, Caller at) {
  std::vector<std::string> names = names_in_list(entry.parameter_names);
  names.resize(entry.parameter_count);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || std::ranges::count(names, names[i]) > 1)
      names[i] = fmt::format("arg{}", i);
  }
  offered_kernels().push_back({entry, at, std::move(names)});
  return true;
}

int run_from_command_line(int argc, char** argv) {
  Session& session = Session::instance();
  const Usage usage = program_usage();
  const Arguments arguments = accepted(parse_arguments(usage, {argv + 1, argv + argc}));
  if (arguments.has(kHelpOption)) {
    if (const auto error = print_output(help_text(usage) + describe_kernels()))
      session.quit({*error});
    return 0;
  }
  session.add_options(usage, arguments);
  const Kernel& kernel = *accepted(choose_kernel(arguments.value(kKernelNameOption)));
  const std::int64_t blocks = accepted(arguments.integer(kCoresOption, 1, 1, kMaxBlocks));
  session.tiling_key = accepted(arguments.integer(kTilingKeyOption, 0, 0));

  try {
    std::vector<ArgumentData> data;
    Diagnostics found;
    for (const ArgumentText& text : accepted(gather_texts(kernel, arguments, session.settings()))) {
      Expected<ArgumentData> argument = read_argument(text, session.settings().sim.seed);
      append(found, argument ? argument->warnings : argument.errors());
      if (argument) data.push_back(std::move(*argument));
    }
    if (has_errors(found)) session.quit(found);
    session.report(found);
    KernelRun(kernel, static_cast<CoreIndex>(blocks)).run(data);
  } catch (const std::bad_alloc&) {
    session.quit({diagnose(Code::Limit, Place{}, "the host has no memory left for this launch",
                           "use a smaller shape")});
  }
  return 0;
}

}  // namespace vusim::abi
