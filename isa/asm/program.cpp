#include "isa/asm/program.h"

#include <fmt/core.h>
#include "isa/diagnostics/wording.h"

namespace vusim {

std::string to_string(const ParamValue& value) {
  if (const auto* type = std::get_if<DataType>(&value)) return std::string(name_of(*type));
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  std::string text = fmt::format("{}", std::get<double>(value));
  // Read back without a point, a whole real would become an integer.
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

std::string params_text(const Params& params) {
  std::vector<std::string> parts;
  for (const Param& param : params) parts.push_back(param.name + "=" + to_string(param.value));
  return join(parts, ", ");
}

}  // namespace vusim
