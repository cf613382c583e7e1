// vusim as a library: assemble a program, simulate it and read the result.
//
//   const vusim::api::Run run = vusim::api::Program::from_file("sum.vasm").simulate();
//   if (!run.ok) std::cerr << run.report;
//   std::cout << run.cycles << " cycles, z = " << run.buffers.at("z")[0] << '\n';
//
// A fault in a program or an option is never thrown: it is one of the run's diagnostics. Calls may
// come from several threads, but the timing model runs for one of them at a time.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace vusim::api {

struct Options {
  // As `-D` takes them: {"N", "512"}, {"T", "f16"}.
  std::map<std::string, std::string> params;
  // Contents for buffers, row after row, rounded to each one's type. Other inputs are generated.
  std::map<std::string, std::vector<double>> inputs;
  std::uint64_t seed = 0;
  std::string chip = "910b";               // a built-in profile, or the path of a TOML file
  std::vector<std::string> chip_settings;  // as `--set` takes them: KEY=VALUE
  bool check = true;                       // look for hazards
  bool auto_sync = false;                  // insert what the vendor's compiler inserts
  bool warm = false;                       // time the second of two runs, as `--warm` does
};

struct Diagnostic {
  std::string code;  // "missing-barrier"
  bool is_error = false;
  std::string file;
  int line = 0;  // 0 if it has none
  std::string message;
  std::string fix;
};

struct Line {
  std::string file;
  int line = 0;
  std::string text;
  std::int64_t count = 0;
  std::int64_t working_cycles = 0;
  std::map<std::string, std::int64_t> stall_cycles;  // by reason, such as "barrier"
};

struct Run {
  bool ok = false;          // there is no error among the diagnostics
  std::int64_t cycles = 0;  // modelled, not measured; 0 if errors kept the program from running
  double time_us = 0;
  std::int64_t instructions = 0;
  // The outputs and the buffers that an `.expect` names, whole and row after row.
  std::map<std::string, std::vector<double>> buffers;
  std::vector<Line> lines;
  std::vector<Diagnostic> diagnostics;
  std::string report;  // what `vusim run` prints, diagnostics included
  std::string json;    // what `vusim run --json` prints
};

// A parsed `.vasm` program. It is cheap to copy, and may be simulated any number of times.
class Program {
 public:
  static Program from_file(const std::string& path);
  // `name` is what diagnostics call the text.
  static Program from_text(const std::string& text, const std::string& name = "program.vasm");

  [[nodiscard]] Run simulate(const Options& options = {}) const;

 private:
  friend struct Internals;
  struct Parsed;
  explicit Program(std::shared_ptr<const Parsed> parsed);

  std::shared_ptr<const Parsed> parsed_;
};

// "0.1.0"
std::string version();

}  // namespace vusim::api
