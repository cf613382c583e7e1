#include "tools/explain/examples.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/io/files.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"
#include "tools/explain/syntax.h"

namespace vusim::explain {
namespace {

constexpr Bytes kExampleValues{1 << 16};

}  // namespace

Expected<std::string> shipped_text(const std::string& folder, std::string_view name) {
  return read_text_file(fmt::format("{}/{}.vasm", folder, name));
}

Result run_source(const std::string& file, std::string_view text, const SimOptions& options,
                  const Params& params) {
  const Expected<Source> source = parse_text(file, text);
  return simulate(source ? assemble(*source, params) : Assembly{{}, source.errors()}, options);
}

std::vector<Example> run_examples(const Instruction& row, const Chip& chip) {
  const std::string pattern = replace_all(note_on(row).part("example"), "{name}", row.name);
  std::vector<DataType> types = types_of(row);
  std::erase_if(types, [&](DataType type) { return row.traits.unportable.contains(type); });
  std::ranges::stable_sort(types, {}, [](DataType type) { return type != DataType::F32; });
  if (pattern.find("{type}") == std::string::npos) types = {DataType::F32};

  const SimOptions options{.chip = chip, .timeline = true, .step_budget = kExampleValues};
  std::vector<Example> examples;
  for (const DataType type : types) {
    const std::string lanes = std::to_string(kRepeatBytes / size_of(type));
    const std::string source =
        replace_all(replace_all(pattern, "{type}", name_of(type)), "{lanes}", lanes);
    examples.push_back({source, run_source("example.vasm", source, options)});
  }
  return examples;
}

std::vector<const Op*> uses_of(Opcode opcode, const Example& example) {
  std::vector<const Op*> uses;
  example.result.program.trace.for_each_op([&](OpRef ref, const Op& op) {
    if (ref.core == 0 && op.opcode == opcode) uses.push_back(&op);
  });
  return uses;
}

}  // namespace vusim::explain
