#include "isa/trace/dataflow.h"

#include <vector>

#include <algorithm>
#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

ByteRange bytes_at(Bytes begin, Bytes size) { return {begin, begin + size}; }

// An element of a Gather, or a block of a Gatherb.
ByteRange gathered_piece(const Op& op, std::uint32_t offset) {
  const bool whole_blocks = family_of(op.opcode) == Family::BlockGather;
  return bytes_at(op[Role::Src0].address + Bytes{static_cast<std::int64_t>(op.scalar + offset)},
                  whole_blocks ? kBlockBytes : size_of(element_type(op)));
}

const std::vector<std::uint32_t>* choices_of(const Trace& trace, OpRef ref) {
  const auto found = trace.lane_choices.find(ref);
  return found == trace.lane_choices.end() ? nullptr : &found->second;
}

// Builds the flows of one repeat at a time, reusing its storage.
class FlowWalker {
 public:
  FlowWalker(const Trace& trace, OpRef ref)
      : op_(trace[ref]), family_(family_of(op_.opcode)), choices_(choices_of(trace, ref)) {
    footprints_ = footprints_of(op_);
    if (!has_operand_list(op_.opcode)) return;
    for (const ListedOperand& listed : trace.list_of(op_)) {
      listed_.push_back(footprint_of(op_, listed));
    }
  }

  [[nodiscard]] std::int64_t repeat_count() const {
    if (family_ == Family::Transfer) return footprint(Role::Dst).repeats.count;
    const std::int64_t count = repeats_of(op_).count;
    return family_ == Family::Compact ? std::min<std::int64_t>(count, 1) : count;
  }

  std::span<const Flow> flows_of(std::int64_t repeat) {
    repeat_ = repeat;
    flows_.clear();
    sources_.clear();
    source_ends_.clear();
    if (family_ == Family::Transfer) {
      add_burst();
    } else if (family_ == Family::Compact) {
      add_kept_lanes();
    } else if (family_ == Family::ListTranspose) {
      add_listed_blocks();
    } else if (family_ == Family::Sort) {
      add_sorted();
    } else if (family_ == Family::Merge) {
      add_merged();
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
        return sources_.push_back({Role::Src0, Space::Ub, gathered_piece(op_, choice(lane))});
      case Family::BlockGather:
        add(Role::Src1, lane / per_block);
        if (choices_ == nullptr) return;
        return add_bytes(
            Role::Src0,
            gathered_piece(op_, (*choices_)[repeat_ * kBlocksPerRepeat + lane / per_block]).begin +
                size() * (lane % per_block),
            size());
      case Family::Select:
        add(Role::Bits, lane);
        if (choices_ != nullptr) return add(choice(lane) != 0 ? Role::Src0 : Role::Src1, lane);
        [[fallthrough]];
      default:
        // CompareToRegister writes a 0 for a lane that is off.
        if (family_ == Family::Compare &&
            !footprint(Role::Src0).repeats.lanes(repeat_).contains(lane)) {
          return;
        }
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

  [[nodiscard]] Bytes size() const { return size_of(element_type(op_)); }

  void add_bytes(Role role, Bytes begin, Bytes length) {
    sources_.push_back({role, Space::Ub, bytes_at(begin, length)});
  }

  void add_move(Bytes to, Role role, Bytes from, Bytes length) {
    add_bytes(role, from, length);
    finish_flow(0, {Role::Dst, Space::Ub, bytes_at(to, length)});
  }

  void finish_steering(std::int64_t lane) {
    finish_flow(lane, {});
    flows_.back().steers = true;
  }

  void add_kept_lanes() {
    const Footprint& source = footprint(Role::Src0);
    const bool has_bits = !footprint(Role::Bits).empty();
    if (has_bits && choices_ == nullptr) return;
    const std::int64_t lanes = source.repeats.body.span();
    Bytes to = op_[Role::Dst].address;
    for (repeat_ = 0; repeat_ < source.repeats.count; ++repeat_) {
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        if (has_bits) {
          add(Role::Bits, lane);
          finish_steering(lane);
        }
        if (has_bits ? (*choices_)[repeat_ * lanes + lane] == 0 : !pattern_keeps(op_.mode, lane)) {
          continue;
        }
        add_move(to, Role::Src0, source.address(repeat_, lane), size());
        to += size();
      }
    }
  }

  void add_listed_blocks() {
    const std::int64_t per_block = listed_.front().repeats.body.span();
    for (std::int64_t index = 0; index < kListedBlocks * per_block; ++index) {
      add_move(listed_[2 * (index / per_block)].address(repeat_, index % per_block), Role::Src0,
               listed_[2 * (index % kListedBlocks) + 1].address(repeat_, index / kListedBlocks),
               size());
    }
  }

  void add_record(std::int64_t record, Bytes score, Role index_role, Bytes index) {
    const Bytes half = kRecordBytes / 2;
    const Bytes to = op_[Role::Dst].address + kRecordBytes * record;
    add_move(to, Role::Src0, score, size());
    if (size() < half) finish_flow(0, {Role::Dst, Space::Ub, {to + size(), to + half}});
    add_move(to + half, index_role, index, half);
  }

  void add_sorted() {
    if (choices_ == nullptr) return;
    add_group(0, kSortLanes);
    finish_steering(0);
    for (std::int64_t rank = 0; rank < kSortLanes; ++rank) {
      add_record(repeat_ * kSortLanes + rank, footprint(Role::Src0).address(repeat_, choice(rank)),
                 Role::Src1, footprint(Role::Src1).address(repeat_, choice(rank)));
    }
  }

  // A record's score steers from the moment that it is at the head of its list.
  void add_merged() {
    if (choices_ == nullptr) return;
    std::vector<ByteRange> left;
    const auto steer_by_head = [&](ByteRange list) {
      if (!list.empty()) add_bytes(Role::Src0, list.begin, size());
      finish_steering(0);
    };
    for (const Footprint& list : listed_) {
      left.push_back(bytes_at(list.address(repeat_, 0), size() * list.repeats.body.span()));
      steer_by_head(left.back());
    }
    const std::int64_t records = lanes_per_repeat(op_);
    const std::int64_t end = std::min(std::ssize(*choices_), (repeat_ + 1) * records);
    for (std::int64_t record = repeat_ * records; record < end; ++record) {
      ByteRange& list = left[(*choices_)[record]];
      add_record(record, list.begin, Role::Src0, list.begin + kRecordBytes / 2);
      list.begin += kRecordBytes;
      steer_by_head(list);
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
  std::vector<Footprint> listed_;
  std::int64_t repeat_ = 0;
  std::vector<Flow> flows_;
  std::vector<Element> sources_;
  std::vector<std::size_t> source_ends_;
};

}  // namespace

std::vector<ByteRange> scattered_runs(const Trace& trace, OpRef ref, Role role) {
  const Op& op = trace[ref];
  const Family family = family_of(op.opcode);
  std::vector<ByteRange> runs;
  const auto add = [&](ByteRange run) {
    if (!runs.empty() && runs.back().end == run.begin) {
      runs.back().end = run.end;
    } else if (!run.empty()) {
      runs.push_back(run);
    }
  };
  if (family == Family::ListTranspose || (family == Family::Merge && role != Role::Dst)) {
    for (const ListedOperand& listed : trace.list_of(op)) {
      if (listed.role == role) footprint_of(op, listed).for_each_run(add);
    }
    return runs;
  }
  const std::vector<std::uint32_t>* choices = choices_of(trace, ref);
  if (choices == nullptr) return runs;
  if (family == Family::Merge) {
    add(bytes_at(op[role].address, kRecordBytes * std::ssize(*choices)));
  } else if (family == Family::Compact) {
    add(bytes_at(op[role].address, size_of(element_type(op)) * std::ranges::count(*choices, 1)));
  } else {
    const Footprint offsets = footprint_of(op, Role::Src1);
    const std::int64_t lanes = offsets.repeat_stride / size_of(DataType::U32);
    for (std::int64_t repeat = 0; repeat < offsets.repeats.count; ++repeat) {
      offsets.repeats.lanes(repeat).for_each(
          [&](std::int64_t lane) { add(gathered_piece(op, (*choices)[repeat * lanes + lane])); });
    }
  }
  return runs;
}

void for_each_flow(const Trace& trace, OpRef ref,
                   const std::function<void(std::span<const Flow>)>& visit,
                   const std::function<bool(std::int64_t)>& is_done) {
  const Opcode opcode = trace[ref].opcode;
  if (!is_vector(opcode) && !is_transfer(opcode)) return;
  FlowWalker walker(trace, ref);
  for (std::int64_t repeat = 0; repeat < walker.repeat_count(); ++repeat) {
    if (!is_done || !is_done(repeat)) visit(walker.flows_of(repeat));
  }
}

}  // namespace vusim
