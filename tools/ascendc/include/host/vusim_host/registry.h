// How an operator's host code tells the runtime of itself as it is loaded.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "vusim_host/context.h"
#include "vusim_host/definition.h"

namespace vusim::host {

struct Implementation {
  ops::OpAICoreDef::TilingFunction tiling = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;
};

// One parameter of a template kernel, and its bits in the tiling key.
struct KeyField {
  enum class Kind : uint8_t { Number, Type, Listed };

  Kind kind = Kind::Number;
  int bits = 8;
  std::vector<uint64_t> values;  // of a Listed one, whose bits are an index into these
};
using KeyFields = std::vector<KeyField>;

Implementation& implementation_of(const char* type);
bool add_definition(ops::OpDef (*make)());
// `name` is the operator's type, or that with `_KEY` behind it.
bool add_tiling_struct(const char* name, const char* tiling_struct);
bool add_key_fields(const KeyFields& fields);
struct BoundTiling {
  const void* owner = nullptr;
  void* copy = nullptr;
};
// Empty at the start of each call of a tiling function.
BoundTiling& bound_tiling();
// Why the tiling function is about to refuse.
void log_error(const std::string& message);

class Registrar {
 public:
  explicit Registrar(const char* type) : entry_(&implementation_of(type)) {}

  Registrar& Tiling(ops::OpAICoreDef::TilingFunction function, size_t /*capacity*/ = 0) {
    entry_->tiling = function;
    return *this;
  }
  template <class CompileInfo>
  Registrar& TilingParse(ge::graphStatus (*parse)(gert::TilingParseContext*)) {
    entry_->parse = parse;
    entry_->make_compile_info = []() -> std::shared_ptr<void> {
      return std::make_shared<CompileInfo>();
    };
    return *this;
  }
  // The data of every small input is there to read.
  Registrar& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  Registrar& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  VUSIM_IGNORED(Registrar, GenSimplifiedKey)
  VUSIM_IGNORED(Registrar, InferShape)
  VUSIM_IGNORED(Registrar, InferDataType)

 private:
  Implementation* entry_;
};

}  // namespace vusim::host

#define VUSIM_JOIN_NOW(a, b) a##b
#define VUSIM_JOIN(a, b) VUSIM_JOIN_NOW(a, b)
#define VUSIM_AT_LOAD [[maybe_unused]] static const auto VUSIM_JOIN(vusim_at_load_, __COUNTER__)

#define IMPL_OP_OPTILING(Type) VUSIM_AT_LOAD = ::vusim::host::Registrar(#Type)
#define IMPL_OP(Type) IMPL_OP_OPTILING(Type)
#define OP_ADD(Type, ...) \
  VUSIM_AT_LOAD = ::vusim::host::add_definition([]() -> ::ops::OpDef { return Type(#Type); })
#define REGISTER_TILING_DATA_CLASS(Name, Struct) \
  VUSIM_AT_LOAD = ::vusim::host::add_tiling_struct(#Name, #Struct);
