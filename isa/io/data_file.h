// A buffer's data in a file: NumPy's `.npy`, raw `.bin`, text (`.txt`, `.csv`, `.tsv`), or a
// tensor of an archive (`.npz`, `.safetensors`).
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/tensor.h"

namespace vusim {

inline constexpr Bytes kMaxDataFileBytes{std::int64_t{1} << 30};

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

enum class DataFormat : std::uint8_t { Npy, Raw, Text, Csv, Tsv };

// By the path's extension, in any letter case. A device such as /dev/stdout takes text.
Expected<DataFormat> data_format_of(const std::string& path);

struct DataFile {
  std::string path;   // for messages; `FILE:NAME` for a tensor of an archive
  std::string bytes;  // such a tensor is given as a .npy file
  // The elements of a large .npy file that needs no conversion; `bytes` is then only its header.
  std::shared_ptr<const Tensor> array;
};

// `path` is FILE, or FILE:NAME for an archive. Without a NAME, an archive gives the tensor named
// `buffer` or its only one.
Expected<DataFile> read_data_file(const std::string& path, const std::string& buffer);

// Nothing unless the file is such a one.
std::optional<DataFile> read_plain_npy(const std::string& path);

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

// The type and shape that a .npy file's array calls for, without its elements. Beyond kMaxRank
// dimensions the leading ones merge into rows; f64 becomes f32.
Expected<Tensor> npy_layout(const std::string& path, std::string_view bytes);

// What precedes little-endian elements in C order. `type` is NumPy's kind and size, such as "f4".
std::string npy_header(std::string_view type, const std::vector<std::int64_t>& dimensions);
// NumPy has no bf16, so a .npy holds it as f32.
std::optional<Diagnostic> write_npy(const std::string& path, const Tensor& values);
std::optional<Diagnostic> write_data_file(const std::string& path, const Tensor& values);
// An integer, or the shortest decimal that gives the same f32.
std::string element_text(const Tensor& values, std::int64_t index);
// "f32[256]", "f16[4, 100]"
std::string type_and_shape(DataType type, Shape shape);

}  // namespace vusim
