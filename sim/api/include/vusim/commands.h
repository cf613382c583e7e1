// The commands of `vusim` as functions, for assembly and for Ascend C.
//
//   std::vector<float> x(256, 1.0F), y(256);
//   vusim::api::Request request;
//   request.buffers = {{"x", x}, {"y", y}};
//   request.arguments = {{"n", "256"}};
//   const vusim::api::RunAnswer run = vusim::api::launch("scale.asc", "scale", request);  // writes
//   y
//
// A program is what the command line takes: a path, a folder, a shipped name, or one of the
// request's `texts`. Faults are never thrown. The work is done by a `vusim` process that stays for
// the next call, so nothing is printed, a crash is a finding, and threads run side by side.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "vusim/request.h"
#include "vusim/vusim.h"

namespace vusim::api {

using Setting = std::map<std::string, std::string>;  // parameters and their values

struct Answer {
  bool ok = false;
  int status = 2;  // the command's exit status: 1 if the program is wrong, 2 for bad input
  std::vector<Diagnostic> diagnostics;
  std::string report;  // what the command prints, diagnostics included
  std::string json;    // what it prints with `--json`
};

struct RunAnswer : Answer {
  std::int64_t cycles = 0;  // modelled, not measured; 0 if errors kept the program from running
  // The outputs, the buffers to `keep`, and those of the request's `buffers` that were written.
  std::map<std::string, Array> outputs;
};

struct CheckAnswer : Answer {
  struct Failure {
    std::string program;
    Setting params;
    std::vector<Diagnostic> diagnostics;
  };

  std::int64_t checked = 0;
  std::int64_t skipped = 0;
  std::int64_t failed = 0;
  std::vector<Failure> failures;  // smallest shape first, at most 1,000
};

struct CompareAnswer : Answer {
  struct Rank {
    std::string program;
    std::int64_t cycles = 0;
  };
  struct Point {
    Setting params;
    std::vector<Rank> ranking;  // the programs without errors, fastest first
    bool too_close = false;     // the runner-up is within the model's error
  };

  std::vector<Point> points;
};

struct TuneAnswer : Answer {
  struct Point {
    Setting params;
    Setting best;  // empty if no setting is right
    std::int64_t cycles = 0;
  };

  std::vector<Point> points;
};

// For a range of shapes, the plans are in `json` alone.
struct PlanAnswer : Answer {
  std::string name;
  std::int64_t cycles = 0;
  std::string source;  // assembly, or Ascend C with the options {"--emit", "ascendc"}
};

RunAnswer run(const std::string& program, const Request& request = {});
// Runs one function of an Ascend C source, and stores what it wrote in the request's `buffers`.
RunAnswer launch(const std::string& source, const std::string& function, const Request& request);
CheckAnswer check(const std::vector<std::string>& programs, const Request& request = {});
CompareAnswer compare(const std::vector<std::string>& programs, const Request& request = {});
// `over` is as `--over` takes it: {"TILE", "1024,4096"}.
TuneAnswer tune(const std::string& program, const Setting& over, const Request& request = {});
// `what` is the arguments of `vusim plan`: {"sum", "f32", "4096"}.
PlanAnswer plan(const std::vector<std::string>& what, const Request& request = {});

}  // namespace vusim::api
