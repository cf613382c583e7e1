// What the vendor's profiler measured of the launches that one program stands for.
#pragma once

#include <string>
#include <vector>

#include "tools/profiler/profiler_table.h"

namespace vusim {

// One kernel. Each figure is the median over its launches.
struct ProfiledKernel {
  ProfilerRow median;
  std::int64_t launches = 0;
};

struct DeviceProfile {
  std::string path;                     // as it was given
  std::vector<std::string> files;       // those that the figures come from
  std::vector<ProfiledKernel> kernels;  // they run one after another

  // The median launch followed others of its kind, and so found its data in the L2 cache.
  [[nodiscard]] bool is_repeated() const { return kernels.front().launches > 2; }
};

// `path` is a CSV file or a folder above some. `PATH:NAME+NAME` chooses among its operators; there
// is no need to if only one used the vector cores.
Expected<DeviceProfile> read_device_profile(const std::string& path);

// The launches together, for the mean core.
struct DeviceTimes {
  std::int64_t cores = 0;   // of the widest launch
  bool cores_known = true;  // else they are the program's
  std::optional<double> clock_mhz;
  std::optional<double> task_us;  // with the launch
  std::optional<double> cycles;
  std::array<std::optional<double>, kPipeCount> busy_cycles;
  std::optional<double> read_bytes;  // of all cores
  std::optional<double> written_bytes;
};

// What stands in for the figures that some files lack.
struct ProfileDefaults {
  std::int64_t program_cores = 1;
  std::int64_t chip_cores = 1;
  double clock_mhz = 0;
};

DeviceTimes device_times(const DeviceProfile& profile, const ProfileDefaults& defaults);

}  // namespace vusim
