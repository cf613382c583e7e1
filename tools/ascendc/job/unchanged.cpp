#include "tools/ascendc/job/unchanged.h"

#include <cstring>

namespace vusim::abi {
namespace {

const Tensor* input_of(const Job& job, BufferId buffer) {
  const auto index = static_cast<std::size_t>(buffer);
  return index < job.inputs.size() ? job.inputs[index].get() : nullptr;
}

}  // namespace

bool same_bytes(const Tensor& one, const Tensor& other) {
  return one.bytes.size() == other.bytes.size() &&
         (one.bytes.empty() ||
          std::memcmp(one.bytes.data(), other.bytes.data(), one.bytes.size()) == 0);
}

void drop_unchanged(Recorded& recorded, const Job& job) {
  for (BufferValues& kept : recorded.buffers) {
    const Tensor* input = input_of(job, kept.buffer);
    if (input != nullptr && same_bytes(kept.values, *input)) {
      kept.values.bytes = std::vector<std::byte>();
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
