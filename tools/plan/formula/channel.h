// Buffers that a copy engine and V use in turns, and the flags by which they pass them on.
#pragma once

#include <algorithm>
#include <utility>

#include "tools/plan/formula/tile_writer.h"

namespace vusim::plan {

// The ids of the flags. A channel has one for each slot.
inline constexpr int kTileFlags = 0;
inline constexpr int kGroupFlag = 3;
inline constexpr int kSharedFlag = 4;
inline constexpr int kMeetingFlag = 5;

class Channel {
 public:
  // With no `slots`, it has one that is filled only once, and so is never handed back.
  Channel(TileWriter& writer, Pipe producer, Pipe consumer, int first_flag, int slots)
      : writer_(writer),
        producer_(producer),
        consumer_(consumer),
        first_flag_(first_flag),
        slots_(slots) {}

  [[nodiscard]] int slots() const { return std::max(slots_, 1); }
  [[nodiscard]] const Expr& slot() const { return slot_; }

  // All slots start free, and are waited for at the end so that no flag stays set.
  void open() {
    for (int slot = 0; slot < slots_; ++slot)
      writer_.add(set_flag(consumer_, producer_, first_flag_ + slot));
  }
  void close() {
    for (int slot = 0; slot < slots_; ++slot)
      writer_.add(wait_flag(consumer_, producer_, first_flag_ + slot));
  }

  // The four moves of one turn, in order. `receive` and `release` do nothing the second time.
  void acquire(const std::string& name, const Expr& turn) {
    slot_ = writer_.let(name, turn % slots());
    if (slots_ > 0) writer_.add(wait_flag(consumer_, producer_, flag()));
  }
  void send() {
    writer_.add(set_flag(producer_, consumer_, flag()));
    sent_ = held_ = true;
  }
  void receive() {
    if (std::exchange(sent_, false)) writer_.add(wait_flag(producer_, consumer_, flag()));
  }
  void release() {
    if (std::exchange(held_, false) && slots_ > 0)
      writer_.add(set_flag(consumer_, producer_, flag()));
  }

 private:
  [[nodiscard]] Expr flag() const { return slot_ + first_flag_; }

  TileWriter& writer_;
  Pipe producer_;
  Pipe consumer_;
  int first_flag_;
  int slots_;
  Expr slot_;
  bool sent_ = false;
  bool held_ = false;
};

}  // namespace vusim::plan
