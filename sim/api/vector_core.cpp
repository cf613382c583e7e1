#include "vusim/vector_core.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/machine/global_memory.h"
#include "sim/api/internals.h"
#include "sim/timing/core.h"
#include "sim/timing/memory/bus_bridge.h"

namespace vusim {
namespace {

// Calls `visit(address, bytes)` for each row of the tensor that lies in the buffer.
template <class Data, class Visit>
void for_each_row(const Buffer& buffer, std::span<Data> tensor, Visit visit) {
  buffer.for_each_run([&](ByteRange run) {
    const auto size = static_cast<std::size_t>(run.size().count());
    visit(run.begin, tensor.first(size));
    tensor = tensor.subspan(size);
  });
}

Result admit_core(Result result, unsigned core) {
  const std::size_t cores = result.program.trace.cores.size();
  if (!result.ran || core < cores) return result;
  return {.diagnostics = {diagnose(Code::Input, Place{result.program.name},
                                   fmt::format("the program has no core {}", core),
                                   fmt::format("give a core below {}", cores))}};
}

std::vector<ByteRange> scalar_stores(const OpList& ops) {
  std::vector<ByteRange> stores;
  for (const Op& op : ops.stored()) {
    const Operand& place = op[Role::Dst];
    if (op.opcode != Opcode::SetValue || place.space != Space::Gm) continue;
    stores.push_back({place.address, place.address + size_of(place.type)});
  }
  return stores;
}

timing::Clock clock_of(const Chip& chip) {
  const sc_core::sc_time period(1 / chip.clock_mhz(), sc_core::SC_US);
  return timing::Clock(std::max<std::uint64_t>(period.value(), 1));
}

}  // namespace

class VectorCore::Parts {
 public:
  Parts(api::Program program, api::Options options, unsigned core)
      : program_(std::move(program)),
        options_(std::move(options)),
        traced_(admit_core(api::Internals::simulate(program_, options_), core)),
        run_(api::Internals::to_run(traced_)),
        timing_options_{.only_core = core},
        recorder_(trace(), traced_.chip, timing_options_, clock_of(traced_.chip)),
        launcher_(core, core + 1, 1),
        bridge_("bridge", recorder_,
                [this](Bytes address, std::span<std::byte> into) { final_.read(address, into); }) {
    launcher_.on_end = [this] { finish(); };
    if (!traced_.ran) return;
    core_.emplace("pipes", recorder_, 0, timing::PartsNeeded::all(), launcher_, &bridge_);
  }

  [[nodiscard]] const Trace& trace() const { return traced_.program.trace; }
  [[nodiscard]] const sc_core::sc_event& finished() const { return finished_; }
  [[nodiscard]] const api::Run& run() const { return run_; }
  timing::BusBridge& bridge() { return bridge_; }

  void start() {
    if (!traced_.ran) return finished_.notify(sc_core::SC_ZERO_TIME);
    SimOptions base;
    for (const Buffer& buffer : trace().buffers) {
      if (buffer.space != Space::Gm) continue;
      base.keep.push_back(buffer.name);
      if (buffer.kind != BufferKind::Input) continue;
      if (std::shared_ptr<const Tensor> values = peek(buffer)) base.inputs[buffer.name] = values;
    }
    computed_ = api::Internals::simulate(program_, options_, std::move(base));
    for (const BufferValues& kept : computed_.buffers) {
      if (trace()[kept.buffer].space != Space::Gm) continue;
      for_each_row(trace()[kept.buffer], std::span(kept.values.bytes),
                   [&](Bytes address, auto row) { final_.write(address, row); });
    }
  }

 private:
  // Null unless the memory gives all of it.
  std::shared_ptr<const Tensor> peek(const Buffer& buffer) {
    const auto tensor = std::make_shared<Tensor>(Tensor::zeros(buffer.type, buffer.shape));
    std::size_t answered = 0;
    for_each_row(buffer, std::span(tensor->bytes), [&](Bytes address, std::span<std::byte> row) {
      tlm::tlm_generic_payload payload;
      timing::describe(payload, tlm::TLM_READ_COMMAND, address, row);
      answered += bridge_.bus->transport_dbg(payload);
    });
    return answered == tensor->bytes.size() ? tensor : nullptr;
  }

  void finish() {
    computed_.timing = recorder_.finish(recorder_.clock().now());
    run_ = api::Internals::to_run(computed_);
    bridge_.flush(scalar_stores(trace().cores[*timing_options_.only_core]),
                  [this] { finished_.notify(sc_core::SC_ZERO_TIME); });
  }

  api::Program program_;
  api::Options options_;
  Result traced_;    // before the memory could be asked; only its trace is used
  Result computed_;  // on the memory's inputs
  api::Run run_;
  GlobalMemory final_;
  TimingOptions timing_options_;
  timing::Recorder recorder_;
  timing::Launcher launcher_;
  timing::BusBridge bridge_;
  std::optional<timing::Core> core_;
  sc_core::sc_event finished_;
};

VectorCore::VectorCore(const sc_core::sc_module_name& name, const api::Program& program,
                       const api::Options& options, unsigned core)
    : sc_module(name), socket("socket"), parts_(std::make_unique<Parts>(program, options, core)) {
  parts_->bridge().bus.bind(socket);
}

VectorCore::~VectorCore() = default;

std::optional<std::uint64_t> VectorCore::address_of(const std::string& buffer) const {
  const Trace& trace = parts_->trace();
  const BufferId id = trace.find_buffer(buffer);
  if (id == BufferId::Raw || trace[id].space != Space::Gm) return std::nullopt;
  return trace[id].bytes.begin.count();
}

const sc_core::sc_event& VectorCore::finished() const { return parts_->finished(); }
const api::Run& VectorCore::run() const { return parts_->run(); }
void VectorCore::start_of_simulation() { parts_->start(); }

}  // namespace vusim
