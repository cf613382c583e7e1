#include "sim/chip/bank_conflicts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "sim/chip/banks.h"
#include "sim/chip/pace.h"

namespace vusim {
namespace {

constexpr std::size_t kMaxSources = 3;
constexpr int kBitsPerBlock = 256;
constexpr Bytes kBankSetBytes = kBlockBytes * kBankGroups * kBankRows;
// A longer repeat of a Copy can only read one block again and again.
constexpr std::int64_t kMaxSteppedBeatsPerRepeat = kUbBytes / kRepeatBytes;

using BankMask = std::uint64_t;

// The distinct blocks that one beat reads, or writes.
class BeatBlocks {
 public:
  // `active` has a bit for each of up to eight blocks, which lie `stride` apart.
  void add(Bytes first, Bytes stride, unsigned active, bool may_repeat) {
    std::size_t size = size_;
    for (Bytes address = first; active != 0; active >>= 1, address += stride) {
      if ((active & 1) == 0) continue;
      const auto* const end = addresses_.cbegin() + size;
      if (may_repeat && std::find(addresses_.cbegin(), end, address.count()) != end) continue;
      addresses_[size] = address.count();
      banks_[size++] = static_cast<unsigned>(bank_of(address).bank);
    }
    size_ = size;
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

  std::array<std::int64_t, kCapacity> addresses_;
  std::array<unsigned, kCapacity> banks_;
  std::size_t size_ = 0;
};

// One operand, as the banks see it.
class BankStream {
 public:
  BankStream() = default;
  BankStream(const Op& op, Role role) : footprint_(footprint_of(op, role)) {
    if (empty()) return;
    const ByteRange bytes = footprint_.extent();
    extent_ = {start_of_block(bytes.begin), align_up(bytes.end, kBlockBytes)};
    shares_blocks_ = footprint_.block_stride == Bytes{0};
    block_lanes_ = kBitsPerBlock / footprint_.lane_bits;
    body_ = active_blocks(footprint_.repeats.body);
    tail_ = footprint_.repeats.count == 1 ? body_ : active_blocks(footprint_.repeats.tail);
  }

  [[nodiscard]] bool empty() const { return footprint_.empty(); }
  [[nodiscard]] ByteRange extent() const { return extent_; }
  [[nodiscard]] Bytes repeat_stride() const { return footprint_.repeat_stride; }
  // An odd stride takes eight blocks to eight groups.
  [[nodiscard]] bool spreads_over_groups() const {
    return footprint_.block_stride / kBlockBytes % 2 == 1;
  }
  void note_earlier(const BankStream& other) { shares_blocks_ |= extent_.overlaps(other.extent_); }

  void add_blocks(BeatBlocks& blocks, std::int64_t repeat, std::int64_t beat,
                  std::int64_t beat_lanes) const {
    Bytes first = start_of_block(footprint_.address(repeat, 0));
    unsigned active = repeat + 1 == footprint_.repeats.count ? tail_ : body_;
    if (beat_lanes != 0) {
      const std::int64_t end_lane =
          std::min((beat + 1) * beat_lanes, footprint_.repeats.lanes(repeat).span());
      const std::int64_t skipped = beat * beat_lanes / block_lanes_;
      first += footprint_.block_stride * skipped;
      // Only a Copy goes beyond eight blocks, and then all of them are active.
      if (skipped < kBlocksPerRepeat) active >>= skipped;
      active &= static_cast<unsigned>(low_bits(ceil_div(end_lane, block_lanes_) - skipped));
    }
    blocks.add(first, footprint_.block_stride, active, shares_blocks_);
  }

 private:
  static Bytes start_of_block(Bytes address) { return address - address % kBlockBytes; }

  [[nodiscard]] unsigned active_blocks(const Lanes& lanes) const {
    const Lanes blocks = lanes.grouped(block_lanes_);
    if (blocks.continuous()) {
      return static_cast<unsigned>(
          low_bits(std::min<std::int64_t>(blocks.span(), kBlocksPerRepeat)));
    }
    unsigned active = 0;
    blocks.for_each([&](std::int64_t block) { active |= 1U << block; });
    return active;
  }

  Footprint footprint_;
  ByteRange extent_;            // in whole blocks
  bool shares_blocks_ = false;  // with itself or with an earlier source
  int block_lanes_ = 1;
  unsigned body_ = 0;  // a bit for each active block of a repeat
  unsigned tail_ = 0;
};

class BankStepper {
 public:
  BankStepper(const Op& op, const ChipFigures& figures) {
    ParameterSet unused;
    pace_ = pace_of(op, figures, unused);
    add_source(op, Role::Src0);
    add_source(op, Role::Src1);
    if (reads_destination(op)) add_source(op, Role::Dst);
    if (is_timed_as_reduction(op.opcode) || !has_operand(op.opcode, Role::Dst)) return;
    destination_ = BankStream(op, Role::Dst);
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
    track_writes_ = !destination_.empty();
    Cycles lost;
    for (std::int64_t repeat = 0; repeat < count; ++repeat) lost += step_repeat(repeat);
    return lost;
  }

 private:
  struct Write {
    Cycles cycle;
    BankMask banks = 0;
  };

  void add_source(const Op& op, Role role) {
    BankStream stream(op, role);
    if (stream.empty()) return;
    for (const BankStream& earlier : sources()) stream.note_earlier(earlier);
    sources_[source_count_++] = stream;
  }

  [[nodiscard]] std::span<const BankStream> sources() const {
    return {sources_.data(), source_count_};
  }

  // Sources that move in step keep their places among each other's groups.
  [[nodiscard]] bool repeats_cost_the_same() const {
    return std::ranges::all_of(sources(), [&](const BankStream& source) {
      return source.repeat_stride() == sources_[0].repeat_stride();
    });
  }

  // Not if the reads are over before the first write lands, or are all in other banks.
  [[nodiscard]] bool writes_can_block_reads(Cycles duration) const {
    if (destination_.empty() || duration <= write_delay_) return false;
    const ByteRange written = destination_.extent();
    const ByteRange banks{written.begin - written.begin % kBankSetBytes,
                          align_up(written.end, kBankSetBytes)};
    return std::ranges::any_of(
        sources(), [&](const BankStream& source) { return source.extent().overlaps(banks); });
  }

  // Gives the cycles lost.
  Cycles step_repeat(std::int64_t repeat) {
    Cycles lost;
    pace_.beats(repeat).for_each([&](std::int64_t beat) { lost += step_beat(repeat, beat); });
    return lost;
  }

  Cycles step_beat(std::int64_t repeat, std::int64_t beat) {
    BeatBlocks reads;
    for (const BankStream& source : sources()) {
      source.add_blocks(reads, repeat, beat, pace_.beat_lanes);
    }

    const Cycles start = now_;
    for (std::uint32_t waiting = reads.all(); waiting != 0; now_ += Cycles{1}) {
      waiting = reads.serve(waiting, banks_being_written());
    }
    now_ = std::max(now_, start + pace_.beat(repeat));
    if (!destination_.empty()) write(repeat, beat, start);
    return now_ - start - pace_.beat(repeat);
  }

  void write(std::int64_t repeat, std::int64_t beat, Cycles start) {
    const bool spread = destination_.spreads_over_groups();
    if (spread && !track_writes_) return;
    BeatBlocks blocks;
    destination_.add_blocks(blocks, repeat, beat, pace_.beat_lanes);
    if (!spread) now_ = std::max(now_, start + blocks.most_in_one_group());
    if (track_writes_) writes_.push_back({now_ - Cycles{1} + write_delay_, blocks.banks()});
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

bool uses_banks(const Op& op) { return works_in_blocks(op.opcode); }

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
