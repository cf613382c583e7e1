// What only the vendor's graph engine calls: an operator's prototype, and its checks and inferences
// of shapes. Files with a tiling function or a definition hold such code too, so it must compile.
// Nothing here runs it, and so these functions are declared and never defined.
#pragma once

#include "vusim_ascendc/library_shape.h"
#include "vusim_host/context.h"

namespace ge {

struct TensorDesc {
  [[nodiscard]] Shape GetShape() const;
  [[nodiscard]] Shape GetOriginShape() const;
  [[nodiscard]] DataType GetDataType() const;
  [[nodiscard]] Format GetFormat() const;
};

struct Operator {
  [[nodiscard]] TensorDesc GetInputDesc(uint32_t index) const;
  [[nodiscard]] TensorDesc GetInputDesc(const std::string& name) const;
  [[nodiscard]] TensorDesc GetInputDescByName(const char* name) const;
  [[nodiscard]] TensorDesc GetOutputDescByName(const char* name) const;
};

}  // namespace ge

namespace gert {

struct InferShapeContext {
  [[nodiscard]] const char* GetNodeName() const;
  [[nodiscard]] const RuntimeAttrs* GetAttrs() const;
  [[nodiscard]] const Tensor* GetInputTensor(size_t index) const;
  [[nodiscard]] const CompileTimeTensorDesc* GetInputDesc(size_t index) const;
  [[nodiscard]] const Shape* GetInputShape(size_t index) const;
  [[nodiscard]] const Shape* GetOptionalInputShape(size_t operand) const;
  [[nodiscard]] const Shape* GetDynamicInputShape(size_t operand, size_t member) const;
  Shape* GetOutputShape(size_t index);
};

struct InferDataTypeContext {
  [[nodiscard]] const char* GetNodeName() const;
  [[nodiscard]] const RuntimeAttrs* GetAttrs() const;
  [[nodiscard]] ge::DataType GetInputDataType(size_t index) const;
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);
};

}  // namespace gert

namespace optiling {

// Registers one of those checks, as the operator is loaded.
struct OpCheckFuncHelper {
  template <class... Parts>
  explicit OpCheckFuncHelper(const Parts&... /*parts*/) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define IMPL_OP_INFERSHAPE(Type) IMPL_OP_OPTILING(Type)
