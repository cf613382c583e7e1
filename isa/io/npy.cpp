// NumPy's .npy format, versions 1 to 3: a signature, a Python dict literal, then the elements.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <filesystem>

#include "isa/io/conversion.h"
#include "isa/io/descriptor.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

constexpr std::size_t kNpyVersionBytes = 2;
constexpr int kNewestNpyVersion = 3;
constexpr std::size_t kNpyAlignment = 64;
constexpr std::size_t kMaxNpyDimensions = 64;
constexpr std::int64_t kLongestPlainHeader = 4096;

// Types that no buffer has are decoded here.
struct NpyType {
  std::string_view code;  // kind and size, without the byte order
  std::optional<DataType> type;
  long double (*decode_bits)(std::uint64_t bits) = nullptr;

  [[nodiscard]] std::size_t size() const { return code.back() - '0'; }
};

constexpr NpyType kNpyTypes[] = {
    {"f2", DataType::F16},
    {"f4", DataType::F32},
    {"i1", DataType::I8},
    {"u1", DataType::U8},
    {"b1", DataType::U8},
    {"i2", DataType::I16},
    {"u2", DataType::U16},
    {"i4", DataType::I32},
    {"u4", DataType::U32},
    {"i8", DataType::I64},
    {"V2", DataType::Bf16},  // as the ml_dtypes package saves it
    {"f8", std::nullopt,
     [](std::uint64_t bits) -> long double { return std::bit_cast<double>(bits); }},
    {"u8", std::nullopt, [](std::uint64_t bits) { return static_cast<long double>(bits); }},
};

struct NpyArray {
  const NpyType* type = nullptr;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::int64_t> dimensions;
  std::string_view data;
};

std::uint64_t read_unsigned(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const unsigned char byte = bytes[big_endian ? index : bytes.size() - 1 - index];
    value = value << 8 | byte;
  }
  return value;
}

std::string_view skip_any(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// The rest of the dict, from the value of `key` on.
std::string_view dict_value(std::string_view dict, std::string_view key) {
  const std::size_t at = dict.find(key);
  if (at == std::string_view::npos) return {};
  return skip_any(skip_any(dict.substr(at + key.size()), "'\""), ": ");
}

std::optional<std::vector<std::int64_t>> parse_dimensions(std::string_view tuple) {
  if (!tuple.starts_with('(')) return std::nullopt;
  std::vector<std::int64_t> dimensions;
  for (tuple = skip_any(tuple.substr(1), " "); !tuple.starts_with(')');) {
    std::int64_t size = -1;
    const char* end = std::from_chars(tuple.data(), tuple.data() + tuple.size(), size).ptr;
    if (size < 0 || dimensions.size() == kMaxNpyDimensions) return std::nullopt;
    dimensions.push_back(size);
    tuple = skip_any(tuple.substr(end - tuple.data()), "L, ");  // Python 2 wrote `256L`
  }
  return dimensions;
}

Diagnostic broken_npy(const std::string& path, std::string_view problem) {
  return data_error(path, fmt::format("this is not a valid .npy file: {}", problem),
                    "save the array with numpy.save");
}

Expected<NpyArray> parse_dict(const std::string& path, std::string_view dict) {
  NpyArray array;
  std::string_view code = skip_any(dict_value(dict, "descr"), "'\"");
  code = code.substr(0, code.find_first_of("'\""));
  const std::string_view order = dict_value(dict, "fortran_order");
  std::optional<std::vector<std::int64_t>> dimensions = parse_dimensions(dict_value(dict, "shape"));
  array.fortran_order = order.starts_with("True");
  if (code.empty() || !dimensions || !(array.fortran_order || order.starts_with("False"))) {
    return broken_npy(path, "its header lacks a type, an order or a shape");
  }
  array.dimensions = std::move(*dimensions);
  array.big_endian = code.starts_with('>');
  array.type = std::ranges::find(kNpyTypes, skip_any(code, "<>|="), &NpyType::code);
  if (array.type == std::end(kNpyTypes)) {
    return data_error(path,
                      fmt::format("the array's type '{}' is not a real or an integer of up to 64 "
                                  "bits",
                                  code.starts_with('[') ? "structured" : code),
                      "convert it first, as with array.astype(numpy.float32)");
  }
  return array;
}

Expected<NpyArray> parse_npy_header(const std::string& path, std::string_view bytes) {
  if (bytes.starts_with("PK")) {
    return data_error(path, "this is not a .npy file but an archive, as numpy.savez writes",
                      "end its name in .npz");
  }
  if (!bytes.starts_with(kNpySignature)) return broken_npy(path, "it lacks NumPy's signature");
  bytes.remove_prefix(kNpySignature.size());
  if (bytes.empty() || bytes.front() < 1 || bytes.front() > kNewestNpyVersion) {
    return broken_npy(path, "its version is not 1, 2 or 3");
  }
  const std::size_t length_bytes = bytes.front() == 1 ? 2 : 4;
  const std::size_t start = kNpyVersionBytes + length_bytes;
  if (bytes.size() < start) return broken_npy(path, "its header is cut short");
  const std::size_t length = read_unsigned(bytes.substr(kNpyVersionBytes, length_bytes), false);
  if (bytes.size() < start + length) return broken_npy(path, "its header is cut short");
  Expected<NpyArray> array = parse_dict(path, bytes.substr(start, length));
  if (array) array->data = bytes.substr(start + length);
  return array;
}

std::string tuple_text(const std::vector<std::int64_t>& dimensions) {
  std::string text;
  for (const std::int64_t size : dimensions)
    text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
  return fmt::format("({}{})", text, dimensions.size() == 1 ? "," : "");
}

// A header may claim more than an integer holds.
double elements_of(const NpyArray& array) {
  double elements = 1;
  for (const std::int64_t size : array.dimensions) elements *= static_cast<double>(size);
  return elements;
}

bool is_as_in_memory(const NpyArray& array) { return !array.big_endian && !array.fortran_order; }

// Where Fortran order, in which the first index runs fastest, puts an element.
std::int64_t fortran_place(std::span<const std::int64_t> dimensions, std::int64_t index) {
  std::int64_t place = 0;
  for (auto extent = dimensions.rbegin(); extent != dimensions.rend(); ++extent) {
    place = place * *extent + index % *extent;
    index /= *extent;
  }
  return place;
}

// The file has the buffer's shape or is flat, or one of the two is the other's rows.
bool has_shape(const NpyArray& array, const Shape& shape) {
  const std::vector<std::int64_t> dimensions = squeezed(array.dimensions);
  const bool rows_merge = dimensions.size() > 2 && shape.rank() <= 2 &&
                          array.dimensions.back() == shape.columns &&
                          elements_of(array) == static_cast<double>(shape.elements());
  return rows_merge || dimensions == squeezed(shape.dimensions()) ||
         dimensions == squeezed({shape.rows, shape.columns}) ||
         dimensions == squeezed({shape.elements()});
}

Diagnostic shape_misfit(const std::string& path, const NpyArray& array, const Buffer& buffer) {
  return misfit(
      path, fmt::format("{} values in shape {}", elements_of(array), tuple_text(array.dimensions)),
      buffer);
}

Diagnostic bits_or_numbers(const std::string& path, const NpyType& type, const Buffer& buffer,
                           std::uint64_t bits) {
  const DataType stored = type.type.value_or(DataType::U16);
  return data_error(
      path,
      fmt::format("the file holds 16-bit integers, but {} is {}: {} may be that number, or the "
                  "bits of {}",
                  buffer.name, name_of(buffer.type), decode_integer(stored, bits),
                  decode(buffer.type, bits)),
      fmt::format("save bits as array.view('{}'), and numbers as array.astype('float32')",
                  buffer.type == DataType::Bf16 ? "V2" : "float16"));
}

long double npy_value(const NpyType& type, std::uint64_t bits) {
  if (!type.type) return type.decode_bits(bits);
  if (is_float(*type.type)) return decode(*type.type, bits);
  return static_cast<long double>(decode_integer(*type.type, bits));
}

Expected<LoadedData> convert_npy(const std::string& path, const NpyArray& array,
                                 const Buffer& buffer) {
  const NpyType& type = *array.type;
  const Shape shape = buffer.shape;
  const auto bits_at = [&](std::int64_t index) {
    const std::int64_t place = array.fortran_order ? fortran_place(array.dimensions, index) : index;
    return read_unsigned(array.data.substr(place * type.size(), type.size()), array.big_endian);
  };
  if (type.type == buffer.type) {
    // By bits, which keeps a NaN's payload.
    Tensor values = Tensor::shareable(buffer.type, shape);
    if (is_as_in_memory(array)) {
      std::ranges::copy(std::as_bytes(std::span(array.data)), values.bytes.begin());
    } else {
      for (std::int64_t index = 0; index < values.size(); ++index)
        values.set_bits(index, bits_at(index));
    }
    return LoadedData{std::move(values), {}};
  }
  Conversion conversion(buffer, Conversion::Source::Binary);
  const bool is_short_integer = type.type == DataType::I16 || type.type == DataType::U16;
  for (std::int64_t index = 0; index < shape.elements(); ++index) {
    const std::uint64_t bits = bits_at(index);
    const long double value = npy_value(type, bits);
    if (is_short_integer && could_be_float_bits(value, buffer.type)) {
      return bits_or_numbers(path, type, buffer, bits);
    }
    conversion.set(index, value);
  }
  return conversion.finish(path);
}

// Into an open file, without passing through this process. False if it could not give all.
bool copy_file_part(const std::string& path, std::size_t offset, std::size_t count, int into) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  for (auto at = static_cast<off_t>(offset); count > 0;) {
    const ssize_t copied = sendfile(into, file.get(), &at, count);
    if (copied <= 0) return false;
    count -= copied;
  }
  return true;
}

Tensor widened_to_f32(const Tensor& values) {
  Tensor wide = Tensor::zeros(DataType::F32, values.shape);
  for (std::int64_t index = 0; index < values.size(); ++index) {
    wide.set_value(index, values.value(index));
  }
  return wide;
}

}  // namespace

Expected<LoadedData> parse_npy(const std::string& path, std::string_view bytes,
                               const Buffer& buffer) {
  const Expected<NpyArray> array = parse_npy_header(path, bytes);
  if (!array) return array.errors();
  if (!has_shape(*array, buffer.shape)) return shape_misfit(path, *array, buffer);
  const std::size_t needed = buffer.shape.elements() * array->type->size();
  if (array->data.size() != needed) {
    return broken_npy(path, fmt::format("its header promises {} bytes of data, and {} follow",
                                        needed, array->data.size()));
  }
  return convert_npy(path, *array, buffer);
}

Expected<Tensor> npy_layout(const std::string& path, std::string_view bytes) {
  const Expected<NpyArray> array = parse_npy_header(path, bytes);
  if (!array) return array.errors();
  const auto elements = static_cast<std::int64_t>(array->data.size() / array->type->size());
  const DataType fallback = array->type->code == "u8" ? DataType::I64 : DataType::F32;
  const std::vector<std::int64_t>& dimensions = array->dimensions;
  if (elements_of(*array) != static_cast<double>(elements)) {
    return broken_npy(path, fmt::format("its header promises {} values, and {} follow",
                                        elements_of(*array), elements));
  }
  Shape shape{1, elements};
  if (dimensions.size() > 1 && elements > 0) {
    shape = std::ssize(dimensions) <= kMaxRank
                ? Shape::of(dimensions)
                : Shape{elements / dimensions.back(), dimensions.back(), true};
  }
  return Tensor{array->type->type.value_or(fallback), shape};
}

std::string npy_header(std::string_view type, const std::vector<std::int64_t>& dimensions) {
  std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 type.ends_with('1') ? '|' : '<', type, tuple_text(dimensions));
  const std::size_t before_dict = kNpySignature.size() + kNpyVersionBytes + sizeof(std::uint16_t);
  dict.resize(align_up(before_dict + dict.size() + 1, kNpyAlignment) - before_dict - 1, ' ');
  dict += '\n';

  std::string header(kNpySignature);
  header += {'\1', '\0', static_cast<char>(dict.size()), static_cast<char>(dict.size() >> 8)};
  return header + dict;
}

std::optional<DataFile> read_plain_npy(const std::string& path) {
  std::error_code unreadable;
  const std::uintmax_t size = std::filesystem::file_size(path, unreadable);
  if (unreadable || size < kBytesWorthSharing || size > kMaxDataFileBytes.count())
    return std::nullopt;
  Expected<FilePart> head = read_file_part(path, 0, kLongestPlainHeader);
  if (!head) return std::nullopt;
  const Expected<NpyArray> array = parse_npy_header(path, head->bytes);
  if (!array || !is_as_in_memory(*array) || !array->type->type ||
      std::ssize(array->dimensions) > kMaxRank) {
    return std::nullopt;
  }
  const std::size_t start = head->bytes.size() - array->data.size();
  if (elements_of(*array) * static_cast<double>(array->type->size()) !=
      static_cast<double>(size - start)) {
    return std::nullopt;
  }
  Tensor values = Tensor::shareable(*array->type->type, Shape::of(array->dimensions));
  const SharedPages* pages = values.bytes.shared();
  if (pages == nullptr || !copy_file_part(path, start, pages->bytes.size(), pages->descriptor))
    return std::nullopt;
  return DataFile{path, head->bytes.substr(0, start),
                  std::make_shared<const Tensor>(std::move(values))};
}

std::optional<Diagnostic> write_npy(const std::string& path, const Tensor& values) {
  if (values.type == DataType::Bf16) return write_npy(path, widened_to_f32(values));
  const NpyType& type = *std::ranges::find(kNpyTypes, std::optional(values.type), &NpyType::type);
  return write_file_of_parts(
      path, {npy_header(type.code, values.shape.dimensions()), values.bytes.as_text()});
}

}  // namespace vusim
