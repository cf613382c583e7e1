// The small helpers that the vendor's operator repositories take from their common base.
#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <type_traits>

#include "vusim_host/context.h"

namespace Ops::Base {

// A divisor of 0 gives back the dividend, which operators rely on.
template <class T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}
template <class T>
constexpr T CeilDiv(T value, T divisor) {
  if (divisor == 0) return value;
  return value / divisor + (value % divisor != 0 && (value < 0) == (divisor < 0) ? 1 : 0);
}
template <class T>
constexpr T CeilAlign(T value, T step) {
  return CeilDiv(value, step) * step;
}
template <class T>
constexpr T FloorAlign(T value, T step) {
  return FloorDiv(value, step) * step;
}

template <class T>
bool IsFloatEqual(T a, T b) {
  return a == b || std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

template <class Context>
uint32_t GetUbBlockSize(const Context& /*context*/) {
  return 32;
}
template <class Context>
uint32_t GetVRegSize(const Context& /*context*/) {
  return 256;
}
template <class Context>
uint32_t GetAivCoreNum(const Context& context) {
  return context->GetPlatformInfo()->GetCoreNum();
}
template <class Context>
uint32_t GetUbSize(const Context& context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<uint32_t>(bytes);
}
template <class Context>
bool IsRegbaseSocVersion(const Context& /*context*/) {
  return false;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOne{1};
  return shape.IsScalar() ? kOne : shape;
}

// What a message calls the operator, given its name or its context.
template <class Named>
std::string GetOpInfo(const Named& named) {
  if constexpr (std::is_convertible_v<Named, std::string>) {
    return named;
  } else {
    return named->GetNodeName();
  }
}
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) {
  return ge::TypeUtils::FormatToSerialString(format);
}
inline std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t index = 0; index < shape.GetDimNum(); ++index) {
    text += (index == 0 ? "" : ", ") + std::to_string(shape[index]);
  }
  return text + "]";
}

}  // namespace Ops::Base
