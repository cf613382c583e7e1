// LocalTensor and GlobalTensor: cheap views of the Unified Buffer and of global memory.
#pragma once

#include <cstdint>
#include <type_traits>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/constants.h"
#include "vusim_ascendc/numbers.h"
#include "vusim_ascendc/params.h"

namespace vusim::abi {

// What `tensor(i)` gives. It is no real reference, because a read or a write is an instruction.
template <class T, class View>
class ElementRef {
 public:
  ElementRef(const View& view, Caller at) : view_(view), at_(at) {}
  ElementRef(const ElementRef&) = default;

  T value() const { return from_bits<T>(get_value(view_, at_)); }
  operator T() const { return value(); }
  // A half reaches the arithmetic types through a conversion of its own, which is one too many.
  template <class Number, class Element = T,
            std::enable_if_t<std::is_class_v<Element> && std::is_arithmetic_v<Number>, int> = 0>
  operator Number() const {
    return static_cast<Number>(value());
  }

  // Only a temporary is assignable: after `auto x = tensor(i)`, `x = 0` must not write memory.
  void operator=(T element) && { store(element); }
  void operator=(const ElementRef& other) && { store(other.value()); }
  void operator+=(T other) && { store(value() + other); }
  void operator-=(T other) && { store(value() - other); }
  void operator*=(T other) && { store(value() * other); }
  void operator/=(T other) && { store(value() / other); }

 private:
  void store(T element) const { set_value(view_, to_bits(element), at_); }

  View view_;
  Caller at_;
};

template <class Given, class T>
constexpr bool kIsScalarOf = std::is_same_v<std::remove_cv_t<Given>, T>;
template <class T, class View>
constexpr bool kIsScalarOf<ElementRef<T, View>, T> = true;

// The vendor's calls deduce one type from their tensors and their scalar, so the two must agree
// unless the caller names it. To learn whether it did, our calls put `Named = void` in its place.
template <class Named, class T, class Given>
T scalar_for(const Given& scalar, Caller at) {
  static_assert(std::is_void_v<Named> || std::is_same_v<Named, T>, "the tensors have another type");
  if (std::is_void_v<Named> && !kIsScalarOf<Given, T>) note_liberty(Liberty::ScalarType, at);
  return scalar;
}
template <class Given, class T>
concept ScalarFor = std::is_convertible_v<const Given&, T>;

// A tensor that the vendor's call takes by a reference that is not const.
template <class Tensor>
struct Variable {
  Variable(Tensor& variable) : tensor(variable) {}
  Variable(const Tensor& value, VUSIM_CALLER) : tensor(value) {
    note_liberty(Liberty::NoVariable, at);
  }

  auto view() const { return tensor.view(); }

  const Tensor& tensor;
};

// What `a + b` of two tensors gives. Assigning it to a third issues the instruction.
template <class T>
struct TensorFormula {
  Opcode opcode;
  Local src0;
  Local src1;
  Caller at;
};

// What `a < b` gives, for a tensor of bits.
struct TensorComparison {
  VectorCall call;
  Caller at;
};

// An operator can have no hidden parameter, so its right operand learns the line.
template <class Tensor>
struct RightOperand {
  RightOperand(const Tensor& tensor, VUSIM_CALLER) : view(tensor.view()), caller(at) {}

  Local view;
  Caller caller;
};

}  // namespace vusim::abi

#define VUSIM_TENSOR_OPERATOR(symbol, Instruction)                                          \
  vusim::abi::TensorFormula<T> operator symbol(vusim::abi::RightOperand<LocalTensor> right) \
      const {                                                                               \
    return {vusim::Opcode::Instruction, view(), right.view, right.caller};                  \
  }

#define VUSIM_TENSOR_COMPARISON(symbol, kMode)                                              \
  vusim::abi::TensorComparison operator symbol(vusim::abi::RightOperand<LocalTensor> right) \
      const {                                                                               \
    return {{vusim::Opcode::Compare,                                                        \
             vusim::abi::counted(GetSize()),                                                \
             {},                                                                            \
             {view()},                                                                      \
             {right.view},                                                                  \
             0,                                                                             \
             static_cast<int>(CMPMODE::kMode)},                                             \
            right.caller};                                                                  \
  }

namespace AscendC {

template <class T>
using PrimT = T;

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() {}
  explicit LocalTensor(const vusim::abi::Local& view) : view_(view) {}
  LocalTensor(TPosition /*position*/, uint32_t address, uint32_t elements, VUSIM_CALLER)
      : view_(vusim::abi::place_tensor(vusim::abi::type_of<T>(), address,
                                       vusim::abi::bytes_in<T>(elements), at)) {}

  LocalTensor operator[](uint32_t offset) const {
    vusim::abi::note_view();
    return from(offset);
  }
  T GetValue(uint32_t index, VUSIM_CALLER) const { return (*this)(index, at).value(); }
  template <class Value>
  void SetValue(uint32_t index, const Value value, VUSIM_CALLER) const {
    (*this)(index, at) = static_cast<T>(value);
  }
  vusim::abi::ElementRef<T, vusim::abi::Local> operator()(uint32_t index, VUSIM_CALLER) const {
    return {from(index).view(), at};
  }

  VUSIM_TENSOR_OPERATOR(+, Add)
  VUSIM_TENSOR_OPERATOR(-, Sub)
  VUSIM_TENSOR_OPERATOR(*, Mul)
  VUSIM_TENSOR_OPERATOR(/, Div)
  VUSIM_TENSOR_OPERATOR(&, And)
  VUSIM_TENSOR_OPERATOR(|, Or)
  VUSIM_TENSOR_COMPARISON(<, LT)
  VUSIM_TENSOR_COMPARISON(>, GT)
  VUSIM_TENSOR_COMPARISON(==, EQ)
  VUSIM_TENSOR_COMPARISON(<=, LE)
  VUSIM_TENSOR_COMPARISON(>=, GE)
  VUSIM_TENSOR_COMPARISON(!=, NE)
  void operator=(const vusim::abi::TensorFormula<T>& formula) {
    vusim::abi::assign(formula.opcode, view(), formula.src0, formula.src1, formula.at);
  }
  void operator=(vusim::abi::TensorComparison comparison) {
    comparison.call.dst = {view()};
    vusim::abi::issue_vector(comparison.call, comparison.at);
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return from(offset).view_.address; }
  uint32_t GetSize() const { return vusim::abi::elements_in<T>(view_.bytes); }
  uint32_t GetLength() const { return view_.bytes; }
  void SetSize(uint32_t elements) { view_.bytes = vusim::abi::bytes_in<T>(elements); }
  void SetBufferLen(uint32_t bytes) { view_.bytes = bytes; }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& base, uint32_t offset) {
    view_ = base[offset].view();
  }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  vusim::abi::Local view() const {
    vusim::abi::Local typed = view_;
    typed.type = vusim::abi::type_of<T>();
    return typed;
  }

 private:
  LocalTensor from(uint32_t offset) const {
    vusim::abi::Local rest = view_;
    // The device adds in 32 bits, so an offset that wrapped below zero steps back.
    const int64_t skipped = vusim::abi::bytes_in<T>(static_cast<int32_t>(offset));
    rest.address += skipped;
    rest.bytes -= skipped;
    return LocalTensor(rest);
  }

  vusim::abi::Local view_;
  ShapeInfo shape_;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  GlobalTensor() {}
  GlobalTensor(const vusim::abi::Global& view, uint64_t elements)
      : view_(view), elements_(elements) {
    view_.is_sized |= elements > 0;
  }

  void SetGlobalBuffer(T* buffer) {
    // As in the vendor's library, a cache hint outlasts the buffer.
    view_.base = const_cast<std::remove_cv_t<T>*>(buffer);
    view_.offset = 0;
    view_.is_sized = false;
    elements_ = 0;
  }
  void SetGlobalBuffer(T* buffer, uint64_t elements) {
    SetGlobalBuffer(buffer);
    view_.is_sized = true;
    elements_ = elements;
  }
  GlobalTensor operator[](uint64_t offset) const {
    vusim::abi::Global rest = view_;
    rest.offset += vusim::abi::bytes_in<T>(static_cast<int64_t>(offset));
    return {rest, elements_ > offset ? elements_ - offset : 0};
  }
  T GetValue(uint64_t index, VUSIM_CALLER) const { return (*this)(index, at).value(); }
  void SetValue(uint64_t index, T value, VUSIM_CALLER) { (*this)(index, at) = value; }
  void SetValue(uint64_t index, T value, VUSIM_CALLER) const {
    vusim::abi::note_liberty(vusim::abi::Liberty::ConstGlobal, at);
    (*this)(index, at) = value;
  }
  vusim::abi::ElementRef<T, vusim::abi::Global> operator()(uint64_t index, VUSIM_CALLER) const {
    return {(*this)[index].view(), at};
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    return {view_,
            static_cast<uint64_t>(vusim::abi::elements_in<U>(vusim::abi::bytes_in<T>(elements_)))};
  }
  T* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<T*>(static_cast<char*>(view_.base) + (*this)[offset].view_.offset);
  }
  uint64_t GetSize(VUSIM_CALLER) const {
    if (view_.base != nullptr && !view_.is_sized) vusim::abi::note_unset_size(at);
    return elements_;
  }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }
  template <CacheRwMode kAccesses = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    const bool bypass = mode == CacheMode::CACHE_MODE_DISABLE;
    if (kAccesses != CacheRwMode::WRITE) view_.reads_bypass = bypass;
    if (kAccesses != CacheRwMode::READ) view_.writes_bypass = bypass;
  }

  vusim::abi::Global view() const {
    vusim::abi::Global typed = view_;
    typed.type = vusim::abi::type_of<T>();
    return typed;
  }

 private:
  vusim::abi::Global view_;
  uint64_t elements_ = 0;
  ShapeInfo shape_;
};

template <class T>
T ReadGmByPassDCache(T* address, VUSIM_CALLER) {
  using namespace vusim::abi;
  return from_bits<T>(get_value_uncached(GlobalTensor<T>({address}, 1).view(), at));
}
template <class T>
void WriteGmByPassDCache(T* address, vusim::abi::Scalar<T> value, VUSIM_CALLER) {
  using namespace vusim::abi;
  set_value_uncached(GlobalTensor<T>({address}, 1).view(), to_bits(value), at);
}

// Counts up from address 0. Like the vendor's, it does not align what it hands out.
template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <class T>
  LocalTensor<T> Alloc(uint32_t elements, VUSIM_CALLER) {
    const LocalTensor<T> tensor(TPosition::VECCALC, next_, elements, at);
    next_ += vusim::abi::bytes_in<T>(elements);
    return tensor;
  }
  template <class T, uint32_t kElements>
  LocalTensor<T> Alloc(VUSIM_CALLER) {
    return Alloc<T>(kElements, at);
  }
  template <TPosition, class T>
  LocalTensor<T> Alloc(uint32_t elements, VUSIM_CALLER) {
    return Alloc<T>(elements, at);
  }
  template <TPosition, class T, uint32_t kElements>
  LocalTensor<T> Alloc(VUSIM_CALLER) {
    return Alloc<T>(kElements, at);
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC

#undef VUSIM_TENSOR_OPERATOR
#undef VUSIM_TENSOR_COMPARISON
