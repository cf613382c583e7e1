#include "tools/ascendc/driver/tiling_structs.h"

#include <fmt/core.h>

#include <vector>

#include "tools/ascendc/driver/tokens.h"

namespace vusim::cc {
namespace {

// The arguments of the macro whose name is at `name`.
std::vector<std::string> macro_arguments(const Tokens& tokens, std::size_t name) {
  std::vector<std::string> arguments;
  const std::size_t end = tokens.is(name + 1, "(") ? tokens.partner(name + 1).value_or(0) : 0;
  for (std::size_t begin = name + 2, index = begin; index <= end; ++index) {
    if (index < end && !tokens.is(index, ",")) continue;
    arguments.push_back(tokens.spelling(begin, index));
    begin = index + 1;
  }
  return arguments;
}

// An array's length is often a constant of the same header, which the kernel does not include.
std::string array_length(const Tokens& tokens, const std::string& length) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens.is(index, length) && tokens.is(index + 1, "=") && tokens.is(index + 3, ";")) {
      return std::string(tokens[index + 2].text);
    }
  }
  return length;
}

// `Op_1000` registers a struct for the tiling key 1000 only.
bool is_for_one_key(std::string_view name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  return last + 1 < name.size() && last != std::string_view::npos && name[last] == '_';
}

}  // namespace

Expected<TilingStructs> tiling_structs(const std::string& path, std::string_view text) {
  const Tokens tokens(text);
  TilingStructs structs;
  std::string last;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view name = tokens[index].text;
    if (name.find("TILING_DATA") == std::string_view::npos) continue;
    const std::vector<std::string> words = macro_arguments(tokens, index);
    structs.code += fmt::format("#line {} {}\n", tokens[index].line, literal(path));
    if (name == "BEGIN_TILING_DATA_DEF" && words.size() == 1) {
      last = structs.names.emplace_back(words[0]);
      structs.code += fmt::format("struct {} {{\n", last);
    } else if (name == "END_TILING_DATA_DEF") {
      structs.code += "};\n";
    } else if (name == "TILING_DATA_FIELD_DEF" && words.size() == 2) {
      structs.code += fmt::format("{} {}{{}};\n", words[0], words[1]);
    } else if (name == "TILING_DATA_FIELD_DEF_STRUCT" && words.size() == 2) {
      structs.code += fmt::format("alignas(8) {} {};\n", words[0], words[1]);
    } else if (name == "TILING_DATA_FIELD_DEF_ARR" && words.size() == 3) {
      structs.code +=
          fmt::format("{} {}[{}];\n", words[0], words[2], array_length(tokens, words[1]));
    } else if (name == "REGISTER_TILING_DATA_CLASS" && words.size() == 2 &&
               structs.default_struct.empty() && !is_for_one_key(words[0])) {
      structs.default_struct = words[1];
    }
  }
  if (last.empty()) {
    return diagnose(Code::Input, Place{.file = path}, "this header has no BEGIN_TILING_DATA_DEF",
                    "for a plain struct, use --include FILE and --tiling-struct NAME");
  }
  if (structs.default_struct.empty()) structs.default_struct = last;
  return structs;
}

}  // namespace vusim::cc
