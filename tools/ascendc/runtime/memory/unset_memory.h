// Outputs that the kernels leave unwritten, and results that depend on global memory which nothing
// wrote. An access through a plain pointer is in no trace, so the trace only raises the suspicion.
// A second run, with other bytes in that memory, settles it.
#pragma once

#include <optional>
#include <vector>

#include "tools/ascendc/job/job.h"
#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

class UnsetMemory {
 public:
  // Both must outlive it.
  UnsetMemory(const Job& job, const Trace& trace);

  [[nodiscard]] bool is_suspect() const { return first_read_ || !left_out_.empty(); }
  // Before the second run.
  void poison(GlobalMemory& memory) const;
  // After it. `poisoned` is null if that run did not get to its end.
  [[nodiscard]] Diagnostics judge(const GlobalMemory& plain, const GlobalMemory* poisoned) const;

 private:
  struct Read {
    OpRef op;
    const Buffer* buffer = nullptr;
    Bytes address;
  };
  struct Gap {
    const Buffer* output = nullptr;
    ByteRange bytes;
  };

  [[nodiscard]] bool is_unset(const Buffer& buffer) const;
  [[nodiscard]] Diagnostics unwritten(const GlobalMemory& plain,
                                      const GlobalMemory& poisoned) const;
  [[nodiscard]] const Buffer* changed_result(const GlobalMemory& plain,
                                             const GlobalMemory& poisoned) const;

  const Job& job_;
  const Trace& trace_;
  std::optional<Read> first_read_;  // of bytes that no operation had written
  std::vector<Gap> left_out_;       // what no operation writes of the outputs, in their order
};

}  // namespace vusim::abi
