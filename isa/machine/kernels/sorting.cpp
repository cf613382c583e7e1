// Sort32 and MrgSort. A record is a score, zeros up to its fourth byte, and a u32 index. The
// highest score comes first; of equal scores, the one in the lower lane or list.
#include <algorithm>
#include <numeric>

#include "isa/machine/kernels/kernels.h"

namespace vusim {
namespace {

constexpr int kRecordBits = 64;
constexpr int kIndexShift = 32;
constexpr int kCountBits = 16;

// The vendor does not say where a NaN goes. It is taken to win, as it does in Max.
bool ranks_above(double a, double b) { return a > b || (std::isnan(a) && !std::isnan(b)); }

class Merger {
 public:
  explicit Merger(Step& step) : step_(step), type_(element_type(step.op)) {}

  // False if dst has no room.
  bool run(std::int64_t repeat) {
    left_.clear();
    for (const ListedOperand& listed : step_.trace.list_of(step_.op)) {
      const Bytes begin = footprint_of(step_.op, listed).address(repeat, 0);
      left_.push_back({begin, begin + kRecordBytes * listed.records});
      if (listed.records > 0) step_.core.reach(left_.back().end);
    }
    std::vector<std::byte> merged;
    ElementBits counts = 0;
    while (const std::optional<std::size_t> list = next_list()) {
      const std::byte* record = step_.core.at(left_[*list].begin);
      merged.insert(merged.end(), record, record + kRecordBytes.count());
      left_[*list].begin += kRecordBytes;
      counts += ElementBits{1} << (kCountBits * *list);
      step_.choices.push_back(*list);
      if (left_[*list].empty() && step_.op.mode_as<MergeEnd>() == MergeEnd::FirstList) break;
    }
    step_.core[Latch::MergeCounts] = {DataType::I64, counts};
    const Bytes before = kRecordBytes * lanes_per_repeat(step_.op) * repeat;
    return step_.store_at(step_.op[Role::Dst].address + before, merged);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> next_list() const {
    std::optional<std::size_t> best;
    for (std::size_t list = 0; list < left_.size(); ++list) {
      if (!left_[list].empty() && (!best || ranks_above(head(list), head(*best)))) best = list;
    }
    return best;
  }

  [[nodiscard]] double head(std::size_t list) const {
    ElementBits score = 0;
    std::memcpy(&score, step_.core.at(left_[list].begin), size_of(type_).count());
    return decode(type_, score);
  }

  Step& step_;
  DataType type_;
  std::vector<ByteRange> left_;  // of each list
};

}  // namespace

void run_sort(Step& step) {
  const int bits = bits_of(element_type(step.op));
  LaneFloats values;
  LaneBytes scores;
  LaneBytes indices;
  LaneBytes records;
  std::array<std::uint32_t, kSortLanes> order;
  for (std::int64_t repeat = 0; repeat < step[Role::Dst].repeats.count; ++repeat) {
    step.load(Role::Src0, repeat, values);
    step.load(Role::Src0, repeat, scores);
    step.load(Role::Src1, repeat, indices);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, ranks_above, [&](std::uint32_t lane) { return values[lane]; });
    for (int rank = 0; rank < kSortLanes; ++rank) {
      const ElementBits index = indices.get(bits_of(DataType::U32), order[rank]);
      records.set(kRecordBits, rank, scores.get(bits, order[rank]) | index << kIndexShift);
    }
    step.choices.insert(step.choices.end(), order.begin(), order.end());
    step.store(repeat, records);
  }
}

void run_merge(Step& step) {
  Merger merger(step);
  for (std::int64_t repeat = 0; repeat < step.op.repeat && merger.run(repeat);) ++repeat;
}

}  // namespace vusim
