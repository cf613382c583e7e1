// A core's event flags. The k-th WaitFlag of a flag pairs with its k-th SetFlag.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <systemc>

#include "sim/timing/lane.h"

namespace vusim::timing {

// Flags that auto-sync inserted are private: they never pair with the program's own.
inline constexpr std::size_t kFlagSlots = 2 * kFlagCount;

using FlagSlot = std::uint8_t;
static_assert(kFlagSlots - 1 <= std::numeric_limits<FlagSlot>::max());

inline FlagSlot flag_slot(const Op& op) {
  return static_cast<FlagSlot>(index_of(op.flag) + (op.inserted ? kFlagCount : 0));
}

class EventFlags final : public sc_core::sc_module, public sc_core::sc_interface {
 public:
  explicit EventFlags(const sc_core::sc_module_name& name) : sc_module(name) {}

  void set(FlagSlot flag, const Moment& fired) {
    std::unique_ptr<std::deque<Moment>>& pending = pending_[flag];
    if (!pending) pending = std::make_unique<std::deque<Moment>>();
    pending->push_back(fired);
    raised_.notify();
  }

  // When the matching SetFlag fires. If that is not yet known, gives nothing, and the calling
  // method will run again when another flag has been set.
  std::optional<Moment> take(FlagSlot flag) {
    std::deque<Moment>* pending = pending_[flag].get();
    if (pending == nullptr || pending->empty()) {
      sc_core::next_trigger(raised_);
      return std::nullopt;
    }
    const Moment fired = pending->front();
    pending->pop_front();
    return fired;
  }

  void clear() { pending_ = {}; }

 private:
  std::array<std::unique_ptr<std::deque<Moment>>, kFlagSlots> pending_;
  sc_core::sc_event raised_{"raised"};
};

// A core is built without the parts that its trace never uses.
template <class Channel, int kMaxChannels = 1>
using OptionalPort = sc_core::sc_port<Channel, kMaxChannels, sc_core::SC_ZERO_OR_MORE_BOUND>;

}  // namespace vusim::timing
