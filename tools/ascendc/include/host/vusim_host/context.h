// What a tiling function is given, and where it leaves its answer.
#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "vusim_host/platform.h"
#include "vusim_host/tensors.h"

namespace gert {

class TilingData {
 public:
  [[nodiscard]] size_t GetCapacity() const { return words_.size() * sizeof(uint64_t); }
  [[nodiscard]] size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return words_.data(); }
  [[nodiscard]] const void* GetData() const { return words_.data(); }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ + count * sizeof(T) > GetCapacity()) return ge::GRAPH_FAILED;
    std::memcpy(static_cast<char*>(GetData()) + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }

 private:
  std::vector<uint64_t> words_ = std::vector<uint64_t>(size_t{1} << 13);
  size_t size_ = 0;
};

// The tensors of one operand of the definition: none if it is optional and left out, and any
// number if it is a list.
struct AnchorInstanceInfo {
  [[nodiscard]] size_t GetInstanceNum() const { return vusim_count; }
  [[nodiscard]] size_t GetInstanceStart() const { return vusim_start; }

  size_t vusim_start = 0;
  size_t vusim_count = 0;
};

}  // namespace gert

namespace vusim::host {

// An index counts either the tensors that are there, or the definition's operands.
struct Operands {
  [[nodiscard]] const gert::Tensor* at(size_t index) const {
    return index < tensors.size() ? &tensors[index] : nullptr;
  }
  [[nodiscard]] const gert::AnchorInstanceInfo* anchor(size_t operand) const {
    return operand < anchors.size() ? &anchors[operand] : nullptr;
  }
  [[nodiscard]] const gert::Tensor* of(size_t operand, size_t member) const {
    const gert::AnchorInstanceInfo* found = anchor(operand);
    return found != nullptr && member < found->vusim_count ? at(found->vusim_start + member)
                                                           : nullptr;
  }

  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> anchors;
};

struct Node {
  std::string type;
  Operands inputs;
  Operands outputs;
  gert::RuntimeAttrs attributes;
  fe::PlatFormInfos platform;
  std::shared_ptr<void> compile_info;

  gert::TilingData data;
  std::vector<size_t> workspaces;
  uint64_t key = 0;
  uint32_t blocks = 0;
  bool clears_outputs = false;
};

inline const gert::StorageShape* shape_of(const gert::Tensor* tensor) {
  return tensor != nullptr ? &tensor->GetShape() : nullptr;
}

}  // namespace vusim::host

namespace gert {

// The vendor spreads these over several classes; operators only pass them on.
class ComputeNodeInfo {
 public:
  using Desc = const CompileTimeTensorDesc*;
  using Shaped = const StorageShape*;

  explicit ComputeNodeInfo(vusim::host::Node& node) : node_(&node) {}

  [[nodiscard]] const char* GetNodeName() const { return node_->type.c_str(); }
  [[nodiscard]] const char* GetNodeType() const { return node_->type.c_str(); }
  [[nodiscard]] const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  [[nodiscard]] fe::PlatFormInfos* GetPlatformInfo() const { return &node_->platform; }
  [[nodiscard]] const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }

  [[nodiscard]] size_t GetInputsNum() const { return node_->inputs.tensors.size(); }
  [[nodiscard]] size_t GetOutputsNum() const { return node_->outputs.tensors.size(); }
  [[nodiscard]] size_t GetIrInputsNum() const { return node_->inputs.anchors.size(); }
  [[nodiscard]] size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  [[nodiscard]] size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  [[nodiscard]] const AnchorInstanceInfo* GetInputInstanceInfo(size_t operand) const {
    return node_->inputs.anchor(operand);
  }
  [[nodiscard]] const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t operand) const {
    return node_->inputs.anchor(operand);
  }
  [[nodiscard]] const AnchorInstanceInfo* GetOutputInstanceInfo(size_t operand) const {
    return node_->outputs.anchor(operand);
  }
  [[nodiscard]] const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t operand) const {
    return node_->outputs.anchor(operand);
  }

  [[nodiscard]] const Tensor* GetInputTensor(size_t index) const { return node_->inputs.at(index); }
  [[nodiscard]] Desc GetInputDesc(size_t index) const { return GetInputTensor(index); }
  [[nodiscard]] Shaped GetInputShape(size_t index) const {
    return vusim::host::shape_of(GetInputTensor(index));
  }
  [[nodiscard]] Desc GetOutputDesc(size_t index) const { return node_->outputs.at(index); }
  [[nodiscard]] Shaped GetOutputShape(size_t index) const {
    return vusim::host::shape_of(node_->outputs.at(index));
  }

  [[nodiscard]] const Tensor* GetDynamicInputTensor(size_t operand, size_t member) const {
    return node_->inputs.of(operand, member);
  }
  [[nodiscard]] Desc GetDynamicInputDesc(size_t operand, size_t member) const {
    return GetDynamicInputTensor(operand, member);
  }
  [[nodiscard]] Shaped GetDynamicInputShape(size_t operand, size_t member) const {
    return vusim::host::shape_of(GetDynamicInputTensor(operand, member));
  }
  [[nodiscard]] const Tensor* GetOptionalInputTensor(size_t operand) const {
    return GetDynamicInputTensor(operand, 0);
  }
  [[nodiscard]] Desc GetOptionalInputDesc(size_t operand) const {
    return GetDynamicInputDesc(operand, 0);
  }
  [[nodiscard]] Shaped GetOptionalInputShape(size_t operand) const {
    return GetDynamicInputShape(operand, 0);
  }
  [[nodiscard]] const Tensor* GetRequiredInputTensor(size_t operand) const {
    return GetOptionalInputTensor(operand);
  }
  [[nodiscard]] Desc GetRequiredInputDesc(size_t operand) const {
    return GetOptionalInputDesc(operand);
  }
  [[nodiscard]] Shaped GetRequiredInputShape(size_t operand) const {
    return GetOptionalInputShape(operand);
  }

 protected:
  vusim::host::Node* node_;
};

using ExtendedKernelContext = ComputeNodeInfo;

class TilingParseContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  [[nodiscard]] const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  [[nodiscard]] T* GetCompiledInfo() const {
    return static_cast<T*>(node_->compile_info.get());
  }
};

class TilingContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  template <class T = void>
  [[nodiscard]] const T* GetCompileInfo() const {
    return static_cast<const T*>(node_->compile_info.get());
  }
  [[nodiscard]] int32_t GetDeterministic() const { return 0; }
  // A program's buffers have no gaps.
  [[nodiscard]] bool InputIsView(size_t /*index*/) const { return false; }
  [[nodiscard]] const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }

  TilingData* GetRawTilingData() { return &node_->data; }
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > node_->data.GetCapacity()) return nullptr;
    node_->data.SetDataSize(sizeof(T));
    return static_cast<T*>(node_->data.GetData());
  }
  // As with the vendor, asking again neither moves nor forgets the sizes.
  size_t* GetWorkspaceSizes(size_t count) {
    constexpr size_t kMostWorkspaces = 16;
    if (count > kMostWorkspaces) return nullptr;
    node_->workspaces.reserve(kMostWorkspaces);
    node_->workspaces.resize(count);
    return node_->workspaces.data();
  }
  [[nodiscard]] size_t GetWorkspaceNum() const { return node_->workspaces.size(); }

  [[nodiscard]] uint64_t GetTilingKey() const { return node_->key; }
  [[nodiscard]] uint32_t GetBlockDim() const { return node_->blocks; }
  ge::graphStatus SetTilingKey(uint64_t key) { return set(node_->key, key); }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return set(node_->blocks, blocks); }
  ge::graphStatus SetNeedAtomic(bool needed) { return set(node_->clears_outputs, needed); }
  // One launch at a time has the whole chip and its whole UB.
  ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }

 private:
  template <class T>
  static ge::graphStatus set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }
};

}  // namespace gert
