#include "tools/plan/search/schedules/bank_layout.h"

#include <algorithm>
#include <map>
#include <random>

#include "sim/chip/cost.h"
#include "tools/plan/formula/scratch.h"
#include "tools/plan/search/timer.h"

namespace vusim::plan {
namespace {

constexpr std::int64_t kSampledInstructions = 4000;
constexpr int kLayoutTrials = 400;
constexpr Bytes kAllGroups{512};  // the bytes after which the bank groups repeat

// A vector instruction whose addresses count from the start of their buffers.
struct Sample {
  Op op;
  std::int64_t weight = 0;
};

// Instructions that differ only a little in where they start share a sample.
std::vector<Sample> samples_of(const Plan& plan, const Task& task) {
  constexpr Bytes kNearby{8192};
  const Variables sizes = task.formula().largest();
  Timer timer(1, sizes);
  timer.issue(plan.shortened(sizes, kSampledInstructions).body);
  const Trace trace = timer.finish_trace();
  std::map<std::vector<std::int64_t>, Sample> samples;
  for (std::size_t index = 0; index < trace.cores.front().size(); ++index) {
    Op op = trace.cores.front()[index];
    if (!is_vector(op.opcode)) continue;
    std::vector<std::int64_t> key{static_cast<std::int64_t>(op.opcode), op.repeat,
                                  static_cast<std::int64_t>(op.mask.low)};
    for (const Role role : kRoles) {
      if (!has_operand(op.opcode, role)) continue;
      const Buffer& buffer = plan.buffer_of(op[role]);
      op[role].buffer = static_cast<BufferId>(&buffer - plan.buffers.data());
      op[role].address -= buffer.bytes.begin;
      key.insert(key.end(), {static_cast<std::int64_t>(op[role].buffer), op[role].address / kNearby,
                             op[role].address % kAllGroups / kRepeatBytes});
    }
    ++samples.try_emplace(key, Sample{op}).first->second.weight;
  }
  std::vector<Sample> list;
  list.reserve(samples.size());
  for (const auto& entry : samples) list.push_back(entry.second);
  return list;
}

Cycles conflicts_of(const std::vector<Sample>& samples, const std::vector<Buffer>& buffers,
                    const Chip& chip) {
  Cycles lost;
  for (const Sample& sample : samples) {
    Op op = sample.op;
    for (Operand& operand : op.operands) {
      if (operand.buffer == BufferId::Raw) continue;
      operand.address += buffers[static_cast<std::size_t>(operand.buffer)].bytes.begin;
    }
    lost += cost_of(op, chip.figures()).conflicts * sample.weight;
  }
  return lost;
}

// Moves a buffer in the order, to the other half of the groups, or behind the free room.
void change_one(std::vector<Placement>& placements, Bytes spare, std::mt19937& random) {
  const auto pick = [&] {
    return placements.begin() + static_cast<std::ptrdiff_t>(random() % placements.size());
  };
  const auto chosen = pick();
  switch (random() % 4) {
    case 0:
      std::iter_swap(chosen, pick());
      break;
    case 1:
      chosen->gap =
          chosen->gap > Bytes{0}
              ? Bytes{0}
              : kAllGroups * (spare / kAllGroups / static_cast<std::int64_t>(1 + random() % 3));
      break;
    default:
      for (auto next = chosen; next != placements.end() && next - chosen < 2; ++next) {
        next->gap += next->gap % kAllGroups == Bytes{0} ? kRepeatBytes : Bytes{0} - kRepeatBytes;
      }
  }
}

}  // namespace

// Hill climbing, from a fixed seed so that every host finds the same addresses.
void spread_over_banks(Plan& plan, const Task& task) {
  std::vector<Placement> best = packed_placements(plan);
  if (best.empty()) return;
  const std::vector<Sample> samples = samples_of(plan, task);
  const ByteRange room = scratch_room(plan, task.request);
  Cycles least = conflicts_of(samples, plan.buffers, task.request.chip);
  Bytes spare = room.size() - plan.scratch();
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int trial = 0; trial < kLayoutTrials && least > Cycles{0}; ++trial) {
    std::vector<Placement> next = best;
    for (int change = 0; change <= trial % 2; ++change) change_one(next, spare, random);
    if (!place_buffers(plan.buffers, next, room)) continue;
    const Cycles lost = conflicts_of(samples, plan.buffers, task.request.chip);
    if (lost > least) continue;
    least = lost;
    best = std::move(next);
    spare = room.end - plan.buffers[best.back().buffer].bytes.end;
  }
  place_buffers(plan.buffers, best, room);
  bind_operands(plan);
}

}  // namespace vusim::plan
