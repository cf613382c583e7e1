// An operator's definition: its operands with their types, and its attributes with their defaults.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vusim_host/graph.h"

// A setter for what matters only to the vendor's build or graph engine.
#define VUSIM_IGNORED(Class, Setter)                                                    \
  template <class... Values>                                                            \
  Class& Setter(const Values&... /*values*/) { /* NOLINT(bugprone-macro-parentheses) */ \
    return *this;                                                                       \
  }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number value) : vusim_value(static_cast<double>(value)) {}

  double vusim_value;
};

struct OpParamDef {
  OpParamDef& ParamType(Option option) {
    vusim_option = option;
    return *this;
  }
  // One type for each combination that the operator supports.
  OpParamDef& DataType(std::vector<ge::DataType> types) {
    vusim_types = std::move(types);
    return *this;
  }
  // Any of these, whatever the other operands have.
  OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
    vusim_any_type = true;
    return DataType(std::move(types));
  }
  OpParamDef& Follow(const char* operand, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) vusim_follows = operand;
    return *this;
  }
  OpParamDef& InitValue(uint64_t value) {
    vusim_start = static_cast<double>(value);
    return *this;
  }
  OpParamDef& InitValue(const ScalarVar& value) {
    vusim_start = value.vusim_value;
    return *this;
  }
  OpParamDef& Format(std::vector<ge::Format> formats) {
    vusim_formats = std::move(formats);
    return *this;
  }
  OpParamDef& FormatList(std::vector<ge::Format> formats) {
    vusim_any_format = true;
    return Format(std::move(formats));
  }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  VUSIM_IGNORED(OpParamDef, AutoContiguous)
  VUSIM_IGNORED(OpParamDef, IgnoreContiguous)
  VUSIM_IGNORED(OpParamDef, ValueDepend)
  VUSIM_IGNORED(OpParamDef, Scalar)
  VUSIM_IGNORED(OpParamDef, ScalarList)
  VUSIM_IGNORED(OpParamDef, To)
  VUSIM_IGNORED(OpParamDef, Version)
  VUSIM_IGNORED(OpParamDef, Comment)
  VUSIM_IGNORED(OpParamDef, OutputShapeDependOnCompute)

  std::string vusim_name;
  Option vusim_option = REQUIRED;
  std::vector<ge::DataType> vusim_types;
  bool vusim_any_type = false;
  std::vector<ge::Format> vusim_formats;
  bool vusim_any_format = false;
  std::string vusim_follows;
  std::optional<double> vusim_start;  // what the framework fills an output with
};

struct OpAttrDef {
  using Value = std::variant<int64_t, float, bool, std::string, std::vector<int64_t>,
                             std::vector<float>, std::vector<uint8_t>>;

  OpAttrDef& AttrType(Option option) {
    vusim_option = option;
    return *this;
  }
  // Each says the type, and with an argument the default.
  OpAttrDef& Int(std::optional<int64_t> value = std::nullopt) { return set(value); }
  OpAttrDef& Float(std::optional<float> value = std::nullopt) { return set(value); }
  OpAttrDef& Bool(std::optional<bool> value = std::nullopt) { return set(value); }
  OpAttrDef& String(std::optional<std::string> value = std::nullopt) { return set(value); }
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) { return set_list(values); }
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) { return set_list(values); }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) {
    return set_list(std::vector<uint8_t>(values.begin(), values.end()));
  }
  VUSIM_IGNORED(OpAttrDef, Version)
  VUSIM_IGNORED(OpAttrDef, Comment)

  std::string vusim_name;
  Option vusim_option = REQUIRED;
  Value vusim_value;
  bool vusim_has_default = false;

 private:
  template <class T>
  OpAttrDef& set(const std::optional<T>& value) {
    vusim_value = value.value_or(T{});
    vusim_has_default = value.has_value();
    return *this;
  }
  template <class T>
  OpAttrDef& set_list(const std::vector<T>& values) {
    return set(values.empty() ? std::nullopt : std::optional(values));
  }
};

}  // namespace ops

namespace vusim::host {

template <class Entry>
Entry& named_entry(std::deque<Entry>& entries, const char* name) {
  for (Entry& entry : entries) {
    if (entry.vusim_name == name) return entry;
  }
  entries.emplace_back().vusim_name = name;
  return entries.back();
}

struct OperandDefinitions {
  ops::OpParamDef& Input(const char* name) { return named_entry(vusim_inputs, name); }
  ops::OpParamDef& Output(const char* name) { return named_entry(vusim_outputs, name); }

  std::deque<ops::OpParamDef> vusim_inputs;
  std::deque<ops::OpParamDef> vusim_outputs;
};

}  // namespace vusim::host

namespace gert {
class TilingContext;
}  // namespace gert

namespace ops {

// For one chip it may give operands other types, and name another kernel file.
struct OpAICoreConfig : vusim::host::OperandDefinitions {
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*chip*/) {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    vusim_settings[key] = value;
    return *this;
  }
  VUSIM_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
  VUSIM_IGNORED(OpAICoreConfig, DynamicFormatFlag)
  VUSIM_IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
  VUSIM_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
  VUSIM_IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
  VUSIM_IGNORED(OpAICoreConfig, PrecisionReduceFlag)

  std::map<std::string, std::string> vusim_settings;
};

struct OpAICoreDef {
  using TilingFunction = ge::graphStatus (*)(gert::TilingContext*);

  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}) {
    if (std::string(chip) == "ascend910b") vusim_config = config;
    return *this;
  }
  OpAICoreDef& SetTiling(TilingFunction function) {
    vusim_tiling = function;
    return *this;
  }
  VUSIM_IGNORED(OpAICoreDef, SetCheckSupport)
  VUSIM_IGNORED(OpAICoreDef, GetCheckSupport)
  VUSIM_IGNORED(OpAICoreDef, SetOpSelectFormat)

  OpAICoreConfig vusim_config;
  TilingFunction vusim_tiling = nullptr;
};

struct OpDef : vusim::host::OperandDefinitions {
  explicit OpDef(const char* type) : vusim_type(type) {}

  OpAttrDef& Attr(const char* name) { return vusim::host::named_entry(vusim_attributes, name); }
  OpAICoreDef& AICore() { return vusim_core; }
  VUSIM_IGNORED(OpDef, SetInferShape)
  VUSIM_IGNORED(OpDef, SetInferDataType)
  VUSIM_IGNORED(OpDef, FormatMatchMode)
  VUSIM_IGNORED(OpDef, Comment)

  std::string vusim_type;
  std::deque<OpAttrDef> vusim_attributes;
  OpAICoreDef vusim_core;
};

}  // namespace ops
