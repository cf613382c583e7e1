// Everything that one run found. Reports format it and compute nothing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <optional>
#include "isa/asm/program.h"
#include "isa/diagnostics/diagnostic.h"
#include "sim/check/auto_sync.h"
#include "sim/expect/reference.h"
#include "sim/timing/timing.h"

namespace vusim {

// One comparison of a buffer with an independent answer.
struct ValueCheck {
  enum class Against : std::uint8_t { Exact, CudaLibrary, CudaReplay };

  std::string buffer;
  Against against = Against::Exact;
  bool on_gpu = false;
  std::string device;       // the GPU's name
  std::string formula;      // as written
  std::string not_checked;  // why, if it could not be made; it has then not passed
  Agreement agreement;
};

struct BufferValues {
  BufferId buffer = BufferId::Raw;
  Tensor values;  // core 0's, at the end
};

// The memory that one operation touched, for reports that step through a run.
struct StepValues {
  struct Piece {
    Role role = Role::Dst;
    Bytes address;
    std::vector<std::byte> before;
    std::vector<std::byte> after;  // for the destination only
  };

  OpRef op;
  std::vector<Piece> pieces;  // one per operand, over its extent; cut short if that is long
};

// What an operator's own tiling function chose.
struct ChosenTiling {
  std::string kernel;  // with its template arguments
  std::uint64_t key = 0;
  CoreIndex blocks = 0;
  Bytes workspace;
  std::vector<std::uint8_t> data;
};

struct Result {
  // Its trace is the one that was timed: with auto-sync, it has the inserted operations.
  Program program;
  Chip chip = default_chip();
  bool ran = false;  // false if errors kept it from running; then only the diagnostics are set
  std::int64_t instructions = 0;
  Timing timing;
  InitialData inputs;
  std::vector<BufferValues> buffers;  // the outputs, the expected ones and those asked for
  std::vector<ValueCheck> checks;
  std::vector<Insertion> insertions;
  std::vector<StepValues> steps;
  Diagnostics diagnostics;        // without the waived ones
  std::vector<std::string> gaps;  // what validation could not establish exactly
  std::optional<ChosenTiling> tiling;
  std::vector<std::string> stand_ins;  // calls that ran as other instructions than the chip's
  std::vector<std::string> caveats;    // sentences on what else the cycles leave out
  std::string printed;                 // by a kernel's printf, or by its host program
  bool hung = false;                   // it was stopped after `SimOptions::max_idle`

  [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
  [[nodiscard]] double time_us() const {
    return static_cast<double>(timing.cycles.count()) / chip.clock_mhz();
  }
  // Null if the run did not keep it.
  [[nodiscard]] const Tensor* values_of(std::string_view buffer) const;
};

}  // namespace vusim
