// Timings of whole programs, and the table that lists them. docs/calibration.md has its columns.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "isa/asm/program.h"
#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// `TaskDuration` is the total with the launch.
enum class Metric : std::uint8_t {
  Total,
  VectorBusy,
  Mte2Busy,
  Mte3Busy,
  ScalarBusy,
  TaskDuration
};
// A device; a device or the vendor's simulator; a point on a published regression line.
enum class Origin : std::uint8_t { Chip, Unstated, FitLine };
// Whether a parameter was set from the timing; if not, whether it was known to whoever wrote the
// model's rules.
enum class Use : std::uint8_t { Fitted, Seen, HeldOut, Unstated };
// `ByOrder` marks a timing whose size is not trusted, only its rank in its contest.
enum class Judge : std::uint8_t { ByCycles, ByOrder };

// As the table has them.
std::string_view name_of(Metric metric);
std::string_view name_of(Origin origin);
std::string_view name_of(Use use);
std::string_view name_of(Judge judge);

// The pipe whose busy time it is, if it is one.
std::optional<Pipe> pipe_of(Metric metric);

struct Measurement {
  std::string id;
  std::string program;  // a path, from the table's folder
  Params params;
  std::string group;
  std::string chip;  // a built-in chip or a profile's path; empty for the one that is being scored
  bool warm = false;
  double cycles = 0;  // of one pass; the Suite works it out if the table gives `us`
  double us = 0;      // 0 if the table gives cycles
  double passes = 1;
  Metric metric = Metric::Total;
  Origin origin = Origin::Chip;
  Use use = Use::Unstated;
  Judge judge = Judge::ByCycles;
  std::string contest;  // shared by programs that do the same job
  std::string note;
  std::string source;
  Place place;  // of its row
};

struct MeasurementTable {
  std::vector<Measurement> rows;
  std::vector<std::string> ignored_columns;
};

// `text` comes from `decode_text`; `name` is for diagnostics.
Expected<MeasurementTable> parse_measurements(const std::string& name, std::string_view text);

}  // namespace vusim
