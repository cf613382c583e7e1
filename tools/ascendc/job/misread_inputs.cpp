#include "tools/ascendc/job/misread_inputs.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "isa/io/data_file.h"

namespace vusim::abi {
namespace {

struct BufferReads {
  const Op* first = nullptr;
  bool has_own_type = false;
};

struct TypeUse {
  std::map<BufferId, BufferReads> reads;  // of buffers in global memory
  std::set<DataType> computed_on;
};

TypeUse type_use_of(const Trace& trace, Role role) {
  TypeUse use;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      const Operand& source = op[role];
      if (is_vector(op.opcode)) use.computed_on.insert(element_type(op));
      if (source.space != Space::Gm) continue;
      const BufferId id = source.buffer == BufferId::Raw
                              ? trace.buffer_at(Space::Gm, source.address)
                              : source.buffer;
      if (id == BufferId::Raw) continue;
      BufferReads& reads = use.reads[id];
      if (reads.first == nullptr) reads.first = &op;
      reads.has_own_type |= source.type == trace[id].type;
    }
  }
  return use;
}

// A kernel that only moves data reads it as any type, and one that works on bits as an integer. So
// it takes arithmetic on the wrong type to make a suspect.
std::optional<Code> judge_arithmetic(const TypeUse& use, DataType given, DataType read) {
  const bool same_size = size_of(given) == size_of(read);
  // Bits are saved as unsigned integers, and those of bf16 as signed ones too.
  const bool given_bits = given == DataType::U8 || (given == DataType::I8 && !is_float(read)) ||
                          (given == DataType::U16 && same_size) ||
                          (given == DataType::I16 && read == DataType::Bf16);
  const bool read_as_bits = !is_float(read) && (same_size || is_float(given));
  if (given_bits || read_as_bits) return std::nullopt;
  if (!use.computed_on.contains(read) || use.computed_on.contains(given)) return std::nullopt;
  return Code::Lossy;
}

bool are_floats_of_two_sizes(DataType a, DataType b) {
  return is_float(a) && is_float(b) && size_of(a) != size_of(b);
}

std::optional<Code> judge_data(const TypeUse& use, DataType given, DataType read) {
  return are_floats_of_two_sizes(given, read) ? Code::Input : judge_arithmetic(use, given, read);
}

std::optional<Code> judge_generated(const TypeUse& use, DataType given, DataType read) {
  if (are_floats_of_two_sizes(given, read) && use.computed_on.contains(read)) return Code::Lossy;
  return judge_arithmetic(use, given, read);
}

Diagnostics find_misread(const Trace& trace, const TypeUse& use, const std::vector<BufferId>& given,
                         Role role, decltype(judge_data)& judge) {
  Diagnostics found;
  for (const BufferId id : given) {
    const auto reads = use.reads.find(id);
    if (reads == use.reads.end() || reads->second.has_own_type) continue;
    const Buffer& buffer = trace[id];
    const Op& op = *reads->second.first;
    const DataType read = op[role].type;
    const std::optional<Code> code = judge(use, buffer.type, read);
    if (!code) continue;
    found.push_back(diagnose(
        *code, trace[op.site],
        fmt::format("{} is given as {}, but the kernel {} its bytes as {}", buffer.name,
                    name_of(buffer.type), role == Role::Dst ? "writes" : "reads", name_of(read)),
        fmt::format("give it as {}; a file is converted to a declared type, as in '{}={}'",
                    name_of(read), buffer.name, type_and_shape(read, buffer.shape))));
  }
  return found;
}

}  // namespace

Diagnostics find_misread_inputs(const Trace& trace, const std::vector<BufferId>& given, Role role,
                                const std::vector<BufferId>& generated) {
  if (given.empty() && generated.empty()) return {};
  const TypeUse use = type_use_of(trace, role);
  Diagnostics found = find_misread(trace, use, given, role, judge_data);
  append(found, find_misread(trace, use, generated, role, judge_generated));
  return found;
}

}  // namespace vusim::abi
