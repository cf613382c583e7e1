#include "sim/chip/bank_conflicts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "isa/footprint.h"
#include "sim/chip/banks.h"
#include "sim/chip/pace.h"

namespace vusim {
namespace {

constexpr std::size_t kMaxSources = 3;
constexpr int kBitsPerBlock = 256;
constexpr Bytes kBankSetBytes = kBlockBytes * kBankGroups * kBankRows;
// More repeats than this fit in the UB only by reading the same blocks again and again, so the rest
// go at the pace of these.
constexpr std::int64_t kMaxSteppedRepeats = 8192;
constexpr std::int64_t kMaxSteppedBeatsPerRepeat = kUbBytes / kRepeatBytes;

using BankMask = std::uint64_t;

// The distinct blocks that one beat reads, or writes.
class BeatBlocks {
 public:
  void add(Bytes address, bool may_repeat) {
    const auto block = static_cast<std::int32_t>(address / kBlockBytes);
    const auto* const end = blocks_.cbegin() + size_;
    if (size_ == kCapacity || (may_repeat && std::find(blocks_.cbegin(), end, block) != end))
      return;
    blocks_[size_] = block;
    banks_[size_++] = static_cast<std::uint8_t>(bank_of(address).bank);
  }

  // Bit i stands for block i.
  [[nodiscard]] std::uint32_t all() const { return (1U << size_) - 1; }

  // Serves what one cycle can of `waiting`, and gives the rest.
  [[nodiscard]] std::uint32_t serve(std::uint32_t waiting, BankMask written) const {
    constexpr BankMask kGroupBanks = 0x0001'0001'0001'0001;
    BankMask taken = written;
    for (std::uint32_t rest = waiting; rest != 0; rest &= rest - 1) {
      const int index = std::countr_zero(rest);
      if (((taken >> banks_[index]) & 1) != 0) continue;
      taken |= kGroupBanks << (banks_[index] % kBankGroups);
      waiting &= ~(1U << index);
    }
    return waiting;
  }

  [[nodiscard]] Cycles most_in_one_group() const {
    Cycles cycles;
    for (std::uint32_t waiting = all(); waiting != 0; waiting = serve(waiting, 0)) {
      cycles += Cycles{1};
    }
    return cycles;
  }

  [[nodiscard]] BankMask banks() const {
    BankMask mask = 0;
    for (std::size_t index = 0; index < size_; ++index) mask |= BankMask{1} << banks_[index];
    return mask;
  }

 private:
  static constexpr std::size_t kCapacity = kMaxSources * kBlocksPerRepeat;

  std::array<std::int32_t, kCapacity> blocks_;
  std::array<std::uint8_t, kCapacity> banks_;
  std::size_t size_ = 0;
};

// One operand, as the banks see it.
struct BankStream {
  Footprint footprint;
  ByteRange extent;
  bool shares_blocks = false;  // with itself or with an earlier source

  void add_blocks(BeatBlocks& blocks, std::int64_t repeat, std::int64_t beat,
                  std::int64_t beat_lanes) const {
    if (footprint.empty()) return;
    const int block_lanes = kBitsPerBlock / footprint.lane_bits;
    const Lanes active = footprint.repeats.lanes(repeat).grouped(block_lanes);
    std::int64_t first = 0;
    std::int64_t end = active.span();
    if (beat_lanes != 0) {
      first = beat * beat_lanes / block_lanes;
      end = std::min(end, ceil_div((beat + 1) * beat_lanes, block_lanes));
    }
    const Bytes origin = footprint.address(repeat, 0);
    for (std::int64_t block = first; block < end; ++block) {
      if (active.contains(block))
        blocks.add(origin + footprint.block_stride * block, shares_blocks);
    }
  }
};

BankStream stream_of(const Op& op, Role role) {
  BankStream stream{.footprint = footprint_of(op, role)};
  const ByteRange extent = stream.footprint.extent();
  stream.extent = {extent.begin - extent.begin % kBlockBytes, align_up(extent.end, kBlockBytes)};
  stream.shares_blocks = stream.footprint.block_stride == Bytes{0};
  return stream;
}

class BankStepper {
 public:
  BankStepper(const Op& op, const ChipFigures& figures) {
    ParameterSet unused;
    pace_ = pace_of(op, figures, unused);
    add_source(op, Role::Src0);
    add_source(op, Role::Src1);
    if (reads_destination(op)) add_source(op, Role::Dst);
    if (is_timed_as_reduction(op.opcode)) return;
    destination_ = stream_of(op, Role::Dst);
    write_delay_ =
        std::max(latency_of(op, figures).value - figures.vector.write_lead.value, Cycles{1});
  }

  Cycles conflicts(bool skip_equal_repeats) {
    const std::int64_t count = pace_.repeats.count;
    if (count == 0 || pace_.beats(0).span() > kMaxSteppedBeatsPerRepeat) return Cycles{0};
    if (skip_equal_repeats && (count == 1 || repeats_cost_the_same())) {
      const Cycles body = count == 1 ? Cycles{0} : step_repeat(0) * (count - 1);
      const Cycles lost = body + step_repeat(count - 1);
      if (!writes_can_block_reads(pace_.peak() + lost)) return lost;
      now_ = Cycles{0};
    }
    track_writes_ = !destination_.footprint.empty();
    const std::int64_t stepped = std::min(count, kMaxSteppedRepeats);
    Cycles lost;
    for (std::int64_t repeat = 0; repeat < stepped; ++repeat) lost += step_repeat(repeat);
    return lost * count / stepped;
  }

 private:
  struct Write {
    Cycles cycle;
    BankMask banks = 0;
  };

  void add_source(const Op& op, Role role) {
    BankStream stream = stream_of(op, role);
    if (stream.footprint.empty()) return;
    for (const BankStream& earlier : sources()) {
      stream.shares_blocks |= stream.extent.overlaps(earlier.extent);
    }
    sources_[source_count_++] = stream;
  }

  [[nodiscard]] std::span<const BankStream> sources() const {
    return {sources_.data(), source_count_};
  }

  // Sources that move in step keep their places among each other's groups.
  [[nodiscard]] bool repeats_cost_the_same() const {
    return std::ranges::all_of(sources(), [&](const BankStream& source) {
      return source.footprint.repeat_stride == sources_[0].footprint.repeat_stride;
    });
  }

  // Not if the reads are over before the first write lands, or are all in other banks.
  [[nodiscard]] bool writes_can_block_reads(Cycles duration) const {
    if (destination_.footprint.empty() || duration <= write_delay_) return false;
    const ByteRange written = destination_.extent;
    const ByteRange banks{written.begin - written.begin % kBankSetBytes,
                          align_up(written.end, kBankSetBytes)};
    return std::ranges::any_of(
        sources(), [&](const BankStream& source) { return source.extent.overlaps(banks); });
  }

  // Gives the cycles lost.
  Cycles step_repeat(std::int64_t repeat) {
    Cycles lost;
    pace_.beats(repeat).for_each([&](std::int64_t beat) { lost += step_beat(repeat, beat); });
    return lost;
  }

  Cycles step_beat(std::int64_t repeat, std::int64_t beat) {
    BeatBlocks reads;
    BeatBlocks writes;
    for (const BankStream& source : sources()) {
      source.add_blocks(reads, repeat, beat, pace_.beat_lanes);
    }
    destination_.add_blocks(writes, repeat, beat, pace_.beat_lanes);

    const Cycles start = now_;
    for (std::uint32_t waiting = reads.all(); waiting != 0; now_ += Cycles{1}) {
      waiting = reads.serve(waiting, banks_being_written());
    }
    now_ = std::max({now_, start + pace_.beat(repeat), start + writes.most_in_one_group()});
    if (track_writes_) writes_.push_back({now_ - Cycles{1} + write_delay_, writes.banks()});
    return now_ - start - pace_.beat(repeat);
  }

  BankMask banks_being_written() {
    while (next_write_ < writes_.size() && writes_[next_write_].cycle < now_) ++next_write_;
    const bool due = next_write_ < writes_.size() && writes_[next_write_].cycle == now_;
    return due ? writes_[next_write_].banks : 0;
  }

  Pace pace_;
  std::array<BankStream, kMaxSources> sources_;
  std::size_t source_count_ = 0;
  BankStream destination_;  // empty for a reduction
  Cycles write_delay_;

  Cycles now_;
  bool track_writes_ = false;
  std::vector<Write> writes_;
  std::size_t next_write_ = 0;
};

// Everything that an instruction's conflicts depend on.
struct ConflictKey {
  std::uint64_t figures = 0;
  MaskBits mask;
  std::array<Operand, kMaxSources> operands;
  std::uint32_t repeat = 0;
  Opcode opcode = Opcode::Discard;
  MaskMode mask_mode = MaskMode::Normal;

  bool operator==(const ConflictKey&) const = default;

  [[nodiscard]] std::uint64_t hash() const {
    constexpr std::uint64_t kMixer = 0x9E37'79B9'7F4A'7C15;
    std::uint64_t mixed = (mask.low + repeat) * kMixer + static_cast<std::uint64_t>(opcode);
    for (const Operand& operand : operands) {
      mixed = (mixed + static_cast<std::uint64_t>(operand.address.count())) * kMixer;
    }
    return mixed;
  }
};

struct RememberedConflicts {
  ConflictKey key;
  Cycles cycles;
};

bool uses_banks(const Op& op) { return is_vector(op.opcode) && op.opcode != Opcode::Transpose; }

}  // namespace

Cycles bank_conflict_cycles(const Op& op, const ChipFigures& figures) {
  constexpr int kSlotBits = 10;
  if (!uses_banks(op)) return Cycles{0};
  thread_local std::vector<RememberedConflicts> recent(std::size_t{1} << kSlotBits);
  const ConflictKey key{figures.serial, op.mask,   {op[Role::Dst], op[Role::Src0], op[Role::Src1]},
                        op.repeat,      op.opcode, op.mask_mode};
  RememberedConflicts& slot = recent[key.hash() >> (64 - kSlotBits)];
  if (slot.key != key) slot = {key, BankStepper(op, figures).conflicts(true)};
  return slot.cycles;
}

Cycles stepped_bank_conflict_cycles(const Op& op, const ChipFigures& figures) {
  return uses_banks(op) ? BankStepper(op, figures).conflicts(false) : Cycles{0};
}

}  // namespace vusim
