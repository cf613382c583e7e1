#include "tools/ascendc/runtime/arguments/value_bytes.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <set>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"

namespace vusim::abi {
namespace {

using ValueKind = LaunchValue::Kind;

std::string number_text(const LaunchValue& value) {
  if (value.kind == ValueKind::Bits) {
    return fmt::format("{}", static_cast<std::uint64_t>(std::get<std::int64_t>(value.number)));
  }
  return std::visit([](auto number) { return fmt::format("{}", number); }, value.number);
}

// Nothing if the number would become infinite, or zero.
std::optional<std::uint64_t> real_bits(const LaunchValue& value, const Layout& type) {
  const double real = as_real(value.number);
  if (type.size == sizeof(double)) return std::bit_cast<std::uint64_t>(real);
  const ElementBits bits = encode(type.real, real);
  const double held = decode(type.real, bits);
  if (std::isinf(held) != std::isinf(real) || (held == 0) != (real == 0)) return std::nullopt;
  return bits;
}

std::optional<std::uint64_t> integer_bits(const LaunchValue& value, bool is_signed, int width) {
  constexpr int kWidest = 64;
  if (value.kind == ValueKind::Bits && width < kWidest) return std::nullopt;
  const auto* integer = std::get_if<std::int64_t>(&value.number);
  if (value.kind == ValueKind::Bits) return *integer;
  const long double number =
      integer != nullptr ? static_cast<long double>(*integer) : as_real(value.number);
  const long double end = std::ldexp(1.0L, is_signed ? width - 1 : width);
  if (number != std::trunc(number) || number >= end || number < (is_signed ? -end : 0)) return {};
  return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                    : static_cast<std::uint64_t>(number);
}

std::optional<Layout> layout_named(const std::string& name) {
  using Kind = Parameter::Kind;
  if (name == "u64") return number_layout({Kind::Unsigned, Type::I64, sizeof(std::uint64_t)});
  if (name == "f64") return number_layout({Kind::Real, Type::I64, sizeof(double)});
  const std::optional<DataType> type = find_data_type(name);
  if (!type || *type == DataType::I4) return std::nullopt;
  const Kind integer = is_unsigned(*type) ? Kind::Unsigned : Kind::Signed;
  return number_layout({is_float(*type) ? Kind::Real : integer, static_cast<Type>(*type),
                        static_cast<std::size_t>(size_of(*type).count())});
}

class ValueWriter {
 public:
  explicit ValueWriter(const AddressOf& address_of) : address_of_(address_of) {}

  // Both throw a Misfit.
  std::vector<std::byte> typed(const LaunchValue& value, const Layout& type,
                               const std::string& name) {
    bytes_.resize(type.size);
    write(value, type, {.name = name}, nullptr);
    return std::move(bytes_);
  }

  std::vector<std::byte> packed(const LaunchValue& value, const std::string& name) {
    std::int64_t alignment = 1;
    for (const LaunchValue& field : value.fields) {
      const std::optional<Layout> type = layout_named(field.name);
      if (!type) {
        throw Misfit{field.column, fmt::format("{}: '{}' is no type", name, field.name),
                     "write TYPE:VALUE,... with types such as u32, i64 and f32"};
      }
      const auto size = static_cast<std::int64_t>(type->size);
      const std::size_t offset = align_up(std::ssize(bytes_), size);
      bytes_.resize(offset + size);
      write(field, *type, {.name = "a field of " + name, .bit_offset = offset * CHAR_BIT}, nullptr);
      alignment = std::max(alignment, size);
    }
    bytes_.resize(align_up(std::ssize(bytes_), alignment));
    return std::move(bytes_);
  }

 private:
  // `place` has the whole path as its name, and counts from the first byte.
  void write(const LaunchValue& value, const Layout& type, const Layout::Field& place,
             const Layout* owner) {
    const auto refuse = [&](const std::string& reason, const std::string& fix) {
      return Misfit{value.column, fmt::format("{} ({}) {}", place.name, type.name, reason),
                    owner != nullptr ? fmt::format("{}; the fields of {} are {}", fix, owner->name,
                                                   field_list(*owner))
                                     : fix};
    };
    const bool takes_fields = type.kind == Layout::Kind::Struct || type.kind == Layout::Kind::Array;
    if (takes_fields) {
      if (value.kind != ValueKind::Fields) throw refuse("has several values", "put them in braces");
      return type.kind == Layout::Kind::Struct ? write_struct(value, type, place)
                                               : write_array(value, type, place, owner);
    }
    if (type.kind == Layout::Kind::Other) throw refuse("cannot be set here", "leave it out");
    const int width = static_cast<int>(place.bits != 0 ? place.bits : type.size * CHAR_BIT);
    if (type.kind == Layout::Kind::Pointer) {
      if (value.kind == ValueKind::Null) return;
      void* address = value.kind == ValueKind::Pointer ? address_of_(value) : nullptr;
      if (address == nullptr) throw refuse("takes an address", "give a gm buffer, or null");
      return put(reinterpret_cast<std::uintptr_t>(address), place.bit_offset, width);
    }
    if (value.kind != ValueKind::Scalar && value.kind != ValueKind::Bits) {
      throw refuse("takes one number", "give it a number");
    }
    const std::optional<std::uint64_t> bits =
        type.kind == Layout::Kind::Real ? real_bits(value, type)
                                        : integer_bits(value, type.kind == Layout::Kind::Signed,
                                                       type.kind == Layout::Kind::Bool ? 1 : width);
    if (!bits) {
      throw refuse("cannot hold " + number_text(value),
                   fmt::format("'{}' is no value of its type: give another", number_text(value)));
    }
    put(*bits, place.bit_offset, width);
  }

  void write_struct(const LaunchValue& value, const Layout& type, const Layout::Field& place) {
    std::set<const Layout::Field*> given;
    auto field = type.fields.begin();
    for (const LaunchValue& part : value.fields) {
      if (!part.name.empty())
        field = std::ranges::find(type.fields, part.name, &Layout::Field::name);
      if (field == type.fields.end()) throw unknown_field(part, type);
      if (!given.insert(&*field).second) {
        throw Misfit{part.column, fmt::format("{}.{} is given twice", place.name, field->name),
                     "give it once"};
      }
      write(part, *field->type,
            {place.name + "." + field->name, place.bit_offset + field->bit_offset, field->bits},
            &type);
      ++field;
    }
  }

  void write_array(const LaunchValue& value, const Layout& type, const Layout::Field& place,
                   const Layout* owner) {
    const std::size_t step = type.element->size;
    for (std::size_t index = 0; index < value.fields.size(); ++index) {
      const LaunchValue& part = value.fields[index];
      if (!part.name.empty() || (index + 1) * step > type.size) {
        throw Misfit{part.column,
                     fmt::format("{} ({}) has no {}", place.name, type.name,
                                 part.name.empty() ? fmt::format("room for {} values", index + 1)
                                                   : "fields"),
                     "list its elements, as in {1, 2}"};
      }
      write(part, *type.element,
            {fmt::format("{}[{}]", place.name, index), place.bit_offset + index * step * CHAR_BIT},
            owner);
    }
  }

  static Misfit unknown_field(const LaunchValue& part, const Layout& type) {
    std::string fix = "its fields are " + field_list(type);
    if (part.name.empty()) {
      return {part.column, fmt::format("{} has no field left for this value", type.name), fix};
    }
    std::vector<std::string> names;
    for (const Layout::Field& field : type.fields) names.push_back(field.name);
    if (const std::optional<std::string> nearest = nearest_name(part.name, names)) {
      fix = fmt::format("did you mean {}? All {}", *nearest, fix);
    }
    return {part.column, fmt::format("{} has no field '{}'", type.name, part.name), fix};
  }

  void put(std::uint64_t bits, std::size_t offset, int width) {
    for (int bit = 0; bit < width; ++bit, ++offset) {
      bytes_[offset / CHAR_BIT] |= static_cast<std::byte>((bits >> bit & 1) << offset % CHAR_BIT);
    }
  }

  const AddressOf& address_of_;
  std::vector<std::byte> bytes_;
};

}  // namespace

ValueBytes bytes_of(const LaunchValue& value, const Layout& type, const std::string& name,
                    const AddressOf& address_of) {
  try {
    ValueWriter writer(address_of);
    return value.kind == ValueKind::Packed ? writer.packed(value, name)
                                           : writer.typed(value, type, name);
  } catch (Misfit& misfit) {
    return std::move(misfit);
  }
}

Layout number_layout(const Parameter& parameter) {
  const std::size_t bits = parameter.size * CHAR_BIT;
  if (parameter.kind == Parameter::Kind::Real) {
    const auto type = static_cast<DataType>(parameter.type);
    const bool is_double = parameter.size == sizeof(double);
    return {Layout::Kind::Real, is_double ? "f64" : std::string(name_of(type)), parameter.size,
            type};
  }
  const bool is_signed = parameter.kind == Parameter::Kind::Signed;
  return {is_signed ? Layout::Kind::Signed : Layout::Kind::Unsigned,
          fmt::format("{}{}", is_signed ? 'i' : 'u', bits), parameter.size};
}

std::string field_list(const Layout& type) {
  std::vector<std::string> fields;
  for (const Layout::Field& field : type.fields) {
    fields.push_back(fmt::format("{} ({})", field.name, field.type->name));
  }
  return join(fields, ", ");
}

}  // namespace vusim::abi
