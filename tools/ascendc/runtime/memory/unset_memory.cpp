#include "tools/ascendc/runtime/memory/unset_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isa/diagnostics/spelling.h"
#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/check/checker.h"
#include "sim/check/range_map.h"

namespace vusim::abi {
namespace {

// Large in every type, so that no sum can hide it. It differs between neighbours, so that a copy of
// one is not taken for a buffer that was left alone.
std::byte poison_of(const Buffer& buffer) {
  constexpr std::int64_t kLargest = 0x7B;
  constexpr std::int64_t kKinds = 7;
  return static_cast<std::byte>(kLargest - buffer.bytes.begin / kAllocationSpacing % kKinds);
}

// Calls `visit(Bytes address, std::byte plain, std::byte poisoned)` where the two differ.
template <class Visit>
void for_each_difference(const GlobalMemory& plain, const GlobalMemory& poisoned, ByteRange bytes,
                         const Visit& visit) {
  std::vector<std::byte> first(bytes.size().count());
  std::vector<std::byte> second(first.size());
  plain.read(bytes.begin, first);
  poisoned.read(bytes.begin, second);
  for (std::int64_t at = 0; at < std::ssize(first); ++at) {
    if (first[at] != second[at]) visit(bytes.begin + Bytes{at}, first[at], second[at]);
  }
}

bool is_untouched(const Buffer& buffer, std::byte plain, std::byte poisoned) {
  return plain == std::byte{0} && poisoned == poison_of(buffer);
}

}  // namespace

UnsetMemory::UnsetMemory(const Job& job, const Trace& trace) : job_(job), trace_(trace) {
  checking::RangeMap<const Buffer*> unset;
  for (const Buffer& buffer : job.launches.buffers) {
    if (is_unset(buffer)) buffer.for_each_run([&](ByteRange run) { unset.assign(run, &buffer); });
  }
  std::set<BufferId> read_back;
  trace.for_each_op([&](OpRef ref, const Op& op) {
    if (!touches_memory(op.opcode)) return;
    const bool writes = op[Role::Dst].space == Space::Gm;
    if (!writes && op[Role::Src0].space != Space::Gm) return;
    if (!writes) read_back.insert(op[Role::Src0].buffer);
    const bool reads = !writes || reads_destination(op);
    footprint_of(op, writes ? Role::Dst : Role::Src0).for_each_run([&](ByteRange run) {
      unset.for_each(run, [&](ByteRange part, const Buffer* buffer) {
        if (reads && !first_read_) first_read_ = {ref, buffer, part.begin};
      });
      if (writes) unset.erase(run);
    });
  });
  for (std::size_t id = 0; id < job.launches.buffers.size(); ++id) {
    const Buffer& buffer = job.launches.buffers[id];
    const bool is_workspace =
        buffer.optional && (read_back.contains(static_cast<BufferId>(id)) ||
                            lower_case(buffer.name).find("workspace") != std::string::npos);
    if (buffer.kind != BufferKind::Output || !is_unset(buffer) || is_workspace) continue;
    buffer.for_each_run([&](ByteRange run) {
      unset.for_each(run, [&](ByteRange part, const Buffer*) {
        left_out_.push_back({&buffer, part});
      });
    });
  }
}

bool UnsetMemory::is_unset(const Buffer& buffer) const {
  const auto gives_it_data = [&](const Buffer& other) {
    return other.initialised && other.space == Space::Gm && other.bytes.overlaps(buffer.bytes);
  };
  return buffer.space == Space::Gm && std::ranges::none_of(job_.launches.buffers, gives_it_data);
}

void UnsetMemory::poison(GlobalMemory& memory) const {
  const auto fill = [&](const Buffer& buffer, ByteRange bytes) {
    memory.write(bytes.begin, std::vector(bytes.size().count(), poison_of(buffer)));
  };
  for (const Gap& gap : left_out_) fill(*gap.output, gap.bytes);
  for (const Buffer& buffer : job_.launches.buffers) {
    if (first_read_ && is_unset(buffer)) fill(buffer, buffer.bytes);
  }
}

Diagnostics UnsetMemory::unwritten(const GlobalMemory& plain, const GlobalMemory& poisoned) const {
  Diagnostics found;
  for (auto gap = left_out_.begin(); gap != left_out_.end();) {
    const Buffer& output = *gap->output;
    Bytes count;
    Bytes first;
    for (; gap != left_out_.end() && gap->output == &output; ++gap) {
      for_each_difference(plain, poisoned, gap->bytes,
                          [&](Bytes at, std::byte one, std::byte other) {
                            if (!is_untouched(output, one, other)) return;
                            if (count == Bytes{0}) first = at;
                            count += Bytes{1};
                          });
    }
    if (count == Bytes{0}) continue;
    found.push_back(describe_unwritten(trace_, output, count, first));
    if (output.optional)
      found.back().fix += "; or if it is no output, give it DATA, as with =random(-1,1)";
  }
  return found;
}

const Buffer* UnsetMemory::changed_result(const GlobalMemory& plain,
                                          const GlobalMemory& poisoned) const {
  for (const BufferId id : job_.wanted) {
    const Buffer& result = trace_[id];
    bool changed = false;
    if (result.space != Space::Gm || lower_case(result.name).find("workspace") != std::string::npos)
      continue;
    result.for_each_run([&](ByteRange run) {
      for_each_difference(plain, poisoned, run, [&](Bytes, std::byte one, std::byte other) {
        changed |= !is_untouched(result, one, other);
      });
    });
    if (changed) return &result;
  }
  return nullptr;
}

Diagnostics UnsetMemory::judge(const GlobalMemory& plain, const GlobalMemory* poisoned) const {
  Diagnostics found = poisoned != nullptr ? unwritten(plain, *poisoned) : Diagnostics{};
  const Buffer* changed = poisoned != nullptr ? changed_result(plain, *poisoned) : nullptr;
  if (poisoned != nullptr && (changed == nullptr || !first_read_)) return found;
  const std::string consequence = changed != nullptr ? changed->name + " depends on it"
                                                     : "the launch fails on other bytes there";
  const std::string fix = "write it first, or declare its data, as with = fill(0)";
  if (!first_read_) {
    const Buffer& output = *left_out_.front().output;
    return {diagnose(Code::Uninitialised, trace_[output.site],
                     fmt::format("nothing wrote {}, and {}", output.name, consequence), fix)};
  }
  const Buffer& buffer = *first_read_->buffer;
  Diagnostic error = diagnose(Code::Uninitialised, trace_, trace_.issued(first_read_->op),
                              fmt::format("{} reads {}, which nothing wrote, and {}",
                                          name_of(trace_[first_read_->op].opcode),
                                          buffer.element_name(first_read_->address), consequence),
                              fix);
  relate(error, trace_[buffer.site], "declared here");
  // A command line's buffer without data may be there only to be timed.
  if (buffer.optional) error.severity = Severity::Warning;
  found.push_back(std::move(error));
  return found;
}

}  // namespace vusim::abi
