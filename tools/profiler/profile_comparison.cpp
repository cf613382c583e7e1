#include "tools/profiler/profile_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/analysis/traffic.h"

namespace vusim {
namespace {

// A clock that is worked out from a rounded time is no more exact.
constexpr double kClockTolerance = 0.01;
// Above 1, since the device's clock may be faster than the chip's.
constexpr double kLongestPartOfTask = 1.25;
// The profiler counts whole requests, and the kernel's arguments.
constexpr double kTrafficTolerance = 0.25;
constexpr double kTrafficSlackPerCore = 1024;

ComparedTime compare_time(Cycles modelled, std::optional<double> measured, double model_mhz,
                          double device_mhz) {
  const auto cycles = static_cast<double>(modelled.count());
  ComparedTime time{cycles, cycles / model_mhz, measured};
  if (!measured) return time;
  time.measured_us = *measured / device_mhz;
  if (*measured > 0) time.error_percent = 100 * (cycles - *measured) / *measured;
  return time;
}

std::vector<std::string> doubts_about(const Result& result, const DeviceProfile& profile,
                                      const DeviceTimes& device) {
  std::vector<std::string> notes;
  const std::int64_t cores = std::ssize(result.program.trace.cores);
  if (!device.cores_known) {
    notes.push_back(
        fmt::format("The files do not say how many cores ran, so their cycles were "
                    "shared among the program's {}.",
                    cores));
  }
  for (const Difference& difference : differences_from(device, cores, result.chip)) {
    notes.push_back(fmt::format("Note that {}: {}.", difference.message, difference.fix));
  }
  if (!result.timing.warm && profile.is_repeated()) {
    notes.emplace_back(
        "Repeated launches find their data in the L2 cache, and this run was cold: "
        "add --warm, unless the benchmark clears the cache.");
  }
  const auto check_traffic = [&](std::string_view verb, std::optional<double> bytes, Bytes own) {
    const auto modelled = static_cast<double>(own.count());
    const double slack = kTrafficSlackPerCore * static_cast<double>(cores);
    if (!bytes || std::abs(*bytes - modelled) <= kTrafficTolerance * modelled + slack) return;
    notes.push_back(fmt::format("The device {} {} bytes and the program {}: is it the same shape?",
                                verb, grouped(std::llround(*bytes)), grouped(own.count())));
  };
  if (device.read_bytes || device.written_bytes) {
    const Traffic traffic = traffic_of(result);
    check_traffic("read", device.read_bytes, traffic.read);
    check_traffic("wrote", device.written_bytes, traffic.written);
  }
  return notes;
}

}  // namespace

std::vector<Difference> differences_from(const DeviceTimes& device, std::int64_t program_cores,
                                         const Chip& chip) {
  std::vector<Difference> differences;
  if (device.cores != program_cores) {
    differences.push_back({fmt::format("the device ran {} and the program {}",
                                       counted(device.cores, "block"), program_cores),
                           "give the program the same shape and cores"});
  }
  // Where the files lack the blocks, the task's duration still bounds them from below.
  if (!device.cores_known && device.cycles && device.task_us &&
      *device.cycles > kLongestPartOfTask * *device.task_us * chip.clock_mhz()) {
    differences.push_back(
        {fmt::format("the device's cycles cannot have been spent on {} in its {:.3f} us",
                     counted(program_cores, "core"), *device.task_us),
         "give the program as many cores as the launch had"});
  }
  if (device.clock_mhz && std::abs(*device.clock_mhz / chip.clock_mhz() - 1) > kClockTolerance) {
    differences.push_back(
        {fmt::format("the device ran at {:.0f} MHz and chip {} at {:.0f}", *device.clock_mhz,
                     chip.name(), chip.clock_mhz()),
         fmt::format("choose another --chip, or --set clock_mhz={:.0f}", *device.clock_mhz)});
  }
  return differences;
}

ProfileComparison compare_with_profile(const Result& result, DeviceProfile profile) {
  const Chip& chip = result.chip;
  const DeviceTimes device = device_times(
      profile, {std::ssize(result.program.trace.cores), chip.cores(), chip.clock_mhz()});
  const auto compare = [&](Cycles modelled, std::optional<double> measured) {
    return compare_time(modelled, measured, chip.clock_mhz(),
                        device.clock_mhz.value_or(chip.clock_mhz()));
  };
  ProfileComparison comparison{std::move(profile), device,
                               compare(result.timing.cycles, device.cycles)};
  for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    comparison.pipes[pipe] = compare(result.timing.pipes[pipe].busy, device.busy_cycles[pipe]);
  }
  comparison.notes = doubts_about(result, comparison.profile, device);
  return comparison;
}

}  // namespace vusim
