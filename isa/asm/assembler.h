// From `.vasm` text to a Program, in two steps, so that a sweep parses once and assembles often.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include <limits>
#include "isa/asm/program.h"
#include "isa/diagnostics/diagnostic.h"

namespace vusim {

struct SyntaxTree;

// A parsed program with its includes. Cheap to copy.
struct Source {
  std::string name;
  std::vector<std::string> param_names;  // all that a `.param` declares
  std::shared_ptr<const SyntaxTree> tree;
  std::optional<Place> kernel_line;  // its first `.source`, if it runs C++
};

// Gives the decoded text of an included file. Without one, it is read from its path.
using IncludeReader = std::function<Expected<std::string>(const std::string& path)>;

Expected<Source> parse_file(const std::string& path, const IncludeReader& read_include = {});
// `name` is what diagnostics call the text; includes are looked for beside it.
Expected<Source> parse_text(std::string name, std::string_view text);

// The VALUE of `-D NAME=VALUE`.
std::optional<ParamValue> parse_param_value(std::string_view text);

inline constexpr std::int64_t kDefaultMaxInstructions = 20'000'000;

struct AssemblyLimits {
  std::int64_t instructions = kDefaultMaxInstructions;
  // Instructions for more cores cannot run, so they are not issued: the cores' lists stay empty.
  CoreIndex cores = std::numeric_limits<CoreIndex>::max();
};

struct Assembly {
  // It has the name and parameters even when there are errors, but can then not be run.
  Program program;
  Diagnostics diagnostics;
};

// Overrides that the program does not declare are ignored: another program of the same command may.
// A failed `.require` ends it with that one diagnostic.
Assembly assemble(const Source& source, const Params& overrides = {}, AssemblyLimits limits = {});

}  // namespace vusim
