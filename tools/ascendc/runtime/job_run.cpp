#include "tools/ascendc/runtime/job_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <deque>

#include "isa/diagnostics/spelling.h"
#include "isa/table/footprint.h"
#include "sim/check/checker.h"
#include "tools/ascendc/runtime/launch.h"
#include "tools/ascendc/runtime/launch_arguments.h"

namespace vusim::abi {
namespace {

using Ranges = std::vector<ByteRange>;

constexpr std::byte kPoison{0xA5};

class JobRun {
 public:
  JobRun(const Job& job, std::span<const Library> libraries)
      : job_(job),
        libraries_(libraries),
        recording_(job.options, *job.launches.sites),
        memory_(job, recording_) {}

  Recording& recording() { return recording_; }

  Recorded run() {
    // A wrong argument of the last launch is told before the first has run.
    std::deque<LaunchArguments> launches;
    for (const KernelLaunch& launch : job_.launches.calls) {
      if (!recording_.is_cut_short()) bind(launch, launches);
    }
    for (LaunchArguments& launch : launches) {
      if (!recording_.is_cut_short()) launch.run();
    }
    Recorded recorded = recording_.finish(job_.wanted);
    recorded.tiling_data = memory_.take_tiling_data();
    return recorded;
  }

 private:
  void bind(const KernelLaunch& launch, std::deque<LaunchArguments>& launches) {
    for (std::size_t source = launch.sources_above; source-- > 0;) {
      for (const Kernel& kernel : libraries_[source].kernels) {
        if (kernel.signature.name != launch.function) continue;
        launches.emplace_back(job_, launch, libraries_[source], kernel, memory_, recording_);
        return;
      }
    }
  }

  const Job& job_;
  std::span<const Library> libraries_;
  Recording recording_;
  ProgramMemory memory_;
};

// The global memory that the trace's operations touch in this role, in order of address.
Ranges touched_in_gm(const Trace& trace, Role role) {
  Ranges runs;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      if (op[role].space != Space::Gm || !touches_memory(op.opcode)) continue;
      footprint_of(op, role).for_each_run([&](ByteRange run) { runs.push_back(run); });
    }
  }
  std::ranges::sort(runs, {}, &ByteRange::begin);
  return runs;
}

// The elements of the buffer that lie outside `written`.
Ranges left_out(const Buffer& buffer, const Ranges& written) {
  Ranges gaps;
  auto next = written.begin();
  Bytes covered;
  buffer.for_each_run([&](ByteRange run) {
    for (; next != written.end() && next->begin < run.end; ++next) {
      const Bytes begin = std::max(covered, run.begin);
      if (begin < next->begin) gaps.push_back({begin, next->begin});
      covered = std::max(covered, next->end);
    }
    if (covered < run.end) gaps.push_back({std::max(covered, run.begin), run.end});
  });
  return gaps;
}

bool must_be_written(const Trace& trace, const Buffer& buffer) {
  if (buffer.kind != BufferKind::Output || buffer.space != Space::Gm) return false;
  const auto holds_data = [&](const Buffer& other) {
    return other.initialised && other.space == Space::Gm && other.bytes.overlaps(buffer.bytes);
  };
  if (std::ranges::any_of(trace.buffers, holds_data)) return false;
  if (!buffer.optional) return true;
  const auto is_read_back = [&](ByteRange run) { return run.overlaps(buffer.bytes); };
  return lower_case(buffer.name).find("workspace") == std::string::npos &&
         std::ranges::none_of(touched_in_gm(trace, Role::Src0), is_read_back);
}

// A second run must not print everything again.
class Silence {
 public:
  Silence() : saved_(dup(STDOUT_FILENO)) {
    std::fflush(stdout);
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null, STDOUT_FILENO);
    close(null);
  }
  ~Silence() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  int saved_;
};

// A write through a plain pointer is in no trace. So the bytes that the trace leaves out are
// poisoned, the job is done again, and those that it changed neither time are the unwritten ones.
Diagnostics find_unwritten_outputs(const Job& job, std::span<const Library> libraries,
                                   const Trace& trace, GlobalMemory& first) {
  const Ranges written = touched_in_gm(trace, Role::Dst);
  std::vector<std::pair<const Buffer*, Ranges>> suspects;
  for (const Buffer& buffer : job.launches.buffers) {
    Ranges gaps = must_be_written(trace, buffer) ? left_out(buffer, written) : Ranges{};
    if (!gaps.empty()) suspects.emplace_back(&buffer, std::move(gaps));
  }
  if (suspects.empty()) return {};

  const Silence silence;
  JobRun again(job, libraries);
  GlobalMemory& second = again.recording().machine().gm();
  for (const auto& [buffer, gaps] : suspects) {
    for (const ByteRange gap : gaps)
      second.write(gap.begin, std::vector(gap.size().count(), kPoison));
  }
  again.run();
  Diagnostics found;
  for (const auto& [buffer, gaps] : suspects) {
    Bytes unwritten;
    Bytes start;
    for (const ByteRange gap : gaps) {
      std::vector<std::byte> plain(gap.size().count());
      std::vector<std::byte> poisoned(plain.size());
      first.read(gap.begin, plain);
      second.read(gap.begin, poisoned);
      for (std::int64_t at = 0; at < std::ssize(plain); ++at) {
        if (plain[at] != std::byte{0} || poisoned[at] != kPoison) continue;
        if (unwritten == Bytes{0}) start = gap.begin + Bytes{at};
        unwritten += Bytes{1};
      }
    }
    if (unwritten > Bytes{0}) found.push_back(describe_unwritten(trace, *buffer, unwritten, start));
  }
  return found;
}

}  // namespace

Recorded run_job(const Job& job, std::span<const Library> libraries) {
  try {
    JobRun run(job, libraries);
    Recorded recorded = run.run();
    if (job.values_only) {
      recorded.trace = {};
    } else if (recorded.finished) {
      append(recorded.findings, find_unwritten_outputs(job, libraries, recorded.trace,
                                                       run.recording().machine().gm()));
    }
    return recorded;
  } catch (const std::bad_alloc&) {
    return {.findings = {out_of_host_memory((*job.launches.sites)[job.launches.calls[0].site])}};
  }
}

}  // namespace vusim::abi
