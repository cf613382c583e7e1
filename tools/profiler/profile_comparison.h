// A run beside the profiler's figures. Reports format it and compute nothing.
#pragma once

#include "sim/report/json.h"
#include "sim/report/text.h"
#include "sim/run/result.h"
#include "tools/profiler/device_profile.h"

namespace vusim {

struct ComparedTime {
  double modelled_cycles = 0;
  double modelled_us = 0;
  // Empty if the files lack it.
  std::optional<double> measured_cycles;
  std::optional<double> measured_us;
  std::optional<double> error_percent;  // of the measured cycles; positive if the model is slower
};

struct ProfileComparison {
  DeviceProfile profile;
  DeviceTimes device;
  ComparedTime total;
  std::array<ComparedTime, kPipeCount> pipes;  // busy times
  std::vector<std::string> notes;              // why the two may not be the same work
};

// How the device's launch was unlike a program's on a chip.
struct Difference {
  std::string message;
  std::string fix;
};

std::vector<Difference> differences_from(const DeviceTimes& device, std::int64_t program_cores,
                                         const Chip& chip);

// The program must have run.
ProfileComparison compare_with_profile(const Result& result, DeviceProfile profile);

std::string profile_text(const ProfileComparison& comparison, const Style& style);
Json profile_json(const ProfileComparison& comparison);

}  // namespace vusim
