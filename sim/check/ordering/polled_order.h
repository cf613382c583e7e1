// The order that cores make by polling. Once a core has seen a flag in gm, all that it issues
// follows what was complete on the flag's core when the write of the flag began.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/check/ordering/pipe_clocks.h"
#include "sim/check/step.h"

namespace vusim::checking {

class PolledOrder {
 public:
  explicit PolledOrder(const Trace& trace) : trace_(trace) {}

  // Operations come in `Trace::order`. `complete` is what precedes this one on its own core.
  void access(const Step& step, const Clock& complete);

  [[nodiscard]] bool is_poll(OpRef ref) const;
  // For operations of two cores. `earlier` accesses gm or cleans the data cache.
  [[nodiscard]] bool orders(OpRef earlier, OpRef later) const;

 private:
  // How far a core is known to have come.
  struct Progress {
    Clock complete;
    Stamp flag = 0;     // its last write that a poll has seen
    Stamp cleaned = 0;  // the cleaning that let a poll see that write
  };
  using Knowledge = std::map<CoreIndex, Progress>;

  struct Write {
    OpRef ref;
    Clock complete;
  };

  [[nodiscard]] const Knowledge* known_at(OpRef ref) const;
  [[nodiscard]] Stamp publication_of(OpRef flag) const;
  void learn(OpRef poll, const Write& flag);

  const Trace& trace_;
  std::vector<Write> writes_;
  std::map<CoreIndex, RangeMap<std::size_t>> last_writes_;
  std::set<OpRef> flags_;
  std::map<OpRef, Knowledge> learnt_;  // all that a core knows after each poll that told it more
};

}  // namespace vusim::checking
