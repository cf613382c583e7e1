// The command line of vusim-cuda.

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <vector>

#include "tools/cuda/serve/server.h"
#include "tools/cuda/serve/text.h"
#include "tools/cuda/strategies/report.h"

namespace vusim::reference {
namespace {

constexpr int kExitTrouble = 2;
constexpr unsigned kGpuSide = 8192;  // 256 MiB, well beyond any L2 cache.
constexpr unsigned kHostSide = 512;
constexpr unsigned kMaxRuns = 1000;

#ifdef VUSIM_CUDA_TSAN
constexpr HostThreads kDefaultThreads = HostThreads::Real;
#else
constexpr HostThreads kDefaultThreads = HostThreads::Fibers;
#endif

constexpr const char* kUsage = R"(Usage: vusim-cuda COMMAND [OPTIONS]

The CUDA implementation that vusim checks itself against. It runs on a GPU if one works, and
otherwise runs the same kernels on the host.

Commands:
  serve        answer requests on standard input (tools/cuda/PROTOCOL.md); vusim --cuda uses it
  strategies   sum a matrix of floats in seven ways: results, errors, memory traffic and times

Options:
  --backend auto|gpu|host   where kernels run (default: auto)
  --host-threads            on the host, use real threads instead of fibers
  --help, --version

Options of strategies:
  --rows N, --columns N     the matrix (default: 8192 on a GPU, 512 on the host; 2^28 elements at most)
  --runs N                  runs of each strategy (default: 5)
  --seed N                  the seed of the data (default: 1)
  --json                    one JSON document instead of a table

Exit status: 0, or 2 for a bad command line, unreadable input or a failed device.
)";

using Arguments = std::vector<std::string_view>;

struct CommandLine {
  std::string_view command;
  std::string_view backend = "auto";
  HostThreads threads = kDefaultThreads;
  SurveyOptions survey = {.runs = 5, .seed = 1};
  bool json = false;
};

bool has_argument(const Arguments& arguments, std::string_view wanted) {
  return std::find(arguments.begin(), arguments.end(), wanted) != arguments.end();
}

unsigned parse_positive(std::string_view text, uint64_t highest, std::string_view option) {
  const std::optional<uint64_t> value = to_unsigned(text);
  if (!value || *value == 0 || *value > highest) {
    fail(std::string(option) + " must be from 1 to " + std::to_string(highest) + ", not " +
         in_quotes(text));
  }
  return static_cast<unsigned>(*value);
}

// Reads the option at `next`, with its value from `--name=value` or `--name value`.
void read_option(const Arguments& arguments, size_t& next, CommandLine& line) {
  const std::string_view argument = arguments[next++];
  const std::string_view name = argument.substr(0, argument.find('='));
  const auto value = [&] {
    if (name.size() < argument.size()) return argument.substr(name.size() + 1);
    if (next == arguments.size()) fail(std::string(name) + " needs a value");
    return arguments[next++];
  };
  const bool surveying = line.command == "strategies";
  if (name == "--backend") {
    line.backend = value();
  } else if (argument == "--host-threads") {
    line.threads = HostThreads::Real;
  } else if (surveying && argument == "--json") {
    line.json = true;
  } else if (surveying && name == "--rows") {
    line.survey.rows = parse_positive(value(), kMaxSurveyElements, name);
  } else if (surveying && name == "--columns") {
    line.survey.columns = parse_positive(value(), kMaxSurveyElements, name);
  } else if (surveying && name == "--runs") {
    line.survey.runs = parse_positive(value(), kMaxRuns, name);
  } else if (surveying && name == "--seed") {
    line.survey.seed = parse_unsigned(value(), UINT64_MAX, name);
  } else {
    fail(std::string(line.command) + " has no option " + in_quotes(argument) + "; see --help");
  }
}

CommandLine read_command_line(const Arguments& arguments) {
  if (arguments.empty() || (arguments[0] != "serve" && arguments[0] != "strategies")) {
    fail("the first argument must be 'serve' or 'strategies'; see --help");
  }
  CommandLine line;
  line.command = arguments[0];
  for (size_t next = 1; next < arguments.size();) read_option(arguments, next, line);
  return line;
}

std::unique_ptr<Backend> open_backend(const CommandLine& line) {
  if (line.backend == "host") return open_host_backend(line.threads);
  if (line.backend != "auto" && line.backend != "gpu") {
    fail("--backend must be auto, gpu or host, not " + in_quotes(line.backend));
  }
  std::string why_not;
  if (std::unique_ptr<Backend> gpu = open_gpu_backend(why_not)) return gpu;
  if (line.backend == "gpu") fail("no working GPU (" + why_not + "); try --backend host");
  std::unique_ptr<Backend> host = open_host_backend(line.threads);
  host->info.fallback = why_not;
  return host;
}

void show_strategies(Backend& backend, const CommandLine& line) {
  SurveyOptions options = line.survey;
  const unsigned side = backend.info.name == "gpu" ? kGpuSide : kHostSide;
  if (options.rows == 0) options.rows = side;
  if (options.columns == 0) options.columns = side;
  if (uint64_t{options.rows} * options.columns > kMaxSurveyElements) {
    fail("the matrix has more than 2^28 elements; lower --rows or --columns");
  }
  const Survey survey = run_survey(backend, options);
  if (line.json) {
    print_survey_json(survey);
  } else {
    print_survey_table(survey);
  }
}

void run_command(const Arguments& arguments) {
  if (has_argument(arguments, "--help") || has_argument(arguments, "-h")) {
    std::fputs(kUsage, stdout);
  } else if (has_argument(arguments, "--version")) {
    std::puts("vusim-cuda " VUSIM_CUDA_VERSION " (protocol 1; back ends: " VUSIM_CUDA_BACKENDS ")");
  } else {
    const CommandLine line = read_command_line(arguments);
    const std::unique_ptr<Backend> backend = open_backend(line);
    if (line.command == "strategies") {
      show_strategies(*backend, line);
    } else if (!serve(*backend, stdin, stdout) && std::ferror(stdout) == 0) {
      fail("cannot tell where the request ends; the last reply says why");
    }
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("cannot write to standard output");
}

int report_failure(const Arguments& arguments, const std::string& message) {
  if (has_argument(arguments, "--json")) print_failure_json(message);
  std::fprintf(stderr, "vusim-cuda: error: %s\n", message.c_str());
  return kExitTrouble;
}

}  // namespace
}  // namespace vusim::reference

int main(int argc, char** argv) {
  namespace reference = vusim::reference;
  const reference::Arguments arguments(argv + std::min(argc, 1), argv + argc);
  try {
    reference::run_command(arguments);
    return 0;
  } catch (const reference::Refusal& refusal) {
    return reference::report_failure(arguments, refusal.message);
  } catch (const std::exception& error) {
    return reference::report_failure(arguments, error.what());
  }
}
