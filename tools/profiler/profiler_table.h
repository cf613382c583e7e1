// One CSV file of the vendor's profiler. Releases change the set and the order of the columns, so
// they are found by name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/table/op.h"

namespace vusim {

// What is absent, or is a 0 that the profiler writes for "not collected", is empty.
struct ProfilerRow {
  std::string name;    // the operator's
  std::string shapes;  // of its inputs
  std::optional<double> task_us;
  std::optional<double> blocks;  // on vector cores
  std::optional<double> clock_mhz;
  std::optional<double> cycles;                        // summed over its blocks
  std::optional<double> time_us;                       // of the mean core
  std::array<std::optional<double>, kPipeCount> busy;  // as a part of `cycles`
  std::optional<double> read_bytes;
  std::optional<double> written_bytes;
};

struct ProfilerTable {
  enum class Kind : std::uint8_t {
    Other,     // it says nothing about vector cores, and its rows are not read
    Launches,  // op_summary_*.csv or OpBasicInfo.csv: a row is a launch
    Cores,     // PipeUtilization.csv or Memory.csv: a row is a block of one launch
  };

  std::string path;
  Kind kind = Kind::Other;
  std::vector<ProfilerRow> rows;
};

// `text` comes from `decode_text`.
Expected<ProfilerTable> parse_profiler_table(const std::string& path, std::string_view text);

}  // namespace vusim
