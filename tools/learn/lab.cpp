#include "tools/learn/lab.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "isa/io/files.h"
#include "sim/chip/uncertainty.h"
#include "sim/report/text.h"
#include "tools/explain/examples.h"
#include "tools/explain/prose.h"

namespace vusim::learn {
namespace {

constexpr std::string_view kNoCheck = "--no-check";
constexpr std::string_view kWarm = "--warm";
constexpr std::string_view kChip = "chip";
constexpr std::string_view kModelError = "model.error";
constexpr std::string_view kFormatMark = " :";

[[noreturn]] void reject_text(std::string_view what, std::string_view name) {
  throw std::logic_error(fmt::format("a lesson has {}: {}", what, name));
}

std::string as_identifier(std::string_view name) { return explain::replace_all(name, "-", "_"); }

// By the names that slots use: "cycles", "V.barrier", "z", "z.exact", "has.missing_barrier".
std::map<std::string, Number> facts_of(const Result& result) {
  std::map<std::string, Number> facts{{"ok", std::int64_t{result.ok()}},
                                      {"cycles", result.timing.cycles.count()},
                                      {"instructions", result.instructions},
                                      {"cores", std::ssize(result.program.trace.cores)}};
  for (const Pipe pipe : kPipes) {
    const CycleSplit& split = result.timing.pipes[index_of(pipe)].split;
    facts[fmt::format("{}.working", name_of(pipe))] = split.working.count();
    for (std::size_t index = 0; index < kStallReasonCount; ++index) {
      const auto reason = static_cast<StallReason>(index);
      facts[fmt::format("{}.{}", name_of(pipe), as_identifier(name_of(reason)))] =
          split[reason].count();
    }
  }
  for (const CodeInfo& code : codes()) {
    facts["has." + as_identifier(code.name)] =
        std::int64_t{std::ranges::count(result.diagnostics, code.code, &Diagnostic::code) > 0};
  }
  for (const BufferValues& buffer : result.buffers) {
    facts[result.program.trace[buffer.buffer].name] = buffer.values.value(0);
  }
  for (const ValueCheck& check : result.checks) {
    facts[check.buffer + ".exact"] = check.agreement.expected;
  }
  return facts;
}

std::string literal(Number number) {
  const auto* integer = std::get_if<std::int64_t>(&number);
  return integer != nullptr ? fmt::format("({})", *integer)
                            : fmt::format("({:.17e})", as_real(number));
}

bool is_name_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

}  // namespace

Result Experiment::run(SimOptions recording, const Params& more) const {
  Params all = more;
  for (const Param& param : params) {
    if (std::ranges::count(more, param.name, &Param::name) == 0) all.push_back(param);
  }
  recording.check = options.check;
  recording.warm = options.warm;
  return workload.run(all, recording);
}

std::vector<std::string> Experiment::words() const {
  std::vector<std::string> all;
  for (const Param& param : params) all.push_back(params_text({param}));
  if (!options.check) all.emplace_back(kNoCheck);
  if (options.warm) all.emplace_back(kWarm);
  return all;
}

std::string Experiment::command() const {
  std::string line = "vusim run " + program;
  for (const std::string& word : words()) line += (word.starts_with('-') ? " " : " -D ") + word;
  return line;
}

Expected<Experiment> Lab::load(const std::string& program) const {
  const Expected<std::string> text = explain::shipped_text(programs_folder_, program);
  if (!text) return text.errors();
  Expected<Source> source = parse_text(program + ".vasm", *text);
  if (!source) return source.errors();
  Experiment experiment{.program = program, .source = *text};
  if (source->kernel_line) {
    // Its C++ is found beside it, so it needs its real path.
    const std::string path = fmt::format("{}/{}", programs_folder_, program);
    const Expected<std::string> kernel = read_text_file(path + ".asc");
    if (!kernel) return kernel.errors();
    experiment.kernel_source = *kernel;
    source = parse_text(path + ".vasm", *text);
  }
  experiment.workload = workload_of(std::move(*source), kernels_);
  experiment.workload.name = program;
  return experiment;
}

Diagnostics Lab::add_run(const std::vector<std::string>& words, const std::string& label) {
  Expected<Experiment> experiment = load(words.at(1));
  if (!experiment) return experiment.errors();
  experiment->label = label;
  for (const std::string& word : std::span(words).subspan(2)) {
    if (word == kNoCheck) {
      experiment->options.check = false;
    } else if (word == kWarm) {
      experiment->options.warm = true;
    } else {
      const std::vector<std::string_view> sides = explain::split(word, "=");
      const std::optional<ParamValue> value = parse_param_value(sides.back());
      if (!value) reject_text("a bad parameter", word);
      experiment->params.push_back({std::string(sides.front()), *value});
    }
  }
  Result result = experiment->run();
  if (result.ran) {
    runs_[words[0]] = {std::move(*experiment), std::move(result)};
  } else if (experiment->kernel_source.empty()) {
    return result.diagnostics;
  } else {
    kernel_failure_ = result.diagnostics.front();
  }
  return {};
}

const Lab::Run& Lab::run_named(std::string_view name) const {
  const auto found = runs_.find(name);
  if (found == runs_.end()) reject_text("no such run", name);
  return found->second;
}

const Experiment& Lab::experiment(std::string_view name) const {
  return run_named(name).experiment;
}

Number Lab::fact(std::string_view name) const {
  const std::string_view owner = name.substr(0, name.find('.'));
  const std::string key(name.substr(owner.size() + 1));
  if (name == kModelError) return kBlindTestError;
  if (owner == kChip) {
    const ChipParameter* parameter = default_chip().find(key);
    if (parameter == nullptr) reject_text("no such chip parameter", name);
    if (!range_of(*parameter).whole) return parameter->value;
    return static_cast<std::int64_t>(parameter->value);
  }
  const std::map<std::string, Number> facts = facts_of(run_named(owner).result);
  const auto found = facts.find(key);
  if (found == facts.end()) reject_text("no such fact", name);
  return found->second;
}

ParamValue Lab::evaluate(std::string_view expression) const {
  std::string program = ".param VALUE = ";
  for (std::string_view rest = expression; !rest.empty();) {
    const auto length = std::ranges::find_if_not(rest, is_name_character) - rest.begin();
    const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
    const bool is_fact = std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
                         word.find('.') != std::string_view::npos;
    program += is_fact ? literal(fact(word)) : std::string(word);
    rest.remove_prefix(word.size());
  }
  const Expected<Source> source = parse_text("slot", program);
  const Params values = source ? assemble(*source).program.params : Params{};
  if (values.empty()) reject_text("a bad expression", expression);
  return values.front().value;
}

// Without a format a real shows the digits that tell one f32 from the next.
std::string Lab::slot_text(std::string_view slot) const {
  const std::vector<std::string_view> parts = explain::split(slot, kFormatMark);
  const ParamValue value = evaluate(parts.front());
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return grouped(*integer);
  const std::string format = fmt::format("{{:{}}}", parts.size() > 1 ? parts.back() : ".9g");
  return fmt::format(fmt::runtime(format), std::get<double>(value));
}

std::string Lab::fill_slots(std::string_view text) const {
  const std::vector<std::string_view> pieces = explain::split(text, "{");
  std::string filled(pieces.front());
  for (std::size_t index = 1; index < pieces.size(); ++index) {
    const std::vector<std::string_view> sides = explain::split(pieces[index], "}");
    if (sides.size() != 2) reject_text("an open slot", pieces[index]);
    filled.append(slot_text(explain::replace_all(sides.front(), "\n", " "))).append(sides.back());
  }
  return filled;
}

bool Lab::holds(std::string_view condition) const {
  return evaluate(condition) == ParamValue{std::int64_t{1}};
}

}  // namespace vusim::learn
