#include "tools/grade/marking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cereal/types/variant.hpp>
#include <filesystem>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "isa/io/text.h"
#include "sim/process/limited_work.h"
#include "sim/report/text.h"
#include "sim/run/packet.h"

namespace vusim {

VUSIM_PACK_FIELDS(Param, name, given)

namespace grade {

VUSIM_PACK_FIELDS(Mark, file, cycles, fault, point)

namespace {

constexpr Bytes kMemoryOfASubmission{std::int64_t{8} << 30};

}  // namespace

void Submissions::add(const std::string& path) {
  namespace fs = std::filesystem;
  std::vector<std::string> found;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().string());
    std::error_code unreadable;
    // An archive from a Mac has a `._NAME` beside each file.
    if (name.ends_with(".vasm") && !name.starts_with("._")) {
      found.push_back(entry->path());
    } else if (entry->path().string().find("/.", path.size() - 1) == std::string::npos &&
               !entry->is_directory(unreadable)) {
      passed_over.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  std::ranges::sort(passed_over);
  if (found.empty()) found.push_back(path);
  files.insert(files.end(), found.begin(), found.end());
}

Diagnostics Submissions::warnings() const {
  Diagnostics found;
  if (!passed_over.empty()) {
    constexpr int kLongestList = 1000;
    found.push_back(
        diagnose(Code::Input, Place{},
                 fmt::format("{} {} not graded: {}", counted(std::ssize(passed_over), "file"),
                             passed_over.size() == 1 ? "was" : "were",
                             shorten(join(passed_over, ", "), kLongestList)),
                 "unpack archives, and end the name of each submission in .vasm"));
  }
  if (!std::ranges::all_of(files, is_utf8)) {
    found.push_back(
        diagnose(Code::Input, Place{},
                 "some files' names are not UTF-8 but perhaps GBK, and are given as bytes",
                 "unpack their archive with `unzip -O GBK`, or rename them with convmv"));
  }
  for (Diagnostic& warning : found) warning.severity = Severity::Warning;
  return found;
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
