// The .safetensors format: a header's length in eight bytes, the header as JSON, then the elements,
// little-endian and in C order.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "isa/io/archives.h"
#include "isa/io/conversion.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

constexpr std::int64_t kHeaderLengthBytes = sizeof(std::uint64_t);
constexpr std::uint64_t kLongestHeader = 100'000'000;  // the format's own limit
constexpr std::size_t kMostStoredDimensions = 64;      // NumPy's

struct StoredType {
  std::string_view name;
  std::string_view npy_code;  // it ends in the size
};

constexpr StoredType kStoredTypes[] = {{"F16", "f2"},  {"BF16", "V2"}, {"F32", "f4"}, {"F64", "f8"},
                                       {"BOOL", "b1"}, {"I8", "i1"},   {"U8", "u1"},  {"I16", "i2"},
                                       {"U16", "u2"},  {"I32", "i4"},  {"U32", "u4"}, {"I64", "i8"},
                                       {"U64", "u8"}};

Diagnostic broken_safetensors(const std::string& path, std::string_view problem) {
  return data_error(path, fmt::format("this is not a valid .safetensors file: {}", problem),
                    "copy it again if it was cut short, or save the tensors with save_file");
}

struct SafetensorsHeader {
  nlohmann::json tensors;
  std::int64_t data_begin = 0;
  std::int64_t data_size = 0;
};

Expected<SafetensorsHeader> read_safetensors_header(const std::string& path) {
  const Expected<FilePart> start = read_file_part(path, 0, kHeaderLengthBytes);
  if (!start) return start.errors();
  if (start->bytes == "version ") {
    return data_error(path, "the file is only a Git LFS pointer", "fetch it with git lfs pull");
  }
  if (start->file_size < kHeaderLengthBytes) return broken_safetensors(path, "it has no header");
  std::uint64_t length = 0;
  std::memcpy(&length, start->bytes.data(), sizeof length);
  if (length > std::min<std::uint64_t>(kLongestHeader, start->file_size - kHeaderLengthBytes)) {
    return broken_safetensors(path, fmt::format("it has {} bytes, and promises a header of {}",
                                                start->file_size, length));
  }
  const Expected<FilePart> text =
      read_file_part(path, kHeaderLengthBytes, static_cast<std::int64_t>(length));
  if (!text) return text.errors();
  nlohmann::json tensors = nlohmann::json::parse(text->bytes, nullptr, /*allow_exceptions=*/false);
  if (!tensors.is_object()) return broken_safetensors(path, "its header is no JSON object");
  tensors.erase("__metadata__");
  const std::int64_t data_begin = kHeaderLengthBytes + static_cast<std::int64_t>(length);
  return SafetensorsHeader{std::move(tensors), data_begin, start->file_size - data_begin};
}

// Nothing unless the field is a list of whole numbers from 0 up.
std::optional<std::vector<std::int64_t>> sizes_in(const nlohmann::json& entry, const char* field) {
  const auto list = entry.find(field);
  if (list == entry.end() || !list->is_array()) return std::nullopt;
  std::vector<std::int64_t> sizes;
  for (const nlohmann::json& item : *list) {
    if (!item.is_number_unsigned() || item.get<std::int64_t>() < 0) return std::nullopt;
    sizes.push_back(item.get<std::int64_t>());
  }
  return sizes;
}

Expected<std::string> tensor_as_npy(const TensorRequest& request, const SafetensorsHeader& header,
                                    const std::string& name) {
  const std::string& path = request.file;
  const nlohmann::json& entry = header.tensors[name];
  const auto dimensions = sizes_in(entry, "shape");
  const auto offsets = sizes_in(entry, "data_offsets");
  if (!dimensions || dimensions->size() > kMostStoredDimensions || !offsets ||
      offsets->size() != 2 || !entry.contains("dtype") || !entry["dtype"].is_string()) {
    return broken_safetensors(path, fmt::format("'{}' lacks a type, a shape or its offsets", name));
  }
  const auto& type_name = entry["dtype"].get_ref<const std::string&>();
  const StoredType* type = std::ranges::find(kStoredTypes, type_name, &StoredType::name);
  if (type == std::end(kStoredTypes)) {
    return data_error(path, fmt::format("'{}' has the type {}, which is not read", name, type_name),
                      "convert it first, as with tensor.to(torch.float16)");
  }
  double needed = type->npy_code.back() - '0';
  for (const std::int64_t extent : *dimensions) needed *= static_cast<double>(extent);
  const std::int64_t size = offsets->back() - offsets->front();
  if (static_cast<double>(size) != needed) {
    return broken_safetensors(
        path, fmt::format("'{}' is {}{}, which takes {} bytes, but its offsets span {}", name,
                          type_name, bracketed(*dimensions), needed, size));
  }
  if (offsets->back() > header.data_size) {
    return broken_safetensors(path, fmt::format("'{}' ends at byte {} of the data, which has {}",
                                                name, offsets->back(), header.data_size));
  }
  if (size > kMaxDataFileBytes.count()) return request.too_large(name);
  Expected<FilePart> data = read_file_part(path, header.data_begin + offsets->front(), size);
  if (!data) return data.errors();
  return npy_header(type->npy_code, *dimensions) + data->bytes;
}

}  // namespace

Expected<DataFile> read_safetensors(const TensorRequest& request) {
  const Expected<SafetensorsHeader> header = read_safetensors_header(request.file);
  if (!header) return header.errors();
  std::vector<std::string> names;
  for (const auto& item : header->tensors.items()) names.push_back(item.key());
  const Expected<std::size_t> chosen = request.choose(names);
  if (!chosen) return chosen.errors();
  Expected<std::string> bytes = tensor_as_npy(request, *header, names[*chosen]);
  if (!bytes) return bytes.errors();
  return DataFile{fmt::format("{}:{}", request.file, names[*chosen]), std::move(*bytes)};
}

}  // namespace vusim
