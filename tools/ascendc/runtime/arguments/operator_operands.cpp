#include "tools/ascendc/runtime/arguments/operator_operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "isa/diagnostics/wording.h"

namespace vusim::abi {
namespace {

using AttributeValue = ops::OpAttrDef::Value;

// In the order of DataType.
constexpr ge::DataType kGraphTypes[] = {ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16,   ge::DT_INT8,
                                        ge::DT_UINT8,   ge::DT_INT16, ge::DT_UINT16, ge::DT_INT32,
                                        ge::DT_UINT32,  ge::DT_INT64, ge::DT_INT4};
// In the order of AttributeValue.
constexpr const char* kAttributeKinds[] = {"an integer",     "a real",     "true or false",
                                           "text in quotes", "{integers}", "{reals}",
                                           "{booleans}"};

ge::DataType graph_type(DataType type) { return kGraphTypes[static_cast<int>(type)]; }

std::string short_name(ge::DataType type) {
  const auto* found = std::ranges::find(kGraphTypes, type);
  if (found == std::end(kGraphTypes)) return host::describe(type).name;
  return std::string(name_of(static_cast<DataType>(found - kGraphTypes)));
}

template <class T>
bool read_attribute(const LaunchValue& given, T& value) {
  const bool is_whole = std::holds_alternative<std::int64_t>(given.number);
  if (given.kind != LaunchValue::Kind::Scalar || (std::is_integral_v<T> && !is_whole)) return false;
  value = std::visit([](auto number) { return static_cast<T>(number); }, given.number);
  return true;
}

bool read_attribute(const LaunchValue& given, std::string& value) {
  value = given.text;
  return given.kind == LaunchValue::Kind::Text;
}

template <class T>
bool read_attribute(const LaunchValue& given, std::vector<T>& values) {
  values.resize(given.fields.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!read_attribute(given.fields[index], values[index])) return false;
  }
  return given.kind == LaunchValue::Kind::Fields;
}

}  // namespace

OperatorOperands::OperatorOperands(const ops::OpDef& definition, const TilingRequest& request,
                                   host::Node& node)
    : definition_(definition), request_(request), node_(node) {
  const auto add = [&](const auto& general, const auto& for_this_chip, bool is_output) {
    for (const ops::OpParamDef& operand : general) {
      const auto own =
          std::ranges::find(for_this_chip, operand.vusim_name, &ops::OpParamDef::vusim_name);
      const ops::OpParamDef& used = own != for_this_chip.end() ? *own : operand;
      if (used.vusim_option == ops::VIRTUAL) continue;
      operands_.push_back({used, is_output});
      if (!used.vusim_any_type) combinations_ = std::max(combinations_, used.vusim_types.size());
    }
  };
  const ops::OpAICoreConfig& config = definition.vusim_core.vusim_config;
  add(definition.vusim_inputs, config.vusim_inputs, false);
  add(definition.vusim_outputs, config.vusim_outputs, true);
}

Diagnostic OperatorOperands::refuse(int column, std::string message, std::string fix) const {
  Diagnostic error = diagnose(Code::Input, request_.place, std::move(message), std::move(fix));
  if (column != 0) error.place.column = column;
  return error;
}

std::string OperatorOperands::usage() const {
  std::vector<std::string> words;
  for (const Operand& operand : operands_) {
    const ops::OpParamDef& definition = operand.definition;
    words.push_back(definition.vusim_option == ops::DYNAMIC ? "{" + definition.vusim_name + ", ...}"
                    : definition.vusim_option == ops::OPTIONAL ? definition.vusim_name + " or null"
                                                               : definition.vusim_name);
  }
  for (const ops::OpAttrDef& attribute : definition_.vusim_attributes) {
    words.push_back(fmt::format("{}=({})", attribute.vusim_name,
                                kAttributeKinds[attribute.vusim_value.index()]));
  }
  return "give " + join(words, ", ");
}

std::optional<Diagnostic> OperatorOperands::take_tensors(Operand& operand,
                                                         const LaunchValue& value) const {
  using Kind = LaunchValue::Kind;
  const ops::Option option = operand.definition.vusim_option;
  if (value.kind == Kind::Null && option == ops::OPTIONAL) return std::nullopt;
  const bool is_list = value.kind == Kind::Fields && option == ops::DYNAMIC;
  for (const LaunchValue& member : is_list ? value.fields : std::vector{value}) {
    if (member.kind != Kind::Pointer || member.offset != Bytes{0}) {
      return refuse(member.column,
                    fmt::format("{} of {} takes a whole buffer", operand.definition.vusim_name,
                                definition_.vusim_type),
                    usage());
    }
    operand.tensors.push_back(&request_.buffers[static_cast<std::size_t>(member.buffer)]);
  }
  return std::nullopt;
}

// The operands' types in the definition's combination, if the buffers have those. No buffer is of
// booleans, so bytes may stand for them.
std::optional<std::vector<ge::DataType>> OperatorOperands::combination(std::size_t index,
                                                                       bool bytes_as_bool) const {
  std::vector<ge::DataType> types;
  for (const Operand& operand : operands_) {
    const ops::OpParamDef& definition = operand.definition;
    std::vector<ge::DataType> allowed = definition.vusim_types;
    if (!definition.vusim_any_type && !allowed.empty()) {
      allowed = {allowed[std::min(index, allowed.size() - 1)]};
    }
    for (std::size_t earlier = 0; earlier < types.size(); ++earlier) {
      if (operands_[earlier].definition.vusim_name == definition.vusim_follows)
        allowed = {types[earlier]};
    }
    for (const Tensor* tensor : operand.tensors) {
      std::erase_if(allowed, [&](ge::DataType type) {
        return type != graph_type(tensor->type) &&
               !(bytes_as_bool && type == ge::DT_BOOL && size_of(tensor->type) == Bytes{1});
      });
    }
    if (allowed.empty()) return std::nullopt;
    types.push_back(allowed.front());
  }
  return types;
}

// The operands' formats in the definition's combination, if each is ND or, `with_axes`, names as
// many axes as its buffers have.
std::optional<std::vector<ge::Format>> OperatorOperands::formats_of(std::size_t combination,
                                                                    bool with_axes) const {
  std::vector<ge::Format> formats;
  for (const Operand& operand : operands_) {
    std::vector<ge::Format> allowed = operand.definition.vusim_formats;
    if (allowed.empty() || operand.tensors.empty()) allowed = {ge::FORMAT_ND};
    if (!operand.definition.vusim_any_format) {
      allowed = {allowed[std::min(combination, allowed.size() - 1)]};
    }
    const auto fitting = std::ranges::find_if(allowed, [&](ge::Format format) {
      return format == ge::FORMAT_ND ||
             (with_axes &&
              host::axes_of(format).size() == operand.tensors[0]->shape.dimensions().size());
    });
    if (fitting == allowed.end()) return std::nullopt;
    formats.push_back(*fitting);
  }
  return formats;
}

// A buffer is plain rows, which is ND unless the operator insists on naming their axes.
std::vector<ge::Format> OperatorOperands::formats() const {
  for (std::size_t attempt = 0; attempt < 2 * combinations_; ++attempt) {
    const std::size_t index = attempt % combinations_;
    if (!combination(index, true)) continue;
    if (auto found = formats_of(index, attempt >= combinations_)) return std::move(*found);
  }
  return std::vector(operands_.size(), ge::FORMAT_ND);
}

Diagnostic OperatorOperands::unsupported_types() const {
  std::vector<std::string> given;
  std::vector<std::string> supported;
  for (const Operand& operand : operands_) {
    if (operand.tensors.empty()) continue;
    const ops::OpParamDef& definition = operand.definition;
    given.push_back(
        fmt::format("{} of {}", definition.vusim_name, name_of(operand.tensors[0]->type)));
    std::vector<std::string> names;
    for (const ge::DataType type : definition.vusim_types) names.push_back(short_name(type));
    supported.push_back(fmt::format("{} ({})", definition.vusim_name, join(names, " ")));
  }
  return diagnose(
      Code::Require, request_.place,
      fmt::format("{} is not defined for {}", definition_.vusim_type, join(given, ", ")),
      "use types from the same place in each list: " + join(supported, ", "));
}

std::optional<Diagnostic> OperatorOperands::bind(TilingAnswer& answer) {
  std::vector<const LaunchValue*> positional;
  std::vector<const LaunchValue*> named;
  for (const LaunchValue& value : request_.arguments) {
    (value.name.empty() ? positional : named).push_back(&value);
  }
  if (positional.size() != operands_.size()) {
    return refuse(0,
                  fmt::format("{} has {}, not {}", definition_.vusim_type,
                              vusim::counted(std::ssize(operands_), "operand"), positional.size()),
                  usage());
  }
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    if (auto error = take_tensors(operands_[index], *positional[index])) return error;
  }
  if (std::optional<Diagnostic> error = bind_attributes(named)) return error;
  std::optional<std::vector<ge::DataType>> types;
  for (std::size_t attempt = 0; !types && attempt < 2 * combinations_; ++attempt) {
    types = combination(attempt % combinations_, attempt >= combinations_);
  }
  if (!types) return unsupported_types();
  const std::vector<ge::Format> chosen_formats = formats();

  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Operand& operand = operands_[index];
    host::Operands& side = operand.is_output ? node_.outputs : node_.inputs;
    side.anchors.push_back({side.tensors.size(), operand.tensors.size()});
    for (const Tensor* given : operand.tensors) {
      gert::Tensor& tensor = side.tensors.emplace_back();
      tensor.vusim_type = (*types)[index];
      tensor.vusim_format = chosen_formats[index];
      tensor.vusim_data = given->bytes.empty() ? nullptr : given->bytes.data();
      for (const std::int64_t dimension : given->shape.dimensions()) {
        tensor.vusim_shape.MutableStorageShape().AppendDim(dimension);
      }
    }
    answer.operands.push_back(
        {operand.definition.vusim_option == ops::DYNAMIC, operand.definition.vusim_start});
    std::string name = operand.definition.vusim_name;
    for (char& letter : name)
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const host::GraphType type = host::describe((*types)[index]);
    answer.macros.insert(
        answer.macros.end(),
        {fmt::format("DTYPE_{}={}", name, type.cpp_name.empty() ? "uint8_t" : type.cpp_name),
         fmt::format("ORIG_DTYPE_{}={}", name, type.name),
         fmt::format("FORMAT_{}=FORMAT_{}", name,
                     ge::TypeUtils::FormatToSerialString(chosen_formats[index]))});
  }
  return std::nullopt;
}

std::optional<Diagnostic> OperatorOperands::bind_attributes(
    const std::vector<const LaunchValue*>& named) {
  const std::deque<ops::OpAttrDef>& attributes = definition_.vusim_attributes;
  std::set<std::string> seen;
  for (const LaunchValue* given : named) {
    if (std::ranges::count(attributes, given->name, &ops::OpAttrDef::vusim_name) == 0) {
      return refuse(given->column,
                    fmt::format("{} has no attribute '{}'", definition_.vusim_type, given->name),
                    usage());
    }
    if (!seen.insert(given->name).second) {
      return refuse(given->column, given->name + " is given twice", "give it once");
    }
  }
  for (const ops::OpAttrDef& attribute : attributes) {
    AttributeValue value = attribute.vusim_value;
    const auto given = std::ranges::find(named, attribute.vusim_name, &LaunchValue::name);
    const auto read = [&](auto& into) { return read_attribute(**given, into); };
    if (given == named.end()
            ? attribute.vusim_option == ops::REQUIRED && !attribute.vusim_has_default
            : !std::visit(read, value)) {
      return refuse(given == named.end() ? 0 : (*given)->column,
                    fmt::format("{} needs {} as {}", definition_.vusim_type, attribute.vusim_name,
                                kAttributeKinds[value.index()]),
                    usage());
    }
    node_.attributes.vusim_values.push_back(store(std::move(value)));
  }
  return std::nullopt;
}

const void* OperatorOperands::store(AttributeValue value) {
  const auto address_of = [&]<class T>(const T& stored) -> const void* {
    if constexpr (std::is_same_v<T, std::string>) {
      return stored.c_str();
    } else if constexpr (std::is_arithmetic_v<T>) {
      // A whole word, since operators read a number as whichever width they like.
      return std::memcpy(&words_.emplace_back(), &stored, sizeof stored);
    } else {
      return &lists_.emplace_back(gert::ContinuousVector{stored.data(), stored.size()});
    }
  };
  return std::visit(address_of, values_.emplace_back(std::move(value)));
}

}  // namespace vusim::abi
