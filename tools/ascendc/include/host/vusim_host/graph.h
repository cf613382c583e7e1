// The types, formats and status codes by which an operator's host code describes tensors. The
// numbers of types and formats are the vendor's, since tiling keys and tiling data carry them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// X(name, number, bits, the kernel's C++ type)
#define VUSIM_GRAPH_TYPES(X)    \
  X(FLOAT, 0, 32, "float")      \
  X(FLOAT16, 1, 16, "half")     \
  X(INT8, 2, 8, "int8_t")       \
  X(INT32, 3, 32, "int32_t")    \
  X(UINT8, 4, 8, "uint8_t")     \
  X(INT16, 6, 16, "int16_t")    \
  X(UINT16, 7, 16, "uint16_t")  \
  X(UINT32, 8, 32, "uint32_t")  \
  X(INT64, 9, 64, "int64_t")    \
  X(UINT64, 10, 64, "uint64_t") \
  X(DOUBLE, 11, 64, "double")   \
  X(BOOL, 12, 8, "bool")        \
  X(STRING, 13, 0, "")          \
  X(COMPLEX64, 16, 64, "")      \
  X(COMPLEX128, 17, 128, "")    \
  X(QINT8, 18, 8, "")           \
  X(QINT16, 19, 16, "")         \
  X(QINT32, 20, 32, "")         \
  X(QUINT8, 21, 8, "")          \
  X(QUINT16, 22, 16, "")        \
  X(BF16, 27, 16, "bfloat16_t") \
  X(UNDEFINED, 28, 0, "")       \
  X(INT4, 29, 4, "int4b_t")     \
  X(UINT1, 30, 1, "uint8_t")    \
  X(COMPLEX32, 33, 32, "")      \
  X(HIFLOAT8, 34, 8, "")        \
  X(FLOAT8_E5M2, 35, 8, "")     \
  X(FLOAT8_E4M3FN, 36, 8, "")   \
  X(FLOAT8_E8M0, 37, 8, "")     \
  X(FLOAT4_E2M1, 40, 4, "")     \
  X(FLOAT4_E1M2, 41, 4, "")

#define VUSIM_ENUMERATOR(name, number, ...) DT_##name = (number),
#define VUSIM_C_ENUMERATOR(name, number, ...) C_DT_##name = (number),
#define VUSIM_TYPE_ROW(name, number, bits, cpp) {ge::DT_##name, "DT_" #name, bits, cpp},

enum C_DataType { VUSIM_GRAPH_TYPES(VUSIM_C_ENUMERATOR) };

namespace ge {

enum DataType { VUSIM_GRAPH_TYPES(VUSIM_ENUMERATOR) DT_MAX };

enum Format {
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_FRACTAL_Z = 4,
  FORMAT_HWCN = 16,
  FORMAT_C1HWNCoC0 = 25,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
  FORMAT_DHWCN = 31,
  FORMAT_NDC1HWC0 = 32,
  FORMAT_FRACTAL_Z_3D = 33,
  FORMAT_RESERVED = 40,
  FORMAT_NCL = 47,
  FORMAT_MAX = 0xFF,
};

using graphStatus = uint32_t;
using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = GRAPH_PARAM_INVALID + 1;
constexpr graphStatus GRAPH_NULL_PTR = GRAPH_PARAM_INVALID + 2;
constexpr graphStatus SUCCESS = GRAPH_SUCCESS;
constexpr graphStatus FAILED = GRAPH_FAILED;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
// The size of a type narrower than a byte is this plus its bits.
constexpr int32_t kDataTypeSizeBitOffset = 1000;

}  // namespace ge

namespace vusim::host {

struct GraphType {
  ge::DataType type;
  const char* name;
  int bits;
  std::string_view cpp_name;  // empty if no kernel here can have it
};

inline GraphType describe(ge::DataType type) {
  constexpr GraphType kTypes[] = {VUSIM_GRAPH_TYPES(VUSIM_TYPE_ROW)};
  for (const GraphType& known : kTypes) {
    if (known.type == type) return known;
  }
  return {type, "DT_UNDEFINED", 0, ""};
}

// The formats that only name the axes of plain rows, each with a letter. Empty for any other.
constexpr std::string_view axes_of(ge::Format format) {
  constexpr std::pair<ge::Format, std::string_view> kPlain[] = {{ge::FORMAT_NCHW, "NCHW"},
                                                                {ge::FORMAT_NHWC, "NHWC"},
                                                                {ge::FORMAT_NCDHW, "NCDHW"},
                                                                {ge::FORMAT_NDHWC, "NDHWC"},
                                                                {ge::FORMAT_NCL, "NCL"}};
  for (const auto& [known, axes] : kPlain) {
    if (known == format) return axes;
  }
  return "";
}

}  // namespace vusim::host

namespace ge {

inline int GetSizeByDataType(DataType type) {
  const int bits = vusim::host::describe(type).bits;
  if (bits == 0) return -1;
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline int64_t GetSizeInBytes(int64_t elements, DataType type) {
  return (elements * vusim::host::describe(type).bits + 7) / 8;
}

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & FORMAT_MAX; }

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text) {}

  [[nodiscard]] const char* GetString() const { return text_.c_str(); }

 private:
  std::string text_;
};

struct TypeUtils {
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    bytes = static_cast<uint32_t>(GetSizeByDataType(type));
    return GetSizeByDataType(type) > 0;
  }
  static std::string DataTypeToSerialString(DataType type) {
    return vusim::host::describe(type).name;
  }
  static std::string FormatToSerialString(Format format) {
    const std::string axes(format == FORMAT_ND ? "ND" : vusim::host::axes_of(format));
    return axes.empty() ? "format " + std::to_string(format) : axes;
  }
  static AscendString DataTypeToAscendString(DataType type) {
    return DataTypeToSerialString(type).c_str();
  }
  static AscendString FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
  }
};

}  // namespace ge
