// The channel between the chip's cores: it hands out the program's cores to whichever is free, and
// holds the running ones at a SyncAll until all are there.
#pragma once

#include <optional>
#include <systemc>

#include "sim/timing/lane.h"

namespace vusim::timing {

class Launcher final : public sc_core::sc_interface {
 public:
  // Runs the program's cores [first, end) on `chip_cores` of the chip's, each of which starts with
  // the one of its own number.
  Launcher(CoreIndex first, CoreIndex end, std::size_t chip_cores)
      : first_(first),
        next_(first + static_cast<CoreIndex>(chip_cores)),
        end_(end),
        running_(chip_cores) {}

  [[nodiscard]] CoreIndex first_core(std::size_t chip_core) const {
    return first_ + static_cast<CoreIndex>(chip_core);
  }

  // For a core that finished at `moment`. Given nothing, it takes no further part.
  std::optional<CoreIndex> next_core(const Moment& moment) {
    if (next_ < end_) return next_++;
    --running_;
    note_progress(moment);
    return std::nullopt;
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
    if (round < round_) return released_;
    if (!release_) release_.emplace();
    sc_core::next_trigger(*release_);
    return std::nullopt;
  }

 private:
  void note_progress(const Moment& moment) {
    if (moment.time >= latest_.time) latest_ = moment;
    if (arrived_ == 0 || arrived_ < running_) return;
    released_ = latest_;
    arrived_ = 0;
    ++round_;
    if (release_) release_->notify();
  }

  CoreIndex first_;
  CoreIndex next_;
  CoreIndex end_;
  std::size_t running_;
  std::size_t arrived_ = 0;
  std::uint64_t round_ = 0;
  Moment latest_;
  Moment released_;
  std::optional<sc_core::sc_event> release_;  // made by the first core that has to wait
};

}  // namespace vusim::timing
