// A buffer's data in a file: NumPy's `.npy`, raw `.bin`, or text (`.txt`, `.csv`, `.tsv`).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "isa/diagnostic.h"
#include "isa/tensor.h"

namespace vusim {

inline constexpr Bytes kMaxDataFileBytes{std::int64_t{1} << 30};

enum class DataFormat : std::uint8_t { Npy, Raw, Text, Csv, Tsv };

// By the path's extension, in any letter case. A device such as /dev/stdout takes text.
Expected<DataFormat> data_format_of(const std::string& path);

struct LoadedData {
  Tensor values;  // of the buffer's type and shape
  Diagnostics warnings;
};

// In all of these `path` only names the bytes, and only the buffer's name, type and shape matter.
Expected<LoadedData> parse_npy(const std::string& path, std::string_view bytes,
                               const Buffer& buffer);
Expected<LoadedData> parse_raw(const std::string& path, std::string_view bytes,
                               const Buffer& buffer);
Expected<LoadedData> parse_text_data(const std::string& path, std::string_view bytes,
                                     const Buffer& buffer);
// Picks one of the above: NumPy's signature decides first, and then the extension.
Expected<LoadedData> parse_data(const std::string& path, std::string_view bytes,
                                const Buffer& buffer);

// Reading the bytes back gives the same bits, but for a NaN's payload in text.
std::string format_data(const Tensor& values, DataFormat format);
// The shortest decimal that reads back as the same element.
std::string element_text(const Tensor& values, std::int64_t index);
// "f32[256]", "f16[4, 100]"
std::string type_and_shape(DataType type, Shape shape);

}  // namespace vusim
