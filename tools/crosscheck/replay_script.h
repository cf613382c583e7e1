// The simulator's side of a replay: the program run once more, and all that it left behind.
#pragma once

#include <vector>

#include "isa/machine/machine.h"
#include "sim/run/result.h"
#include "tools/crosscheck/connection.h"

namespace vusim::crosscheck {

struct ReplayStep {
  OpRef op;
  ElementBits scalar = 0;
  std::optional<std::uint64_t> read;  // what a scalar read gave, as the protocol packs it
};

struct WrittenRegion {
  CoreIndex core = 0;
  Space space = Space::Ub;
  Bytes address;
  std::vector<std::byte> bytes;  // at the end of the run
};

struct ReplayScript {
  std::vector<ReplayStep> steps;
  std::vector<WrittenRegion> regions;  // they cover every buffer's outputs and every write
};

ReplayScript record_script(Result& result);

// Executes one operation and gives what the replay must say of it, if it is a scalar read.
std::optional<std::uint64_t> execute_and_read(Machine& machine, OpRef ref, const Op& op);

// The inputs and the instructions; `fields` go in its first line.
Request replay_request(const Result& result, const ReplayScript& script, std::string_view fields);

}  // namespace vusim::crosscheck
