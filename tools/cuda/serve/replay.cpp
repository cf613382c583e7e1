#include "tools/cuda/serve/replay.h"

#include <algorithm>
#include <tuple>

namespace vusim::reference {
namespace {

// Every core's UB, the staging area and the packed gm, in one allocation.
class ReplayMemory {
 public:
  ReplayMemory(Backend& backend, uint32_t cores, Footprint& footprint)
      : cores_(cores),
        extents_(footprint.pack()),
        device_extents_(backend, extents_),
        bytes_(backend, gm_start() + footprint.packed_bytes()) {}

  void write(const MemoryWrite& write) {
    if (write.bytes.empty()) return;
    const uint32_t end = write.place.core ? *write.place.core + 1 : cores_;
    for (uint32_t core = write.place.core.value_or(0); core < end; ++core) {
      bytes_.write(offset(write.place, core), write.bytes);
    }
  }

  Bytes read(const MemoryRead& read) const {
    return read.bytes == 0 ? Bytes()
                           : bytes_.read(offset(read.place, *read.place.core), read.bytes);
  }

  void attach(ReplayJob& job) const {
    job.ub = bytes_.data();
    job.staging = bytes_.data() + cores_ * kUbBytes;
    job.gm = bytes_.data() + gm_start();
    job.extents = device_extents_.data();
    job.extent_count = extents_.size();
  }

 private:
  uint64_t gm_start() const { return (cores_ + 1) * kUbBytes; }

  uint64_t offset(const Place& place, uint32_t core) const {
    if (place.space == Space::Ub) return core * kUbBytes + place.address;
    return gm_start() + packed_offset(extents_.data(), extents_.size(), place.address);
  }

  uint32_t cores_;
  std::vector<Extent> extents_;
  DeviceArray<Extent> device_extents_;
  DeviceArray<uint8_t> bytes_;
};

void report_values(const ReplayRequest& request, const std::vector<Bits>& values,
                   Results& results) {
  for (size_t index = 0; index < values.size(); ++index) {
    const Family family = request.instructions[index].family;
    if (family == Family::GetValue || family == Family::GetAccVal || family == Family::GetMaxMin ||
        family == Family::GetRsvdCnt || family == Family::GetMrgSortResult) {
      results.add("value instruction=" + std::to_string(index) +
                  " bits=" + hex_text(values[index]));
    }
  }
}

void report_reads(const ReplayRequest& request, const ReplayMemory& memory, Results& results) {
  for (const MemoryRead& read : request.reads) {
    if (read.type) {
      results.add("data values=" + values_text(memory.read(read), *read.type, read.as_bits));
    } else {
      results.add_raw("data", memory.read(read));
    }
  }
}

// `records` holds up to one more than the limit; that one names the instruction that did not fit.
void report_trace(const ReplayRequest& request, std::vector<TraceRecord> records,
                  Results& results) {
  static_assert(sizeof(TraceRecord) == 32);
  size_t next = request.instructions.size();
  if (records.size() > request.trace_limit) next = records.back().instruction;
  while (!records.empty() && records.back().instruction == next) records.pop_back();
  std::sort(records.begin(), records.end(), [](const TraceRecord& a, const TraceRecord& b) {
    return std::tie(a.instruction, a.lane, a.address) < std::tie(b.instruction, b.lane, b.address);
  });
  const std::string line =
      "trace records=" + std::to_string(records.size()) + " next=" + std::to_string(next);
  if (request.trace == TraceMode::Raw) {
    results.add_raw(line, records);
    return;
  }
  results.add(line);
  for (const TraceRecord& record : records) {
    results.add("wrote instruction=" + std::to_string(record.instruction) +
                " lane=" + std::to_string(record.lane) + " at=" + hex_text(record.address) +
                " bytes=" + std::to_string(record.bytes) + " bits=" + hex_text(record.bits));
  }
}

}  // namespace

Results answer_replay(Backend& backend, ReplayRequest request) {
  ReplayMemory memory(backend, request.cores, request.footprint);
  for (const MemoryWrite& write : request.writes) memory.write(write);
  request.writes.clear();

  ReplayJob job = {};
  job.instruction_count = static_cast<uint32_t>(request.instructions.size());
  job.trace_capacity = request.trace == TraceMode::Off ? 0 : request.trace_limit + 1;
  job.trace_from = request.trace_from;
  const DeviceArray<Instruction> instructions(backend, request.instructions);
  const DeviceArray<AddressLists> lists(backend, request.lists);
  const DeviceArray<CoreRegisters> registers(backend, request.cores);
  const DeviceArray<Bits> values(backend, job.instruction_count);
  const DeviceArray<ReplayStatus> status(backend, std::vector<ReplayStatus>(1));
  const DeviceArray<TraceRecord> trace(backend, job.trace_capacity);
  job.instructions = instructions.data();
  job.lists = lists.data();
  job.registers = registers.data();
  job.values = values.data();
  job.status = status.data();
  job.trace = trace.data();
  memory.attach(job);
  backend.replay(job);

  const ReplayStatus outcome = status.read(0, 1).front();
  if (outcome.first_fault != kNoFault) {
    throw Refusal{Refusal::Kind::Error, "an active lane reaches outside ub", outcome.first_fault};
  }
  Results results;
  report_values(request, values.read(0, job.instruction_count), results);
  report_reads(request, memory, results);
  if (request.trace != TraceMode::Off) {
    report_trace(request, trace.read(0, std::min<uint64_t>(outcome.traced, job.trace_capacity)),
                 results);
  }
  return results;
}

}  // namespace vusim::reference
