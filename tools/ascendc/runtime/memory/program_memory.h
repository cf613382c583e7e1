// A program's buffers as device memory, which kernels reach through real pointers.
#pragma once

#include <future>
#include <map>
#include <string>
#include <vector>

#include "tools/ascendc/runtime/recording.h"

namespace vusim::abi {

class ProgramMemory {
 public:
  // Declares the job's buffers in the recording, and loads their data. Throws std::bad_alloc.
  ProgramMemory(const Job& job, Recording& recording);

  // For a value that names a buffer.
  Argument argument(const LaunchValue& value);
  Argument add_tiling(const std::string& name, const std::vector<std::byte>& bytes, SiteId site);
  // The shapes and the addresses of the buffers, laid out as a ListTensorDesc reads them.
  Argument add_list(const std::string& name, const std::vector<LaunchValue>& buffers, SiteId site);
  // A buffer's final values.
  Tensor take(const Buffer& buffer, BufferId id);

 private:
  struct Release {
    void operator()(Allocation* allocation) const {
      DeviceMemory::instance().release(allocation->data);
    }
  };

  const Allocation& allocate(Bytes size);
  // Lets the pages of a large input, or of the tensor that an output will be, serve as its memory.
  bool share(const Job& job, BufferId id, const Allocation& allocation);

  Recording& recording_;
  std::vector<std::unique_ptr<Allocation, Release>> allocations_;
  std::map<BufferId, std::byte*> starts_;
  std::map<BufferId, TensorBytes> shared_outputs_;
  std::vector<std::future<int>> prefaults_;  // last, so that they end before the memory goes
};

}  // namespace vusim::abi
