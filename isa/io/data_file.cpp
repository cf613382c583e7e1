#include "isa/io/data_file.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "isa/diagnostics/spelling.h"
#include "isa/io/archives.h"
#include "isa/io/conversion.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

struct Extension {
  std::string_view text;
  DataFormat format;
};

constexpr Extension kExtensions[] = {{".npy", DataFormat::Npy},
                                     {".bin", DataFormat::Raw},
                                     {".txt", DataFormat::Text},
                                     {".csv", DataFormat::Csv},
                                     {".tsv", DataFormat::Tsv}};

struct ArchiveKind {
  std::string_view extension;
  Expected<DataFile> (*read)(const TensorRequest&);
};

constexpr ArchiveKind kArchiveKinds[] = {{".npz", read_npz}, {".safetensors", read_safetensors}};

// A matrix has a line for each row, and a vector one for each element.
std::string format_text_data(const Tensor& values, char separator) {
  const std::int64_t per_line = values.shape.matrix ? values.shape.columns : 1;
  std::string text;
  for (std::int64_t index = 0; index < values.size(); ++index) {
    text += element_text(values, index);
    text += (index + 1) % per_line == 0 ? '\n' : separator;
  }
  return text;
}

}  // namespace

Expected<DataFormat> data_format_of(const std::string& path) {
  const std::string name = lower_case(path);
  for (const Extension& extension : kExtensions) {
    if (name.ends_with(extension.text)) return extension.format;
  }
  if (path.starts_with("/dev/")) return DataFormat::Text;
  for (const ArchiveKind& kind : kArchiveKinds) {
    if (!name.ends_with(kind.extension)) continue;
    return data_error(path, fmt::format("{} files are read, but not written", kind.extension),
                      "save each buffer as .npy");
  }
  return data_error(path, "the file's name does not tell its format",
                    "use a .npy, .bin, .txt, .csv or .tsv file, or as an input also .npz or "
                    ".safetensors; from another format, such as .pt, export it with numpy.save");
}

Expected<DataFile> read_data_file(const std::string& path, const std::string& buffer) {
  const std::string name = lower_case(path);
  std::error_code unreadable;
  const bool names_a_file = std::filesystem::exists(path, unreadable);
  for (const ArchiveKind& kind : kArchiveKinds) {
    // A tensor's name may have a colon too.
    const std::size_t at = name.find(fmt::format("{}:", kind.extension));
    if (at != std::string::npos && !names_a_file) {
      const std::size_t colon = at + kind.extension.size();
      return kind.read({path.substr(0, colon), path.substr(colon + 1)});
    }
    if (name.ends_with(kind.extension)) return kind.read({path, buffer, true});
  }
  if (std::optional<DataFile> plain = read_plain_npy(path)) return std::move(*plain);
  Expected<std::string> bytes = read_file(path, kMaxDataFileBytes);
  if (!bytes) return bytes.errors();
  return DataFile{path, std::move(*bytes)};
}

Expected<LoadedData> parse_raw(const std::string& path, std::string_view bytes,
                               const Buffer& buffer) {
  const Bytes needed = size_of(buffer.type) * buffer.shape.elements();
  if (std::ssize(bytes) != needed.count()) {
    Diagnostic error = misfit(path, fmt::format("{} bytes", bytes.size()), buffer);
    error.message += fmt::format(" in {} bytes", needed.count());
    error.notes.emplace_back("a .bin file has the buffer's type, little-endian, with dense rows");
    return error;
  }
  const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
  return LoadedData{{buffer.type, buffer.shape, std::vector(first, first + bytes.size())}, {}};
}

Expected<LoadedData> parse_data(const std::string& path, std::string_view bytes,
                                const Buffer& buffer) {
  if (bytes.starts_with(kNpySignature)) return parse_npy(path, bytes, buffer);
  const Expected<DataFormat> format = data_format_of(path);
  if (!format) return format.errors();
  if (*format == DataFormat::Npy) return parse_npy(path, bytes, buffer);
  if (*format == DataFormat::Raw) return parse_raw(path, bytes, buffer);
  return parse_text_data(path, bytes, buffer);
}

std::optional<Diagnostic> write_data_file(const std::string& path, const Tensor& values) {
  const Expected<DataFormat> format = data_format_of(path);
  if (!format) return format.errors().front();
  if (*format == DataFormat::Npy) return write_npy(path, values);
  if (*format == DataFormat::Raw) return write_file(path, values.bytes.as_text());
  const char separator = *format == DataFormat::Csv ? ',' : *format == DataFormat::Tsv ? '\t' : ' ';
  return write_file(path, format_text_data(values, separator));
}

std::string element_text(const Tensor& values, std::int64_t index) {
  if (!is_float(values.type))
    return std::to_string(decode_integer(values.type, values.bits(index)));
  const double value = values.value(index);
  return std::isnan(value) ? "nan" : fmt::format("{}", static_cast<float>(value));
}

std::string type_and_shape(DataType type, Shape shape) {
  return fmt::format("{}{}", name_of(type), bracketed(shape.dimensions()));
}

}  // namespace vusim
