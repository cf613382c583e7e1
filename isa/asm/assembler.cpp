#include "isa/asm/assembler.h"

#include <fmt/core.h>

#include <limits>

#include "isa/asm/expand/expander.h"
#include "isa/asm/parse/lexer.h"
#include "isa/asm/parse/parser.h"
#include "isa/io/files.h"

namespace vusim {

Expected<Source> parse_file(const std::string& path, const IncludeReader& read_include) {
  const Expected<std::string> text = read_text_file(path);
  if (!text) return text.errors();
  return vasm::parse_program(path, *text, read_include);
}

Expected<Source> parse_text(std::string name, std::string_view text) {
  if (std::ssize(text) > kMaxTextFileBytes.count()) {
    return diagnose(Code::Limit, Place{name},
                    fmt::format("the program is larger than {} bytes", kMaxTextFileBytes.count()),
                    "use loops and macros");
  }
  const Expected<std::string> decoded = decode_text(name, text);
  if (!decoded) return decoded.errors();
  return vasm::parse_program(std::move(name), *decoded);
}

std::optional<ParamValue> parse_param_value(std::string_view text) {
  if (const std::optional<DataType> type = find_data_type(text)) return *type;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);

  std::optional<Number> number = vasm::parse_literal(text);
  if (text == "inf") number = std::numeric_limits<double>::infinity();
  if (text == "nan") number = std::numeric_limits<double>::quiet_NaN();
  if (!number) return std::nullopt;
  if (negative) number = apply_operator(Operator::Negate, std::array{*number});
  return std::visit([](auto value) { return ParamValue(value); }, *number);
}

Assembly assemble(const Source& source, const Params& overrides, AssemblyLimits limits) {
  const auto expander = [&](CoreIndex cores) {
    return vasm::Expander(*source.tree, overrides, cores, limits);
  };
  const CoreIndex cores = source.tree->sets_cores ? expander(1).find_core_count() : 1;
  Assembly assembly = expander(cores).expand();
  assembly.program.name = source.name;
  return assembly;
}

}  // namespace vusim
