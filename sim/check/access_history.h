// For each byte, the last operation of each pipe to use it in each way. That is enough to find
// every race, because a pipe's work becomes known to others in order: once its last access to a
// byte is complete, so are its earlier ones.
#pragma once

#include <vector>

#include "sim/check/pipe_clocks.h"
#include "sim/check/range_map.h"
#include "sim/check/step.h"

namespace vusim::checking {

// An earlier access to the bytes of a later one, where their order matters.
struct Dependence {
  Pipe pipe = Pipe::S;  // of the earlier operation, like the next two
  Stamp stamp = 0;
  Use use = Use::Read;
  Access later;  // narrowed to the bytes that they share
};

class AccessHistory {
 public:
  // Calls `visit(const Dependence&)` for what the step depends on that `complete` does not cover.
  template <class Visit>
  void for_each_dependence(const Step& step, const Clock& complete, Visit&& visit) const {
    for (const Shadow& shadow : shadows_) {
      const Stamp covered = complete[shadow.pipe];
      if (shadow.newest <= covered) continue;
      for (const Access& access : step.accesses()) {
        if (access.storage != shadow.storage || !conflict(shadow.use, access.use)) continue;
        if (is_register(access.storage) && is_safe_register_write(step, access, shadow)) continue;
        shadow.stamps.for_each(access.bytes, [&](ByteRange shared, Stamp stamp) {
          if (stamp <= covered) return;
          visit(Dependence{
              shadow.pipe, stamp, shadow.use, {shared, access.storage, access.use, access.role}});
        });
      }
    }
  }

  void record(const Step& step) {
    const Stamp stamp = stamp_of(step.ref().index);
    Shadow* shadow = nullptr;
    for (const Access& access : step.accesses()) {
      if (shadow == nullptr || shadow->storage != access.storage || shadow->use != access.use) {
        shadow = &shadow_for(step.pipe(), access);
        shadow->newest = stamp;
      }
      shadow->stamps.assign(access.bytes, stamp);
    }
  }

  // For when every pipe has drained.
  void forget() {
    for (Shadow& shadow : shadows_) shadow.stamps.clear();
  }

 private:
  struct Shadow {
    Pipe pipe = Pipe::S;
    Storage storage = Storage::Ub;
    Use use = Use::Read;
    Stamp newest = 0;
    RangeMap<Stamp> stamps;
  };

  // Reductions replace a register in order, and S has read it before it dispatches the next one.
  // Only a reduction that was dispatched before the read can race with it.
  static bool is_safe_register_write(const Step& step, const Access& access, const Shadow& shadow) {
    return access.use == Use::Write &&
           (shadow.use == Use::Write || shadow.newest < stamp_of(step.ref().index));
  }

  Shadow& shadow_for(Pipe pipe, const Access& access) {
    for (Shadow& shadow : shadows_) {
      if (shadow.pipe == pipe && shadow.storage == access.storage && shadow.use == access.use) {
        return shadow;
      }
    }
    return shadows_.emplace_back(Shadow{pipe, access.storage, access.use});
  }

  std::vector<Shadow> shadows_;
};

}  // namespace vusim::checking
