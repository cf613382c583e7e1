// A replay request, read and checked.
#pragma once

#include <optional>
#include <vector>

#include "tools/cuda/model/instruction.h"
#include "tools/cuda/serve/footprint.h"
#include "tools/cuda/serve/framing.h"

namespace vusim::reference {

enum class TraceMode { Off, Raw, Text };

struct Place {
  Space space;
  uint64_t address;
  std::optional<uint32_t> core;  // None: every core.
};

struct MemoryWrite {
  Place place;
  Bytes bytes;
};

struct MemoryRead {
  Place place;
  uint64_t bytes;
  std::optional<Type> type;  // None: raw bytes.
  bool as_bits;
};

struct ReplayRequest {
  uint32_t cores = 1;
  TraceMode trace = TraceMode::Off;
  uint32_t trace_from = 0;
  uint64_t trace_limit = 0;
  std::vector<MemoryWrite> writes;
  std::vector<Instruction> instructions;
  std::vector<AddressLists> lists;
  std::vector<MemoryRead> reads;
  Footprint footprint;
};

ReplayRequest read_replay_request(Statement& header, RequestReader& reader);

}  // namespace vusim::reference
