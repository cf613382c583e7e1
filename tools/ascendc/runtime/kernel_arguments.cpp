#include "tools/ascendc/runtime/kernel_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "isa/asm/assembler.h"
#include "isa/io/data_file.h"
#include "tools/options/arguments.h"

namespace vusim::abi {
namespace {

using Kind = Parameter::Kind;

constexpr int kHexadecimal = 16;
constexpr int kDecimal = 10;

bool takes_buffer(const Parameter& parameter) { return parameter.kind <= Kind::Global; }

Diagnostic refuse_argument(const ArgumentText& text, const std::string& reason) {
  return usage_error(fmt::format("{}={}: {}", text.name, text.value.value_or(""), reason),
                     fmt::format("give {} {}", text.name, expected_value(text.parameter)));
}

template <class Number, class... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// The bits of a number of the given kind and size; nothing if the text is none, or does not fit.
std::optional<std::uint64_t> parse_bits(std::string_view text, const Parameter& kind) {
  if (kind.kind == Kind::Real) {
    const std::optional<double> real = parse_whole<double>(text);
    if (!real) return std::nullopt;
    return kind.size == sizeof(double) ? std::bit_cast<std::uint64_t>(*real)
                                       : encode(static_cast<DataType>(kind.type), *real);
  }
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const std::optional<std::uint64_t> magnitude =
      text.starts_with("0x") ? parse_whole<std::uint64_t>(text.substr(2), kHexadecimal)
                             : parse_whole<std::uint64_t>(text, kDecimal);
  const std::uint64_t all = low_bits(static_cast<std::int64_t>(kind.size) * bits_of(DataType::U8));
  const std::uint64_t most = kind.kind == Kind::Signed ? all / 2 + negative : negative ? 0 : all;
  if (!magnitude || *magnitude > most) return std::nullopt;
  return negative ? 0 - *magnitude : *magnitude;
}

std::optional<Parameter> field_kind(std::string_view name) {
  if (name == "u64") return Parameter{Kind::Unsigned, Type::I64, sizeof(std::uint64_t)};
  if (name == "f64") return Parameter{Kind::Real, Type::I64, sizeof(double)};
  const std::optional<DataType> type = find_data_type(name);
  if (!type || *type == DataType::I4) return std::nullopt;
  const Kind kind = is_float(*type)      ? Kind::Real
                    : is_unsigned(*type) ? Kind::Unsigned
                                         : Kind::Signed;
  return Parameter{kind, static_cast<Type>(*type),
                   static_cast<std::size_t>(size_of(*type).count())};
}

void append_aligned(std::vector<std::byte>& bytes, std::uint64_t bits, std::size_t size) {
  const std::size_t offset = align_up(std::ssize(bytes), static_cast<std::int64_t>(size));
  bytes.resize(offset + size);
  std::memcpy(bytes.data() + offset, &bits, size);
}

Tensor byte_tensor(std::vector<std::byte> bytes) {
  return {DataType::U8, {.columns = std::ssize(bytes)}, std::move(bytes)};
}

// `u32:64,1000,f32:1e-6`, laid out as a C struct. A field without a type has that of the last.
Expected<Tensor> pack_fields(const ArgumentText& text) {
  std::vector<std::byte> bytes;
  std::optional<Parameter> kind;
  std::size_t alignment = 1;
  for (std::string_view rest = *text.value; !rest.empty();) {
    std::string_view field = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    if (const std::size_t colon = field.find(':'); colon != std::string_view::npos) {
      kind = field_kind(field.substr(0, colon));
      field.remove_prefix(colon + 1);
    }
    if (!kind) return refuse_argument(text, fmt::format("'{}' has no known type before it", field));
    const std::optional<std::uint64_t> bits = parse_bits(field, *kind);
    if (!bits) return refuse_argument(text, fmt::format("'{}' is no value of its type", field));
    append_aligned(bytes, *bits, kind->size);
    alignment = std::max(alignment, kind->size);
  }
  bytes.resize(align_up(std::ssize(bytes), static_cast<std::int64_t>(alignment)));
  return byte_tensor(std::move(bytes));
}

Buffer dense_buffer(const ArgumentText& text, DataType type, Shape shape) {
  const Bytes size = size_of(type) * shape.elements();
  const bool local = text.parameter.kind == Kind::Local;
  return {.name = text.name,
          .space = local ? Space::Ub : Space::Gm,
          .type = type,
          .shape = shape,
          .pitch = shape.columns,
          .bytes = {Bytes{0}, local ? align_up(size, kBlockBytes) : size}};
}

// The assembler reads the declaration, so that it means what it means in a program.
Expected<ArgumentData> declare_buffer(const ArgumentText& text, std::uint64_t seed) {
  const bool local = text.parameter.kind == Kind::Local;
  if (text.value->find_first_of("\r\n") != std::string::npos) {
    return refuse_argument(text, "a declaration is one line");
  }
  const Expected<Source> source =
      parse_text(text.name, fmt::format(".buf buffer {} {}\n", local ? "ub" : "gm", *text.value));
  if (!source) return refuse_argument(text, source.errors().front().message);
  const Assembly assembly = assemble(*source);
  if (has_errors(assembly.diagnostics))
    return refuse_argument(text, assembly.diagnostics.front().message);
  ArgumentData result{.buffer = assembly.program.trace.buffers.front(),
                      .placed = text.value->find('@') != std::string::npos};
  Buffer& buffer = *result.buffer;
  buffer.name = text.name;
  buffer.site = SiteId::None;
  if (buffer.initialised) result.data = generate(assembly.program.data.front(), buffer, seed);
  return result;
}

// Without a declaration, a .npy file tells its type and shape, and a raw one its size.
Expected<Buffer> buffer_for_file(const ArgumentText& text, const DataFile& file) {
  const std::string& bytes = file.bytes;
  if (bytes.starts_with(kNpySignature)) {
    const Expected<Tensor> layout = npy_layout(file.path, bytes);
    if (!layout) return layout.errors();
    return dense_buffer(text, layout->type, layout->shape);
  }
  const Expected<DataFormat> format = data_format_of(*text.file);
  if (!format) return format.errors();
  if (*format != DataFormat::Raw) {
    return usage_error(
        fmt::format("{} does not tell the type and shape of {}", *text.file, text.name),
        fmt::format("add {}=TYPE[SHAPE]", text.name));
  }
  const DataType type =
      takes_buffer(text.parameter) ? static_cast<DataType>(text.parameter.type) : DataType::U8;
  return dense_buffer(text, type, {.columns = Bytes{std::ssize(bytes)} / size_of(type)});
}

Expected<ArgumentData> load_file(const ArgumentText& text, ArgumentData argument) {
  const Expected<DataFile> file = read_data_file(*text.file, text.name);
  if (!file) return file.errors();
  if (!argument.buffer) {
    Expected<Buffer> buffer = buffer_for_file(text, *file);
    if (!buffer) return buffer.errors();
    argument.buffer = std::move(*buffer);
  }
  Expected<LoadedData> loaded = parse_data(file->path, file->bytes, *argument.buffer);
  if (!loaded) return loaded.errors();
  argument.buffer->initialised = true;
  argument.data = std::move(loaded->values);
  argument.warnings = std::move(loaded->warnings);
  return argument;
}

Expected<ArgumentData> read_value(const ArgumentText& text, std::uint64_t seed) {
  const Parameter& parameter = text.parameter;
  if (parameter.kind == Kind::Pointer && *text.value == "null") return ArgumentData{};
  if (takes_buffer(parameter) && text.value->find('[') != std::string::npos) {
    return declare_buffer(text, seed);
  }
  if (parameter.kind == Kind::Pointer || parameter.kind == Kind::Struct) {
    Expected<Tensor> fields = pack_fields(text);
    if (!fields) return fields.errors();
    Buffer buffer = dense_buffer(text, fields->type, fields->shape);
    buffer.initialised = true;
    return ArgumentData{.buffer = std::move(buffer), .data = std::move(*fields)};
  }
  const auto bits = takes_buffer(parameter) ? std::nullopt : parse_bits(*text.value, parameter);
  if (!bits) return refuse_argument(text, "the value does not suit the parameter");
  std::vector<std::byte> bytes;
  append_aligned(bytes, *bits, parameter.size);
  return ArgumentData{.data = byte_tensor(std::move(bytes))};
}

}  // namespace

std::string expected_value(const Parameter& parameter) {
  if (parameter.kind == Kind::Pointer) return "TYPE[SHAPE][=DATA], TYPE:VALUE,... or null";
  if (takes_buffer(parameter)) return "TYPE[SHAPE][=DATA]";
  if (parameter.kind == Kind::Struct)
    return fmt::format("{} bytes as TYPE:VALUE,...", parameter.size);
  if (parameter.kind == Kind::Real) return "a real number";
  return fmt::format("{} integer of {} bits",
                     parameter.kind == Kind::Signed ? "a signed" : "an unsigned",
                     parameter.size * bits_of(DataType::U8));
}

Expected<ArgumentData> read_argument(const ArgumentText& text, std::uint64_t seed) {
  if (!text.value && !text.file) {
    return usage_error(fmt::format("the kernel's parameter {} has no value", text.name),
                       fmt::format("add {}=VALUE: {}", text.name, expected_value(text.parameter)));
  }
  Expected<ArgumentData> argument = text.value ? read_value(text, seed) : ArgumentData{};
  if (argument && text.file) argument = load_file(text, std::move(*argument));
  if (!argument) return argument;
  if (takes_buffer(text.parameter)) {
    const bool typed = text.parameter.kind != Kind::Pointer;
    const auto type = static_cast<DataType>(text.parameter.type);
    if (!typed || argument->buffer->type == type) return argument;
    return usage_error(fmt::format("{} is a tensor of {}, but is given {}", text.name,
                                   name_of(type), name_of(argument->buffer->type)),
                       fmt::format("declare it as {}={}[SHAPE]", text.name, name_of(type)));
  }
  argument->buffer.reset();
  if (argument->data.bytes.size() == text.parameter.size) return argument;
  return refuse_argument(text, fmt::format("it has {} bytes", argument->data.bytes.size()));
}

}  // namespace vusim::abi
