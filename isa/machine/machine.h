// Computes a trace's values, bit for bit. It knows nothing of time. Bytes that nothing wrote are 0.
#pragma once

#include <span>
#include <vector>

#include <optional>
#include "isa/diagnostics/findings.h"
#include "isa/machine/global_memory.h"
#include "isa/trace/tensor.h"
#include "isa/trace/trace.h"

namespace vusim {

// Both give the same bits. `Fastest` uses AVX2 and F16C where the processor has them.
enum class Arithmetic : std::uint8_t { Fastest, Portable };

struct CoreMemory;

class Machine {
 public:
  // Notes `Trace::lane_choices` as it runs. The trace may still be growing, and must outlive it.
  explicit Machine(Trace& trace, Arithmetic arithmetic = Arithmetic::Fastest);
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // A ub buffer is loaded on every core. The tensor has the buffer's type and size.
  void load(const Buffer& buffer, const Tensor& data);
  [[nodiscard]] Tensor fetch(const Buffer& buffer, CoreIndex core = 0) const;

  // Executes what `Trace::order` has gained since the last call.
  void run();
  // For callers that watch each step: the operation that `run` would execute next, which they do.
  std::optional<OpRef> take_next();
  void execute(OpRef ref);

  GlobalMemory& gm() { return gm_; }
  void read(CoreIndex core, Space space, Bytes address, std::span<std::byte> into) const;
  void write(CoreIndex core, Space space, Bytes address, std::span<const std::byte> from);
  [[nodiscard]] Number scalar_register(CoreIndex core, int index) const;
  // The bits of an operation's SCALAR, once any register that supplies it has been written.
  [[nodiscard]] ElementBits scalar_bits(OpRef ref) const;
  // The bits that the core's last GetValue, or read of a latch, gave first.
  [[nodiscard]] ElementBits last_read(CoreIndex core) const;
  // Frees a finished core's Unified Buffer.
  void release(CoreIndex core);

  // What only values show: `overflow`, a Gather out of bounds, a Scalar that divides by zero.
  [[nodiscard]] const Diagnostics& diagnostics() const { return findings_.diagnostics(); }

 private:
  void run_kernel(OpRef ref, const Op& op);
  void run_scalar(OpRef ref, const Op& op);
  Number evaluate(OpRef ref, const ScalarExpression& expression);

  Trace& trace_;
  Arithmetic arithmetic_;
  GlobalMemory gm_;
  std::vector<CoreMemory> cores_;
  Findings findings_;
  std::size_t next_stretch_ = 0;
  std::uint32_t done_in_stretch_ = 0;
};

}  // namespace vusim
