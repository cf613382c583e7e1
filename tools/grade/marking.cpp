#include "tools/grade/marking.h"

#include <algorithm>
#include <cereal/types/variant.hpp>
#include <filesystem>

#include "isa/diagnostics/spelling.h"
#include "sim/process/limited_work.h"
#include "sim/run/packet.h"

namespace vusim {

VUSIM_PACK_FIELDS(Param, name, given)

namespace grade {

VUSIM_PACK_FIELDS(Mark, file, cycles, fault, point)

namespace {

constexpr Bytes kMemoryOfASubmission{std::int64_t{8} << 30};

}  // namespace

std::vector<std::string> submissions_in(const std::string& path) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().string());
    // An archive from a Mac has a `._NAME` beside each file.
    if (name.ends_with(".vasm") && !name.starts_with("._")) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files.empty() ? std::vector{path} : files;
}

Expected<std::vector<Mark>> mark_all(const Assignment& assignment,
                                     const std::vector<std::string>& files,
                                     std::chrono::seconds time_limit, int jobs, Progress progress) {
  std::vector<Mark> marks;
  PoolTasks tasks{.count = files.size(), .progress = std::move(progress)};
  tasks.work = [&](std::size_t index) {
    const Expected<std::string> packed = run_within(
        {time_limit, kMemoryOfASubmission}, [&] { return pack(assignment.mark(files[index])); });
    return packed ? *packed : pack(Mark{.file = files[index], .fault = packed.errors().front()});
  };
  tasks.collect = [&](std::size_t /*index*/, std::string_view bytes) {
    marks.push_back(unpack<Mark>(bytes));
    return true;
  };
  tasks.describe = [&](std::size_t index) { return files[index]; };
  if (std::optional<Diagnostic> error = run_in_pool(tasks, jobs)) return *error;
  return marks;
}

}  // namespace grade
}  // namespace vusim
