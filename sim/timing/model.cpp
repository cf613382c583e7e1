#include "sim/timing/model.h"

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/timing/core.h"
#include "sim/timing/kernel.h"
#include "sim/timing/memory/hbm.h"
#include "sim/timing/memory/interconnect.h"

// libsystemc has a main() that calls this. A program that ends up in it has lost its own main(),
// and must not seem to succeed. It is weak so that a SystemC program can link vusim.
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  std::abort();
}

namespace vusim::timing {
namespace {

constexpr std::size_t kMostOpsWorthScanning = 4096;

PartsNeeded parts_needed(const Trace& trace, CoreIndex first, CoreIndex end) {
  PartsNeeded parts;
  for (CoreIndex core = first; core < end; ++core) {
    if (trace.cores[core].stored().size() > kMostOpsWorthScanning) return PartsNeeded::all();
    for (const Op& op : trace.cores[core].stored()) {
      parts.pipes[index_of(queue_of(op))] = true;
      parts.flags |= op.opcode == Opcode::SetFlag || op.opcode == Opcode::WaitFlag;
      parts.data_cache |= is_scalar_gm_access(op);
    }
  }
  return parts;
}

struct MemorySystem {
  explicit MemorySystem(Recorder& recorder)
      : hbm("hbm", recorder), l2("l2", recorder, hbm), interconnect("interconnect", recorder, l2) {}

  Hbm hbm;
  L2Cache l2;
  Interconnect interconnect;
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
  Launcher launcher(first, end, recorder.chip_cores());
  std::optional<MemorySystem> memory;
  Target* const port = parts.has_memory() ? &memory.emplace(recorder).interconnect : nullptr;
  std::vector<std::unique_ptr<Core>> cores;
  for (std::size_t number = 0; number < recorder.chip_cores(); ++number) {
    const std::string name = "core" + std::to_string(number);
    cores.push_back(std::make_unique<Core>(name.c_str(), recorder, number, parts, launcher, port));
  }
  sc_core::sc_start();
  return recorder.clock().now();
}

}  // namespace vusim::timing
