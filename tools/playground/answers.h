// What the playground's pages ask of the simulator. Programs are files, as for the commands, and
// `options` are words of a command line: NAME=VALUES as for -D, `--warm` and `--no-check`.
#pragma once

#include <string>
#include <vector>

#include "sim/report/json.h"

namespace vusim::playground {

using Words = std::vector<std::string>;

// What `vusim run --html` shows; for two programs or a sweep, what `vusim compare --html` does.
// Has `html`, `diagnostics`, and unless a program has a syntax error, the `params` that they
// declare.
Json show(const Words& programs, const Words& options);

// As `vusim grade`. Has `ok`, `cycles` and `reason`.
Json mark(const std::string& exercise, const std::string& submission, const Words& shapes,
          Cycles budget);

// As `vusim run --json`, with each output NAME written to `folder`/NAME.bin.
Json record(const std::string& program, const std::string& folder);

// The language's `instructions` and `directives`, for the editor to complete.
Json vocabulary();

}  // namespace vusim::playground
