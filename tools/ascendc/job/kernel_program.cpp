#include "tools/ascendc/job/kernel_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <map>
#include <set>

#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/name_table.h"
#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "isa/io/data_file.h"

namespace vusim::abi {
namespace {

using ParameterKind = Parameter::Kind;

constexpr const char* kProgramName = "the command line, as a program";

bool takes_buffer(const Parameter& parameter) { return parameter.kind <= ParameterKind::Global; }

// The names that a text uses, without those that it gives a value to.
std::set<std::string> names_used_in(std::string_view text) {
  std::set<std::string> names;
  const vasm::LexedLine line = vasm::lex(text);
  for (vasm::Tokens tokens(line); !tokens.at_end(); tokens.take()) {
    if (tokens.peek().kind == vasm::TokenKind::Name && !tokens.at_key()) {
      names.emplace(tokens.peek().text);
    }
  }
  return names;
}

bool starts_with_name_and(std::string_view text, std::string_view symbol) {
  const auto is_in_name = [](char c) { return c == ' ' || vasm::is_name_character(c); };
  const std::string_view rest(std::ranges::find_if_not(text, is_in_name), text.end());
  return rest.size() < text.size() && rest.starts_with(symbol);
}

// Any other `=` is that of a key, as in `pitch=8`.
bool has_data(std::string_view declaration) {
  const vasm::LexedLine line = vasm::lex(declaration);
  for (vasm::Tokens tokens(line); !tokens.at_end();) {
    if (!tokens.take().is("=")) continue;
    const std::string name = lower_case(tokens.peek().text);
    const bool generates = name == "random" || name == "fill" || name == "iota";
    if (tokens.peek().is("{") || (generates && tokens.peek(1).is("("))) return true;
  }
  return false;
}

// A program writes integers from 2^63 up in hexadecimal.
std::string as_expression(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_huge = error == std::errc{} && end == text.end() && number > INT64_MAX;
  return is_huge ? fmt::format("{:#x}", number) : std::string(text);
}

// `u32:64,N,f32:1e-6` becomes `{u32=64, u32=N, f32=1e-6}`.
std::string typed_fields(std::string_view text) {
  std::vector<std::string> fields;
  std::string type;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ',';
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    const std::string_view so_far = text.substr(begin, at - begin);
    if (c == ':' && std::ranges::all_of(so_far, vasm::is_name_character)) {
      type = so_far;
    } else if (c != ',' || (depth > 0 && at < text.size())) {
      continue;
    } else if (!so_far.empty() || at < text.size()) {
      fields.push_back(fmt::format("{}={}", type, as_expression(so_far)));
    }
    begin = at + 1;
  }
  return "{" + join(fields, ", ") + "}";
}

class ProgramWriter {
 public:
  ProgramWriter(const KernelCall& call, const KernelSignature& kernel, const InputFiles& files)
      : call_(call), kernel_(kernel), files_(files) {}

  Expected<std::string> text() {
    std::vector<std::string> expectations;
    for (const std::string& expectation : call_.expectations) {
      read_by_formulas_.merge(names_used_in(expectation));
      expectations.push_back(".expect " + expectation);
    }
    std::vector<std::string> arguments;
    for (std::size_t index = 0; index < kernel_.parameters.size(); ++index) {
      arguments.push_back(argument(index));
    }
    if (!errors_.empty()) return errors_;
    lines_.insert(lines_.begin(), {source_line(), ".cores " + call_.blocks});
    lines_.insert(lines_.end(), expectations.begin(), expectations.end());
    lines_.push_back(fmt::format(".launch \"{}\"({}), key={}", kernel_.name, join(arguments, ", "),
                                 call_.tiling_key));
    std::string text = param_lines();
    for (const std::string& line : lines_) {
      if (line.find_first_of("\r\n") != std::string::npos) {
        return usage_error("an argument of the kernel is one line", "remove the line break");
      }
      text += line + "\n";
    }
    return text;
  }

  // What the text cannot say.
  std::map<std::string, std::string> true_names;
  std::map<std::string, std::string> declared_by;  // the argument behind each buffer's line
  std::vector<std::size_t> packed;                 // the arguments that are lists of typed values

 private:
  [[nodiscard]] std::string source_line() const {
    std::string line = ".source \"KERNEL\"";
    for (const std::string& option : call_.templates) line += fmt::format(", \"{}\"", option);
    return line;
  }

  [[nodiscard]] std::string param_lines() const {
    std::set<std::string> used;
    for (const std::string& line : lines_) used.merge(names_used_in(line));
    const std::string quoted = source_line() + kernel_.name;
    for (const std::string_view placeholder : vasm::placeholders_in(quoted)) {
      used.merge(names_used_in(placeholder));
    }
    std::string text;
    for (const Param& param : call_.params) {
      if (!used.contains(param.name)) continue;
      text += fmt::format(".param {} = {}\n", param.name, to_string(param.value));
    }
    return text;
  }

  [[nodiscard]] std::optional<std::string> value_of(const std::string& name) const {
    std::optional<std::string> value;
    for (const std::string& word : call_.values) {
      if (word.starts_with(name + "=")) value = word.substr(name.size() + 1);
    }
    return value;
  }

  std::string argument(std::size_t index) {
    const std::string& name = kernel_.parameter_names[index];
    const Parameter& parameter = kernel_.parameters[index];
    const std::optional<std::string> value = value_of(name);
    const bool is_declaration = value && starts_with_name_and(*value, "[");
    if (takes_buffer(parameter) && is_declaration) return declare(index, *value);
    if (files_.has(name)) return declare_from_file(index);
    if (is_declaration && find_data_type(value->substr(0, value->find('[')))) {
      errors_.push_back(usage_error(fmt::format("the kernel's parameter {} takes no buffer", name),
                                    fmt::format("give {} {}", name, expected_value(parameter))));
      return {};
    }
    if (value.value_or("").empty()) {
      errors_.push_back(
          usage_error(fmt::format("the kernel's parameter {} has no value", name),
                      fmt::format("add {}=VALUE: {}", name, expected_value(parameter))));
      return {};
    }
    if (!starts_with_name_and(*value, ":")) {
      if (value->find(',') < value->find_first_of("({[")) {
        errors_.push_back(usage_error(
            fmt::format("{}={}: the first value has no known type before it", name, *value),
            fmt::format("give {} {}", name, expected_value(parameter))));
      }
      return as_expression(*value);
    }
    packed.push_back(index);
    return typed_fields(*value);
  }

  std::string declare_from_file(std::size_t index) {
    const Parameter& parameter = kernel_.parameters[index];
    const Expected<Tensor> layout = files_.layout(
        kernel_.parameter_names[index],
        takes_buffer(parameter) ? static_cast<DataType>(parameter.type) : DataType::U8);
    if (!layout) {
      append(errors_, layout.errors());
      return {};
    }
    return declare(index, fmt::format("{} pitch={}", type_and_shape(layout->type, layout->shape),
                                      layout->shape.columns));
  }

  std::string declare(std::size_t index, const std::string& declaration) {
    const std::string& own = kernel_.parameter_names[index];
    std::string name = vasm::is_reserved(own) || own == "null" ? own + "_" : own;
    true_names[name] = own;
    const bool is_input =
        files_.has(own) || read_by_formulas_.contains(own) || has_data(declaration);
    const bool is_local = kernel_.parameters[index].kind == ParameterKind::Local;
    lines_.push_back(fmt::format(".{} {} {} {}", is_input ? "in" : "out", name,
                                 is_local ? "ub" : "gm", declaration));
    declared_by[lines_.back()] = fmt::format("{}={}", own, declaration);
    return name;
  }

  const KernelCall& call_;
  const KernelSignature& kernel_;
  const InputFiles& files_;
  std::set<std::string> read_by_formulas_;
  std::vector<std::string> lines_;
  Diagnostics errors_;
};

// The user wrote arguments, and no program whose syntax could be at fault.
Diagnostics as_input_errors(Diagnostics errors,
                            const std::map<std::string, std::string>& declared_by) {
  for (Diagnostic& error : errors) {
    if (error.code == Code::Syntax) error.code = Code::Input;
    const auto argument = declared_by.find(error.place.text);
    if (argument != declared_by.end()) error.message.insert(0, argument->second + ": ");
  }
  return errors;
}

}  // namespace

KernelCall::KernelCall(std::string title, const Arguments& arguments)
    : name(std::move(title)),
      expectations(arguments.values(kExpectOption)),
      blocks(arguments.value(kBlocksOption).value_or("1")),
      tiling_key(as_expression(arguments.value(kTilingKeyOption).value_or("0"))) {}

Expected<KernelSignature> choose_kernel(const std::vector<KernelSignature>& kernels,
                                        const std::optional<std::string>& name) {
  if (!name && kernels.size() == 1) return kernels.front();
  std::vector<std::string> names;
  for (const KernelSignature& kernel : kernels) {
    if (kernel.name == name) return kernel;
    names.push_back(kernel.name);
  }
  if (names.empty()) {
    return usage_error("there is no __global__ function that is not a template",
                       "name the function to run, as in --kernel 'sum<float>'");
  }
  return usage_error(
      name ? fmt::format("there is no kernel '{}'", *name) : "there are several kernels",
      "give --kernel one of " + join(names, ", "));
}

std::optional<Diagnostic> check_parameter_name(const KernelSignature& kernel,
                                               const std::string& name) {
  const std::vector<std::string>& names = kernel.parameter_names;
  if (std::ranges::count(names, name) > 0) return std::nullopt;
  const std::optional<std::string> nearest = nearest_name(name, names);
  return usage_error(fmt::format("{} has no parameter '{}'", kernel.name, name),
                     nearest ? fmt::format("did you mean {}?", *nearest)
                             : "its parameters are " + join(names, ", "));
}

std::string expected_value(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::Pointer) {
    return "TYPE[SHAPE][=DATA], {FIELD=VALUE, ...}, TYPE:VALUE,... or null";
  }
  if (takes_buffer(parameter)) return "TYPE[SHAPE][=DATA]";
  if (parameter.kind == ParameterKind::Struct) {
    return fmt::format("{{FIELD=VALUE, ...}}, or {} bytes as TYPE:VALUE,...", parameter.size);
  }
  if (parameter.kind == ParameterKind::Real) return "a real number";
  return fmt::format("{} integer of {} bits",
                     parameter.kind == ParameterKind::Signed ? "a signed" : "an unsigned",
                     parameter.size * CHAR_BIT);
}

Expected<Launches> without_arguments(KernelCall call, const std::vector<std::string>& functions) {
  call.expectations.clear();
  call.blocks = "1";
  Launches all;
  for (std::size_t index = 0; index < std::max<std::size_t>(functions.size(), 1); ++index) {
    const KernelSignature kernel{functions.empty() ? "kernel" : functions[index]};
    const Expected<Workload> workload = workload_of(call, kernel, {}, nullptr);
    if (!workload) return workload.errors();
    const Assembly assembly = workload->declare({}, {});
    if (has_errors(assembly.diagnostics)) return assembly.diagnostics;
    all.sources = assembly.program.launches.sources;
    if (!functions.empty()) all.calls.push_back(assembly.program.launches.calls.front());
  }
  return all;
}

Expected<Workload> workload_of(const KernelCall& call, const KernelSignature& kernel,
                               const InputFiles& files, std::shared_ptr<const Executor> executor) {
  ProgramWriter writer(call, kernel, files);
  const Expected<std::string> text = writer.text();
  if (!text) return text.errors();
  Expected<Source> source = parse_text(kProgramName, *text);
  if (!source) return as_input_errors(source.errors(), writer.declared_by);
  source->name = call.name;
  Workload workload = vusim::workload_of(std::move(*source), std::move(executor));
  workload.declare = [declare = workload.declare, call, true_names = writer.true_names,
                      declared_by = writer.declared_by,
                      packed = writer.packed](const Params& params, AssemblyLimits limits) {
    Assembly assembly = declare(params, limits);
    assembly.diagnostics = as_input_errors(std::move(assembly.diagnostics), declared_by);
    Program& program = assembly.program;
    for (std::size_t id = 0; id < program.trace.buffers.size(); ++id) {
      Buffer& buffer = program.trace.buffers[id];
      buffer.name = true_names.at(buffer.name);
      buffer.optional = std::ranges::count(program.expectations, static_cast<BufferId>(id),
                                           &Expectation::buffer) == 0;
    }
    program.launches.buffers = program.trace.buffers;
    for (KernelSource& made : program.launches.sources) {
      made.file = call.file;
      made.options.insert(made.options.end(), call.options.begin(), call.options.end());
    }
    for (KernelLaunch& launch : program.launches.calls) {
      for (const std::size_t index : packed) {
        if (index < launch.arguments.size())
          launch.arguments[index].kind = LaunchValue::Kind::Packed;
      }
    }
    return assembly;
  };
  return workload;
}

}  // namespace vusim::abi
