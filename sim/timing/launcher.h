// The channel between the chip's cores: launch by launch, it hands out the program's cores to
// whichever is free, and holds the running ones at a SyncAll until all are there.
#pragma once

#include <optional>
#include <systemc>
#include <vector>

#include <functional>
#include "sim/timing/lane.h"

namespace vusim::timing {

class Launcher final : public sc_core::sc_interface {
 public:
  // Runs the program's cores [first, end) on `chip_cores` of the chip's, each of which starts every
  // launch with the one of its own number.
  Launcher(CoreIndex first, CoreIndex end, std::size_t chip_cores)
      : first_(first), end_(end), chip_cores_(chip_cores), resume_at_(end - first) {
    begin_launch();
  }

  // Called when the last block of the last launch has ended.
  std::function<void()> on_end;

  [[nodiscard]] OpRef first_block(std::size_t chip_core) const {
    return start_of(first_ + static_cast<CoreIndex>(chip_core));
  }

  // A block has met a launch boundary, and goes on at `next` in the next launch.
  void suspend(OpRef next) {
    resume_at_[next.core - first_] = next.index;
    launches_ = launch_ + 2;
  }

  // For a core that finished a block at `moment`. Given nothing, it is done with this launch.
  std::optional<OpRef> next_block(const Moment& moment) {
    if (next_ < end_) return start_of(next_++);
    --running_;
    note_progress(moment);
    if (running_ == 0 && has_launch(launch_ + 1)) {
      ++launch_;
      launched_ = latest_;
      begin_launch();
      if (progress_) progress_->notify();
    } else if (running_ == 0 && on_end) {
      on_end();
    }
    return std::nullopt;
  }

  // Known for the next launch once any block has finished.
  [[nodiscard]] bool has_launch(std::uint32_t launch) const { return launch < launches_; }

  // When the launch before `launch` ended. If a core is still at work on it, gives nothing, and the
  // calling method will run again.
  std::optional<Moment> launched(std::uint32_t launch) {
    return launch <= launch_ ? std::optional(launched_) : wait();
  }

  // Gives the number of the SyncAll, for `all_arrived`.
  std::uint64_t arrive(const Moment& moment) {
    const std::uint64_t round = round_;
    ++arrived_;
    note_progress(moment);
    return round;
  }

  // When the last core arrived. If one is still missing, gives nothing, and the calling method will
  // run again when it has come.
  std::optional<Moment> all_arrived(std::uint64_t round) {
    return round < round_ ? std::optional(released_) : wait();
  }

 private:
  [[nodiscard]] OpRef start_of(CoreIndex core) const { return {core, resume_at_[core - first_]}; }

  void begin_launch() {
    next_ = first_ + static_cast<CoreIndex>(chip_cores_);
    running_ = chip_cores_;
  }

  std::optional<Moment> wait() {
    if (!progress_) progress_.emplace();
    sc_core::next_trigger(*progress_);
    return std::nullopt;
  }

  void note_progress(const Moment& moment) {
    if (moment.time >= latest_.time) latest_ = moment;
    if (arrived_ == 0 || arrived_ < running_) return;
    released_ = latest_;
    arrived_ = 0;
    ++round_;
    if (progress_) progress_->notify();
  }

  CoreIndex first_;
  CoreIndex end_;
  std::size_t chip_cores_;
  std::vector<std::uint32_t> resume_at_;  // for each block, its first operation of this launch
  std::uint32_t launch_ = 0;
  std::uint32_t launches_ = 1;  // as far as is known
  CoreIndex next_ = 0;
  std::size_t running_ = 0;
  std::size_t arrived_ = 0;
  std::uint64_t round_ = 0;
  Moment latest_;
  Moment released_;
  Moment launched_;
  std::optional<sc_core::sc_event> progress_;  // made by the first core that has to wait
};

}  // namespace vusim::timing
