#include "isa/trace/dataflow.h"

#include <vector>

#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

ByteRange gathered_element(const Op& op, std::uint32_t offset) {
  const Bytes begin = op[Role::Src0].address + Bytes{static_cast<std::int64_t>(op.scalar + offset)};
  return {begin, begin + size_of(element_type(op))};
}

const std::vector<std::uint32_t>* choices_of(const Trace& trace, OpRef ref) {
  const auto found = trace.lane_choices.find(ref);
  return found == trace.lane_choices.end() ? nullptr : &found->second;
}

// Builds the flows of one repeat at a time, reusing its storage.
class FlowWalker {
 public:
  FlowWalker(const Trace& trace, OpRef ref)
      : op_(trace[ref]), family_(instruction(op_.opcode).family), choices_(choices_of(trace, ref)) {
    footprints_ = footprints_of(op_);
  }

  [[nodiscard]] std::int64_t repeat_count() const {
    return footprint(is_reduction(op_.opcode) ? Role::Src0 : Role::Dst).repeats.count;
  }

  std::span<const Flow> flows_of(std::int64_t repeat) {
    repeat_ = repeat;
    flows_.clear();
    sources_.clear();
    source_ends_.clear();
    if (family_ == Family::Transfer) {
      add_burst();
    } else if (footprint(Role::Dst).empty()) {
      add_group(0, kMaxLanes);
      finish_flow(0, {});
    } else {
      footprint(Role::Dst).repeats.lanes(repeat).for_each([&](std::int64_t lane) {
        add_sources(lane);
        finish_flow(lane, element(Role::Dst, lane));
      });
    }
    // Only now has `sources_` stopped moving.
    std::size_t begin = 0;
    for (std::size_t i = 0; i < flows_.size(); begin = source_ends_[i++]) {
      flows_[i].sources = std::span(sources_).subspan(begin, source_ends_[i] - begin);
    }
    return flows_;
  }

 private:
  [[nodiscard]] const Footprint& footprint(Role role) const {
    return footprints_[static_cast<int>(role)];
  }

  [[nodiscard]] Element element(Role role, std::int64_t lane, std::int64_t lanes = 1) const {
    const Footprint& operand = footprint(role);
    const Bytes begin = operand.address(repeat_, lane);
    return {role, operand.space, {begin, begin + Bytes{ceil_div(lanes * operand.lane_bits, 8)}}};
  }

  void add(Role role, std::int64_t lane) {
    if (!footprint(role).empty()) sources_.push_back(element(role, lane));
  }

  void add_group(std::int64_t first, std::int64_t count) {
    const Lanes& active = footprint(Role::Src0).repeats.lanes(repeat_);
    for (std::int64_t lane = first; lane < first + count; ++lane) {
      if (active.contains(lane)) add(Role::Src0, lane);
    }
  }

  [[nodiscard]] std::uint32_t choice(std::int64_t lane) const {
    return (*choices_)[repeat_ * lanes_per_repeat(op_) + lane];
  }

  void add_sources(std::int64_t lane) {
    const std::int64_t per_block = kBlockBytes / size_of(element_type(op_));
    switch (family_) {
      case Family::BlockReduce:
        return add_group(lane * per_block, per_block);
      case Family::WholeReduce:
        return add_group(0, kMaxLanes);
      case Family::PairReduce:
        return add_group(lane * 2, 2);
      case Family::Brcb:
        return add(Role::Src0, lane / per_block);
      case Family::Transpose:
        return add(Role::Src0, lane % kTileSide * kTileSide + lane / kTileSide);
      case Family::Gather:
        add(Role::Src1, lane);
        if (choices_ == nullptr) return;
        return sources_.push_back({Role::Src0, Space::Ub, gathered_element(op_, choice(lane))});
      case Family::Select:
        add(Role::Bits, lane);
        if (choices_ != nullptr) return add(choice(lane) != 0 ? Role::Src0 : Role::Src1, lane);
        [[fallthrough]];
      default:
        add(Role::Src0, lane);
        add(Role::Src1, lane);
        if (reads_destination(op_)) add(Role::Dst, lane);
    }
  }

  // A transfer's lanes are bytes, but its flows are elements.
  void add_burst() {
    const std::int64_t size = size_of(element_type(op_)).count();
    const bool padded = op_.burst.left + op_.burst.right > 0;
    const std::int64_t length = footprint(Role::Dst).repeats.body.span();
    for (std::int64_t byte = 0; byte < length; byte += size) {
      const std::int64_t from = byte - op_.burst.left * size;
      const bool is_data = from >= 0 && from < op_.burst.bytes;
      if (is_data || !padded) sources_.push_back(element(Role::Src0, is_data ? from : 0, size));
      const Element result = element(Role::Dst, byte, size);
      if (reads_destination(op_)) sources_.push_back(result);
      finish_flow(byte, result);
    }
  }

  void finish_flow(std::int64_t lane, const Element& result) {
    flows_.push_back({repeat_, lane, result, {}});
    source_ends_.push_back(sources_.size());
  }

  const Op& op_;
  Family family_;
  const std::vector<std::uint32_t>* choices_;
  Footprints footprints_;
  std::int64_t repeat_ = 0;
  std::vector<Flow> flows_;
  std::vector<Element> sources_;
  std::vector<std::size_t> source_ends_;
};

}  // namespace

std::vector<ByteRange> gathered_runs(const Trace& trace, OpRef ref) {
  std::vector<ByteRange> runs;
  const std::vector<std::uint32_t>* offsets = choices_of(trace, ref);
  if (offsets == nullptr) return runs;
  const Op& op = trace[ref];
  const Repeats repeats = repeats_of(op);
  const int lanes = lanes_per_repeat(op);
  for (std::int64_t repeat = 0; repeat < repeats.count; ++repeat) {
    repeats.lanes(repeat).for_each([&](std::int64_t lane) {
      const ByteRange element = gathered_element(op, (*offsets)[repeat * lanes + lane]);
      if (!runs.empty() && runs.back().end == element.begin) {
        runs.back().end = element.end;
      } else {
        runs.push_back(element);
      }
    });
  }
  return runs;
}

void for_each_flow(const Trace& trace, OpRef ref,
                   const std::function<void(std::span<const Flow>)>& visit) {
  const Opcode opcode = trace[ref].opcode;
  if (!is_vector(opcode) && !is_transfer(opcode)) return;
  FlowWalker walker(trace, ref);
  for (std::int64_t repeat = 0; repeat < walker.repeat_count(); ++repeat) {
    visit(walker.flows_of(repeat));
  }
}

}  // namespace vusim
