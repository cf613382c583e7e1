// Block and whole maxima and minima.
#include <algorithm>
#include <limits>

#include "isa/machine/kernels/kernels.h"
#include "isa/numbers/half.h"

namespace vusim {
namespace {

// Lanes as integers of which the highest wins. That makes NaN and the two zeros ordinary cases.
using Rank = std::int32_t;
using LaneRanks = std::array<Rank, kMaxLanes>;

constexpr Rank kNanRank = std::numeric_limits<Rank>::max();
constexpr Rank kInactiveRank = std::numeric_limits<Rank>::min();

Rank rank_of(float value) {
  const auto bits = std::bit_cast<Rank>(value);
  return std::isnan(value) ? kNanRank : bits ^ ((bits >> 31) & kNanRank);
}

class ExtremeFinder {
 public:
  ExtremeFinder(Step& step, float sign)
      : step_(step), type_(element_type(step.op)), lanes_(lanes_per_repeat(step.op)), sign_(sign) {}

  void run() { family_of(step_.op.opcode) == Family::WholeReduce ? run_whole() : run_blocks(); }

 private:
  void run_blocks() {
    const int per_block = lanes_ / kBlocksPerRepeat;
    for (std::int64_t repeat = 0; repeat < step_[Role::Src0].repeats.count; ++repeat) {
      rank_lanes(repeat);
      LaneBytes results;
      for (int block = 0; block < kBlocksPerRepeat; ++block) {
        results.set(bits_of(type_), block, value_of(best_rank(block * per_block, per_block)));
      }
      step_.store(repeat, results);
    }
  }

  void run_whole() {
    Rank overall = kInactiveRank;
    for (std::int64_t repeat = 0; repeat < step_[Role::Src0].repeats.count; ++repeat) {
      rank_lanes(repeat);
      const Rank best = best_rank(0, lanes_);
      const std::int64_t lane = std::ranges::find(ranks_, best) - ranks_.begin();
      const ElementBits value = value_of(best);
      step_.store(repeat, lay_out(value, lane));
      if (best > overall) {
        overall = best;
        step_.core[Latch::MaxMin] = {type_, value, repeat * lanes_ + lane};
      }
    }
  }

  void rank_lanes(std::int64_t repeat) {
    LaneFloats values;
    step_.load(Role::Src0, repeat, values);
    const Lanes& active = step_[Role::Src0].repeats.lanes(repeat);
    const std::int64_t span = active.span();
    for (std::int64_t lane = 0; lane < span; ++lane) ranks_[lane] = rank_of(sign_ * values[lane]);
    std::fill(ranks_.begin() + span, ranks_.begin() + lanes_, kInactiveRank);
    if (active.continuous()) return;
    for (std::int64_t lane = 0; lane < span; ++lane) {
      if (!active.contains(lane)) ranks_[lane] = kInactiveRank;
    }
  }

  [[nodiscard]] Rank best_rank(int first, int count) const {
    Rank best = kInactiveRank;
    for (int lane = first; lane < first + count; ++lane) best = std::max(best, ranks_[lane]);
    return best;
  }

  [[nodiscard]] ElementBits value_of(Rank rank) const {
    const float value = sign_ * std::bit_cast<float>(rank ^ ((rank >> 31) & kNanRank));
    const ElementBits bits =
        type_ == DataType::F16 ? float_to_half(value) : std::bit_cast<std::uint32_t>(value);
    return std::isfinite(value) ? bits : step_.settle(type_, bits);
  }

  [[nodiscard]] LaneBytes lay_out(ElementBits value, std::int64_t lane) const {
    const auto order = step_.op.mode_as<ReduceOrder>();
    const bool value_first = order == ReduceOrder::ValueIndex || order == ReduceOrder::Value;
    const auto index = static_cast<ElementBits>(lane);
    LaneBytes result;
    result.set(bits_of(type_), 0, value_first ? value : index);
    // A lone index has 32 bits in both types, so its second f16 slot is zero.
    result.set(bits_of(type_), 1, value_first ? index : order == ReduceOrder::Index ? 0 : value);
    return result;
  }

  Step& step_;
  DataType type_;
  int lanes_;
  float sign_;  // a minimum is the maximum of the negated lanes
  LaneRanks ranks_;
};

}  // namespace

void run_max(Step& step) { ExtremeFinder(step, 1).run(); }

void run_min(Step& step) { ExtremeFinder(step, -1).run(); }

}  // namespace vusim
