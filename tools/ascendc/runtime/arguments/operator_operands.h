// Holds a `.operator`'s arguments against the operator's definition, and puts them into the form in
// which its tiling function reads them.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "tools/ascendc/job/operator_call.h"
#include "vusim_host/context.h"
#include "vusim_host/definition.h"

namespace vusim::abi {

class OperatorOperands {
 public:
  // All three must outlive it, and it must outlive the node's use.
  OperatorOperands(const ops::OpDef& definition, const TilingRequest& request, host::Node& node);

  // Fills in the node, and the answer's operands and macros. Types that the operator does not
  // support are a `require`, so that a sweep skips them.
  std::optional<Diagnostic> bind(TilingAnswer& answer);

 private:
  struct Operand {
    ops::OpParamDef definition;
    bool is_output = false;
    std::vector<const Tensor*> tensors;
  };

  [[nodiscard]] Diagnostic refuse(int column, std::string message, std::string fix) const;
  [[nodiscard]] std::string usage() const;
  std::optional<Diagnostic> take_tensors(Operand& operand, const LaunchValue& value) const;
  [[nodiscard]] std::optional<std::vector<ge::DataType>> combination(std::size_t index,
                                                                     bool bytes_as_bool) const;
  [[nodiscard]] std::optional<std::vector<ge::Format>> formats_of(std::size_t combination,
                                                                  bool with_axes) const;
  [[nodiscard]] std::vector<ge::Format> formats() const;
  [[nodiscard]] Diagnostic unsupported_types() const;
  std::optional<Diagnostic> bind_attributes(const std::vector<const LaunchValue*>& named);
  const void* store(ops::OpAttrDef::Value value);

  const ops::OpDef& definition_;
  const TilingRequest& request_;
  host::Node& node_;
  std::vector<Operand> operands_;
  std::size_t combinations_ = 1;
  std::deque<ops::OpAttrDef::Value> values_;
  std::deque<gert::ContinuousVector> lists_;
  std::deque<std::uint64_t> words_;
};

}  // namespace vusim::abi
