// One core's operations in program order. Loops issue most of theirs again unchanged, so an
// operation is stored once, and each time that it is issued costs eight bytes.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "isa/table/op.h"
#include "isa/trace/chunked_vector.h"

namespace vusim {

class OpList {
 public:
  void push_back(const Op& op, FrameId frame = FrameId::None) {
    if (push_if_known(op, frame)) return;
    const auto index = static_cast<std::uint32_t>(stored_.size());
    latest_[slot_of(op)] = index;
    issues_.push_back({index, frame});
    store(op);
    markers_ += is_marker(op) ? 1 : 0;
  }

  // Appends it only if an equal one was stored lately.
  bool push_if_known(const Op& op, FrameId frame) {
    const std::uint32_t latest = latest_[slot_of(op)];
    if (stored_.empty() || stored_[latest] != op) return false;
    issues_.push_back({latest, frame});
    markers_ += is_marker(op) ? 1 : 0;
    return true;
  }

  // With `stored` and `stored_index`, these two copy a list without looking for repeats again.
  void store(const Op& op) {
    stored_.push_back(op);
    opcodes_.set(static_cast<std::size_t>(op.opcode));
  }
  void push_stored(std::uint32_t index, FrameId frame) {
    issues_.push_back({index, frame});
    markers_ += is_marker(stored_[index]) ? 1 : 0;
  }
  [[nodiscard]] std::uint32_t stored_index(std::size_t index) const {
    return issues_[index].stored;
  }

  // Earlier issues of the same operation keep their site.
  void move_last_to(SiteId site) {
    Op moved = (*this)[size() - 1];
    moved.site = site;
    issues_[size() - 1].stored = static_cast<std::uint32_t>(stored_.size());
    stored_.push_back(moved);
  }

  const Op& operator[](std::size_t index) const { return stored_[issues_[index].stored]; }
  // The loop iteration or macro call in which it was issued.
  [[nodiscard]] FrameId frame(std::size_t index) const { return issues_[index].frame; }
  [[nodiscard]] std::size_t size() const { return issues_.size(); }
  [[nodiscard]] bool empty() const { return issues_.empty(); }
  [[nodiscard]] std::size_t instruction_count() const { return size() - markers_; }
  [[nodiscard]] bool uses(Opcode opcode) const {
    return opcodes_[static_cast<std::size_t>(opcode)];
  }
  // Every operation at least once, in order of first issue: enough to ask what a program uses.
  [[nodiscard]] const ChunkedVector<Op>& stored() const { return stored_; }

  [[nodiscard]] IndexIterator<OpList> begin() const { return {*this, 0}; }
  [[nodiscard]] IndexIterator<OpList> end() const { return {*this, size()}; }

 private:
  struct Issue {
    std::uint32_t stored;
    FrameId frame;
  };

  static constexpr int kSlotBits = 9;
  static constexpr std::size_t kSlots = std::size_t{1} << kSlotBits;

  static bool is_marker(const Op& op) {
    return op.opcode == Opcode::Discard || is_launch_boundary(op);
  }

  // A line may take turns among buffers and flags, and a line of C++ lowers to several opcodes.
  static std::size_t slot_of(const Op& op) {
    constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
    const Bytes places =
        op[Role::Dst].address + op[Role::Src0].address * 3 + op[Role::Src1].address * 5;
    const std::uint64_t key =
        static_cast<std::uint64_t>(places.count() >> 5) +
        static_cast<std::uint64_t>(op.site) * 8191 + static_cast<std::uint64_t>(op.opcode) * 127 +
        op.flag.id +
        (index_of(op.flag.from) + op.mask.low * 7 + static_cast<std::uint64_t>(op.mask_mode) * 5 +
         op.lead_in.steps * 11) *
            524'287;
    return key * kGoldenRatio >> (64 - kSlotBits);
  }

  ChunkedVector<Op> stored_;
  ChunkedVector<Issue> issues_;
  std::array<std::uint32_t, kSlots> latest_{};  // indices into `stored_`
  std::size_t markers_ = 0;
  std::bitset<kOpcodeCount> opcodes_;
};

}  // namespace vusim
