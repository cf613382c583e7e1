// One vector core: its pipes, wired to each other and to a memory.
#pragma once

#include <array>
#include <optional>

#include "sim/timing/copy_engine.h"
#include "sim/timing/scalar_unit.h"
#include "sim/timing/vector_pipe.h"

namespace vusim::timing {

// Building a module costs as much as timing many instructions, so unused ones are left out. Events
// have names since SystemC is slow to make one up.
struct PartsNeeded {
  std::array<bool, kPipeCount> pipes{};
  bool flags = false;
  bool data_cache = false;

  static PartsNeeded all() { return {{true, true, true, true}, true, true}; }
  [[nodiscard]] bool has(Pipe pipe) const { return pipes[index_of(pipe)]; }
  [[nodiscard]] bool has_memory() const { return has(Pipe::Mte2) || has(Pipe::Mte3) || data_cache; }
};

class Core final : public sc_core::sc_module {
 public:
  // `memory` may be null if no part needs it.
  Core(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t number,
       const PartsNeeded& parts, Launcher& launcher, Target* memory)
      : sc_module(name), scalar_("scalar", recorder, number) {
    scalar_.launcher.bind(launcher);
    if (parts.flags) scalar_.flags.bind(flags_.emplace("flags"));
    if (parts.data_cache) {
      scalar_.data_cache.bind(
          data_cache_.emplace("data_cache", recorder.figures(), *memory, number));
    }
    if (parts.has(Pipe::V)) {
      vector_.emplace("vector", recorder, number);
      vector_->buffer.bind(buffer_.emplace(recorder.figures()));
      connect(*vector_, Pipe::V, recorder);
    }
    if (parts.has(Pipe::Mte2)) {
      connect(mte2_.emplace("mte2", recorder, number, Pipe::Mte2, *memory), Pipe::Mte2, recorder);
    }
    if (parts.has(Pipe::Mte3)) {
      connect(mte3_.emplace("mte3", recorder, number, Pipe::Mte3, *memory), Pipe::Mte3, recorder);
    }
  }

 private:
  void connect(QueuedPipe& unit, Pipe pipe, const Recorder& recorder) {
    const std::int64_t depth = recorder.figures().scalar.queue_depth.value;
    InstructionQueue& queue = queues_[index_of(pipe)].emplace(pipe, depth, scalar_.wake());
    scalar_.queues.bind(queue);
    unit.queue.bind(queue);
    if (flags_) unit.flags.bind(*flags_);
  }

  ScalarUnit scalar_;
  std::array<std::optional<InstructionQueue>, kPipeCount> queues_;
  std::optional<EventFlags> flags_;
  std::optional<DataCache> data_cache_;
  std::optional<UnifiedBuffer> buffer_;
  std::optional<VectorPipe> vector_;
  std::optional<CopyEngine> mte2_;
  std::optional<CopyEngine> mte3_;
};

}  // namespace vusim::timing
