#include "tools/profiler/device_profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "isa/io/data_file.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

namespace fs = std::filesystem;

using Figure = std::optional<double>;
using TableKind = ProfilerTable::Kind;

// From a folder of runs down to PROF_*/mindstudio_profiler_output, with a level to spare.
constexpr int kDeepestProfileFolder = 4;
constexpr std::size_t kMostChoicesListed = 8;

Diagnostic profile_error(const std::string& path, std::string message, std::string fix) {
  return diagnose(Code::Input, Place{.file = path}, std::move(message), std::move(fix));
}

std::string list_choices(std::vector<std::string> names) {
  if (names.size() > kMostChoicesListed) {
    const std::size_t more = names.size() - kMostChoicesListed;
    names.resize(kMostChoicesListed);
    names.push_back(fmt::format("and {} more", more));
  }
  return join(names, ", ");
}

Expected<std::vector<std::string>> csv_files_at(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry.depth() >= kDeepestProfileFolder) entry.disable_recursion_pending();
    const std::string name = lower_case(entry->path().filename().string());
    std::error_code dangling;
    if (name.ends_with(".csv") && !name.starts_with('.') && entry->is_regular_file(dangling)) {
      files.push_back(entry->path().string());
    }
  }
  if (error) {
    return profile_error(path, "cannot read this folder: " + error.message(),
                         "check its permissions, or name one file");
  }
  std::ranges::sort(files);
  return files;
}

Expected<std::vector<ProfilerTable>> read_profiler_tables(const std::string& path) {
  const Expected<std::vector<std::string>> files = csv_files_at(path);
  if (!files) return files.errors();
  std::vector<ProfilerTable> tables;
  std::set<std::string> folders;
  for (const std::string& file : *files) {
    const Expected<std::string> text = read_text_file(file, kMaxDataFileBytes);
    if (!text) return text.errors();
    Expected<ProfilerTable> table = parse_profiler_table(file, *text);
    if (!table) return table.errors();
    if (table->kind == TableKind::Other) continue;
    folders.insert(fs::path(file).parent_path().lexically_relative(path).string());
    tables.push_back(std::move(*table));
  }
  if (tables.empty()) {
    return profile_error(path,
                         "no table here has the profiler's columns, such as `Op Name` or "
                         "`block_id` with `aiv_total_cycles`",
                         "give op_summary_*.csv of `msprof`, PipeUtilization.csv of `msprof op`, "
                         "or their folder");
  }
  if (folders.size() == 1) return tables;
  return profile_error(path,
                       fmt::format("it holds {} profiles: {}", folders.size(),
                                   list_choices({folders.begin(), folders.end()})),
                       "name one of these folders in it");
}

// Adds to a sum that is known only if all its terms are.
void add_known(Figure& sum, Figure term, double factor = 1) {
  sum = sum && term ? Figure(*sum + *term * factor) : std::nullopt;
}

// A row for each block becomes one for the launch. Cube cores have rows too, without figures.
ProfilerRow merge_cores(const ProfilerTable& table) {
  ProfilerRow launch{.cycles = 0, .time_us = 0, .read_bytes = 0, .written_bytes = 0};
  launch.busy.fill(0);
  double blocks = 0;
  double weights = 0;
  for (const ProfilerRow& core : table.rows) {
    const double weight = core.cycles.value_or(core.time_us.value_or(0));
    if (weight == 0) continue;
    blocks += 1;
    weights += weight;
    add_known(launch.cycles, core.cycles);
    add_known(launch.time_us, core.time_us);
    add_known(launch.read_bytes, core.read_bytes);
    add_known(launch.written_bytes, core.written_bytes);
    for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      add_known(launch.busy[pipe], core.busy[pipe], weight);
    }
  }
  if (blocks == 0) return {};
  launch.blocks = blocks;
  if (launch.cycles && launch.time_us) launch.clock_mhz = *launch.cycles / *launch.time_us;
  if (launch.time_us) *launch.time_us /= blocks;
  for (Figure& busy : launch.busy) {
    if (busy) *busy /= weights;
  }
  return launch;
}

std::vector<Figure*> figures_in(ProfilerRow& row) {
  std::vector<Figure*> figures{&row.task_us, &row.blocks,     &row.clock_mhz,    &row.cycles,
                               &row.time_us, &row.read_bytes, &row.written_bytes};
  for (Figure& busy : row.busy) figures.push_back(&busy);
  return figures;
}

// `msprof op` replays one launch for each of its files. The one with most pipes speaks first.
ProfilerRow merge_replays(const std::vector<ProfilerTable>& tables) {
  std::vector<ProfilerRow> replays;
  for (const ProfilerTable& table : tables) {
    if (table.kind == TableKind::Cores) {
      replays.push_back(merge_cores(table));
    } else if (table.rows.size() == 1) {
      replays.push_back(table.rows.front());
    }
  }
  std::ranges::stable_sort(replays, {}, [](const ProfilerRow& row) {
    return std::ranges::count_if(row.busy, [](Figure busy) { return !busy; });
  });
  ProfilerRow launch;
  const std::vector<Figure*> wanted = figures_in(launch);
  for (ProfilerRow& replay : replays) {
    if (launch.name.empty()) launch.name = replay.name;
    const std::vector<Figure*> given = figures_in(replay);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (!*wanted[i]) *wanted[i] = *given[i];
    }
  }
  return launch;
}

ProfiledKernel median_of(std::vector<ProfilerRow>& launches) {
  ProfiledKernel kernel{launches.front(), std::ssize(launches)};
  const std::vector<Figure*> medians = figures_in(kernel.median);
  std::vector<std::vector<double>> columns(medians.size());
  for (ProfilerRow& launch : launches) {
    const std::vector<Figure*> figures = figures_in(launch);
    for (std::size_t i = 0; i < figures.size(); ++i) {
      if (const Figure figure = *figures[i]) columns[i].push_back(*figure);
    }
  }
  for (std::size_t i = 0; i < medians.size(); ++i) {
    std::vector<double>& values = columns[i];
    std::ranges::sort(values);
    // Of two, the lower: a first launch is slow.
    if (!values.empty()) *medians[i] = values[(values.size() - 1) / 2];
  }
  return kernel;
}

// An operator that ran on several shapes is NAME#1, NAME#2 and so on, in order of appearance.
std::vector<ProfiledKernel> kernels_in(const std::vector<ProfilerTable>& tables) {
  std::vector<ProfilerRow> launches;
  if (std::ranges::count(tables, TableKind::Cores, &ProfilerTable::kind) > 0) {
    launches.push_back(merge_replays(tables));
  } else {
    for (const ProfilerTable& table : tables) {
      launches.insert(launches.end(), table.rows.begin(), table.rows.end());
    }
  }
  // OpBasicInfo.csv alone has nothing but a duration.
  const bool only_durations = launches.size() == 1 && launches[0].clock_mhz && launches[0].task_us;
  std::map<std::tuple<std::string, std::string, Figure>, std::size_t> places;
  std::vector<std::vector<ProfilerRow>> groups;
  std::map<std::string, int> variants;
  for (ProfilerRow& launch : launches) {
    if (!launch.cycles && !launch.time_us && !only_durations) continue;
    const auto place =
        places.try_emplace({launch.name, launch.shapes, launch.blocks}, groups.size());
    if (place.second) {
      groups.emplace_back();
      ++variants[launch.name];
    }
    groups[place.first->second].push_back(std::move(launch));
  }
  std::vector<ProfiledKernel> kernels;
  std::map<std::string, int> numbered;
  for (std::vector<ProfilerRow>& group : groups) {
    std::string& name = kernels.emplace_back(median_of(group)).median.name;
    if (variants[name] > 1) name += fmt::format("#{}", ++numbered[name]);
  }
  return kernels;
}

// The kernel of that name, or the only one whose name contains it.
Expected<ProfiledKernel> choose_kernel(const std::vector<ProfiledKernel>& kernels,
                                       const std::string& path, const std::string& name) {
  std::vector<const ProfiledKernel*> matches;
  for (const ProfiledKernel& kernel : kernels) {
    if (!name.empty() && kernel.median.name == name) return kernel;
    if (kernel.median.name.find(name) != std::string::npos) matches.push_back(&kernel);
  }
  if (matches.size() == 1) return *matches.front();
  const std::string problem = matches.empty()
                                  ? fmt::format("no operator is named '{}'; it has", name)
                                  : "several operators could be meant:";
  if (matches.empty()) {
    for (const ProfiledKernel& kernel : kernels) matches.push_back(&kernel);
  }
  std::vector<std::string> choices;
  for (const ProfiledKernel* kernel : matches) {
    const ProfilerRow& row = kernel->median;
    choices.push_back(row.shapes.empty() ? row.name : fmt::format("{} ({})", row.name, row.shapes));
  }
  return profile_error(path, fmt::format("{} {}", problem, list_choices(choices)),
                       fmt::format("name one, as in {}:{}; join a program's launches with +", path,
                                   matches.front()->median.name));
}

}  // namespace

Expected<DeviceProfile> read_device_profile(const std::string& path) {
  // An operator's name may have colons too, so the path is the longest part that exists.
  std::size_t end = path.size();
  for (std::error_code ignored; end > 0 && !fs::exists(path.substr(0, end), ignored);) {
    end = path.rfind(':', end - 1);
    if (end == std::string::npos) end = 0;
  }
  if (end == 0) end = path.size();
  const std::string place = path.substr(0, end);
  const Expected<std::vector<ProfilerTable>> tables = read_profiler_tables(place);
  if (!tables) return tables.errors();
  const std::vector<ProfiledKernel> kernels = kernels_in(*tables);
  if (kernels.empty()) {
    return profile_error(place, "no launch in it has cycles on a vector core",
                         "profile a vector kernel, with --aic-metrics=PipeUtilization");
  }

  DeviceProfile profile{path};
  for (const ProfilerTable& table : *tables) profile.files.push_back(table.path);
  std::size_t begin = std::min(end + 1, path.size());
  for (; begin <= path.size(); begin = end + 1) {
    end = std::min(path.find('+', begin), path.size());
    Expected<ProfiledKernel> kernel =
        choose_kernel(kernels, place, path.substr(begin, end - begin));
    if (!kernel) return kernel.errors();
    profile.kernels.push_back(std::move(*kernel));
  }
  return profile;
}

DeviceTimes device_times(const DeviceProfile& profile, const ProfileDefaults& defaults) {
  DeviceTimes times{.task_us = 0, .cycles = 0, .read_bytes = 0, .written_bytes = 0};
  times.busy_cycles.fill(0);
  for (const ProfiledKernel& kernel : profile.kernels) {
    const ProfilerRow& row = kernel.median;
    const double blocks = row.blocks.value_or(static_cast<double>(defaults.program_cores));
    // More blocks than cores take turns on them.
    const double cores = std::clamp(blocks, 1.0, static_cast<double>(defaults.chip_cores));
    times.cores = std::max<std::int64_t>(times.cores, std::llround(blocks));
    times.cores_known = times.cores_known && row.blocks;
    if (row.clock_mhz) {
      times.clock_mhz = row.clock_mhz;
    } else if (row.cycles && row.time_us && row.blocks == cores) {
      times.clock_mhz = *row.cycles / cores / *row.time_us;
    }
    Figure cycles;
    if (row.time_us) cycles = *row.time_us * times.clock_mhz.value_or(defaults.clock_mhz);
    if (row.cycles) cycles = *row.cycles / cores;
    add_known(times.task_us, row.task_us);
    add_known(times.cycles, cycles);
    add_known(times.read_bytes, row.read_bytes);
    add_known(times.written_bytes, row.written_bytes);
    for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe) {
      add_known(times.busy_cycles[pipe], cycles ? row.busy[pipe] : std::nullopt,
                cycles.value_or(0));
    }
  }
  return times;
}

}  // namespace vusim
