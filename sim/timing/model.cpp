#include "sim/timing/model.h"

#include <array>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/timing/copy_engine.h"
#include "sim/timing/kernel.h"
#include "sim/timing/scalar_unit.h"
#include "sim/timing/vector_pipe.h"

// libsystemc has a main() that calls this. A program that ends up in it has lost its own main(),
// and must not seem to succeed. It is weak so that a SystemC program can link vusim.
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  std::abort();
}

namespace vusim::timing {
namespace {

// Building a module costs as much as timing many instructions, so unused ones are left out.
struct PartsNeeded {
  std::array<bool, kPipeCount> pipes{};
  bool flags = false;

  [[nodiscard]] bool has(Pipe pipe) const { return pipes[index_of(pipe)]; }
};

constexpr std::size_t kMostOpsWorthScanning = 4096;

PartsNeeded parts_needed(const Trace& trace, CoreIndex first, CoreIndex end) {
  PartsNeeded parts;
  for (CoreIndex core = first; core < end; ++core) {
    if (trace.cores[core].stored().size() > kMostOpsWorthScanning)
      return {{true, true, true, true}, true};
    for (const Op& op : trace.cores[core].stored()) {
      parts.pipes[index_of(queue_of(op))] = true;
      parts.flags |= op.opcode == Opcode::SetFlag || op.opcode == Opcode::WaitFlag;
    }
  }
  return parts;
}

// What the cores share.
struct Uncore {
  Recorder& recorder;
  Launcher launcher;
  std::optional<MemoryLink> memory;
};

class VectorCore final : public sc_core::sc_module {
 public:
  VectorCore(const sc_core::sc_module_name& name, std::size_t number, const PartsNeeded& parts,
             Uncore& uncore)
      : sc_module(name), scalar_("scalar", uncore.recorder, number) {
    Recorder& recorder = uncore.recorder;
    scalar_.launcher.bind(uncore.launcher);
    if (parts.flags) scalar_.flags.bind(flags_.emplace("flags"));
    if (parts.has(Pipe::V)) {
      vector_.emplace("vector", recorder, number);
      vector_->buffer.bind(buffer_.emplace("unified_buffer", recorder.figures()));
      connect(*vector_, Pipe::V, recorder);
    }
    if (parts.has(Pipe::Mte2)) {
      connect(mte2_.emplace("mte2", recorder, number, Pipe::Mte2, *uncore.memory), Pipe::Mte2,
              recorder);
    }
    if (parts.has(Pipe::Mte3)) {
      connect(mte3_.emplace("mte3", recorder, number, Pipe::Mte3, *uncore.memory), Pipe::Mte3,
              recorder);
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
  std::optional<UnifiedBuffer> buffer_;
  std::optional<VectorPipe> vector_;
  std::optional<CopyEngine> mte2_;
  std::optional<CopyEngine> mte3_;
};

}  // namespace

Cycles run_model(Recorder& recorder) {
  const auto program_cores = static_cast<CoreIndex>(recorder.trace().cores.size());
  const std::optional<CoreIndex> only_core = recorder.options().only_core;
  const CoreIndex first = only_core.value_or(0);
  if (first >= program_cores) return Cycles{0};
  const CoreIndex end = only_core ? first + 1 : program_cores;
  const PartsNeeded parts = parts_needed(recorder.trace(), first, end);

  const Kernel kernel;
  Uncore uncore{recorder, Launcher(first, end, recorder.chip_cores())};
  if (parts.has(Pipe::Mte2) || parts.has(Pipe::Mte3)) {
    uncore.memory.emplace("global_memory", recorder.figures().gm.bandwidth.value);
  }
  std::vector<std::unique_ptr<VectorCore>> cores;
  for (std::size_t number = 0; number < recorder.chip_cores(); ++number) {
    const std::string name = "core" + std::to_string(number);
    cores.push_back(std::make_unique<VectorCore>(name.c_str(), number, parts, uncore));
  }
  sc_core::sc_start();
  return cycle_at(sc_core::sc_time_stamp());
}

}  // namespace vusim::timing
