#include "tools/ascendc/job/unchanged.h"

namespace vusim::abi {
namespace {

const Tensor* input_of(const Job& job, BufferId buffer) {
  const auto index = static_cast<std::size_t>(buffer);
  return index < job.inputs.size() ? job.inputs[index].get() : nullptr;
}

}  // namespace

void drop_unchanged(Recorded& recorded, const Job& job) {
  for (BufferValues& kept : recorded.buffers) {
    const Tensor* input = input_of(job, kept.buffer);
    if (input != nullptr && kept.values.bytes == input->bytes) {
      kept.values.bytes = TensorBytes();
    }
  }
}

void restore_unchanged(Recorded& recorded, const Job& job) {
  for (BufferValues& kept : recorded.buffers) {
    const Tensor* input = input_of(job, kept.buffer);
    if (input != nullptr && kept.values.bytes.empty()) kept.values.bytes = input->bytes;
  }
}

}  // namespace vusim::abi
