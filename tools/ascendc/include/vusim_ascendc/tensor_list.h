// An operand that is a list of tensors. In memory it is 64-bit words:
//   the offset in bytes of the addresses;
//   for each tensor, its rank in the low half of a word, and then its sizes;
//   for each tensor, its address.
// The high half of the first tensor's word is the number of tensors. Where that is 0, the high
// halves number the tensors from 0. All have the first one's rank; rank 0 has one word for a size.
#pragma once

#include <cstdint>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis, VUSIM_CALLER) const {
    if (axis >= rank_) vusim::abi::trap("the tensor of the list has no such axis", at);
    return sizes_[axis];
  }
  T* GetDataPtr() const { return data_; }
  // As on the device, the size that it is given is in bytes.
  GlobalTensor<T> GetDataObj() const {
    uint64_t size = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) size *= sizes_[axis];
    return GlobalTensor<T>({data_}, size);
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* sizes_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() {}
  ListTensorDesc(void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) { Init(list); }

  void Init(void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) {
    constexpr int kHalfWord = 32;
    const auto* words = static_cast<const uint64_t*>(list);
    shapes_ = words + 1;
    addresses_ = words + words[0] / sizeof(uint64_t);
    rank_ = static_cast<uint32_t>(shapes_[0]);
    count_ = shapes_[0] >> kHalfWord;
    if (count_ == 0) count_ = (*(addresses_ - shape_words()) >> kHalfWord) + 1;
  }
  uint32_t GetSize() const { return count_; }

  template <class T>
  T* GetDataPtr(uint32_t index, VUSIM_CALLER) const {
    if (index >= count_) vusim::abi::trap("the index is past the end of the tensor list", at);
    return reinterpret_cast<T*>(addresses_[index]);
  }
  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index, VUSIM_CALLER) const {
    tensor.data_ = GetDataPtr<T>(index, at);
    tensor.rank_ = rank_;
    tensor.index_ = index;
    const uint64_t* sizes = shapes_ + index * shape_words() + 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) tensor.sizes_[axis] = sizes[axis];
  }

 private:
  uint64_t shape_words() const { return rank_ == 0 ? 2 : 1 + uint64_t{rank_}; }

  const uint64_t* shapes_ = nullptr;
  const uint64_t* addresses_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
