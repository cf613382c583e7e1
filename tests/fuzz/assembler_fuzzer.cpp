// Text through the assembler, then through the printer and back, the Machine and the reference.
#include "isa/asm/assembler.h"
#include "isa/asm/printer.h"
#include "isa/diagnostics/spelling.h"
#include "isa/io/files.h"
#include "isa/machine/machine.h"
#include "isa/table/footprint.h"
#include "sim/expect/reference.h"
#include "tests/fuzz/fuzzing.h"

namespace vusim {
namespace {

// Small, so that the time goes into new inputs and not into long runs.
constexpr std::int64_t kInstructionLimit = 300;
constexpr std::int64_t kWorkLimit = 100'000;  // elements

bool is_quick(const Trace& trace) {
  std::int64_t work = std::ssize(trace.cores) * kUbBytes.count() / kBlockBytes.count();
  for (const Buffer& buffer : trace.buffers) work += buffer.shape.elements();
  trace.for_each_op([&](OpRef, const Op& op) {
    if (is_vector(op.opcode)) work += repeats_of(op).count * kMaxLanes;
    if (is_transfer(op.opcode)) work += op.repeat;
  });
  return work <= kWorkLimit;
}

// The fuzzer is not to wander through this machine's files.
bool includes_files(std::string_view input) {
  const Expected<std::string> text = decode_text("fuzz.vasm", input);
  return text && lower_case(*text).find("include") != std::string::npos;
}

void reprint(const Trace& trace) {
  const std::string text = print_trace(trace);
  const Expected<Source> source = parse_text("printed.vasm", text);
  // The printer's brackets may nest a long chain of operators too deeply.
  if (!source && source.errors().front().code == Code::Limit) return;
  ensure(static_cast<bool>(source), "a printed program parses");
  const Assembly again = assemble(*source);
  ensure(!has_errors(again.diagnostics), "a printed program assembles");
  ensure(print_trace(again.program.trace) == text, "a printed program prints the same");
}

void execute(Program& program) {
  Trace& trace = program.trace;
  Machine machine(trace);
  InitialData data(trace.buffers.size());
  for (const DataSpec& spec : program.data) {
    const auto values = std::make_shared<Tensor>(generate(spec, trace[spec.buffer], 0));
    machine.load(trace[spec.buffer], *values);
    data[static_cast<std::size_t>(spec.buffer)] = values;
  }
  machine.run();
  for (const Expectation& expectation : program.expectations) {
    const Tensor actual = machine.fetch(trace[expectation.buffer]);
    const Reference reference = evaluate(expectation, trace, data);
    ensure(std::ssize(reference.values) == actual.size(), "a formula gives a value per element");
    compare(actual, reference);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  if (includes_files(input)) return;
  const Expected<Source> source = parse_text("fuzz.vasm", input);
  if (!source) return ensure_explained(source.errors());
  Assembly assembly = assemble(*source, {}, {kInstructionLimit});
  if (has_errors(assembly.diagnostics)) return ensure_explained(assembly.diagnostics);
  if (!is_quick(assembly.program.trace)) return;
  reprint(assembly.program.trace);
  execute(assembly.program);
}

}  // namespace vusim
