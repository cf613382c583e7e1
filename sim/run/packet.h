// Carries values between two processes of one build, as cereal's binary archives.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

#include "isa/diagnostics/diagnostic.h"
#include "isa/numbers/units.h"
#include "sim/chip/uncertainty.h"

// Lets a struct travel field by field. The binding does not compile unless it names them all.
#define VUSIM_PACK_FIELDS(Type, ...)              \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                  \
    archive(__VA_ARGS__);                         \
  }

// Lets a struct without pointers travel as its bytes.
#define VUSIM_PACK_BYTES(Type)                          \
  static_assert(std::is_trivially_copyable_v<Type>);    \
  template <class Archive>                              \
  void serialize(Archive& archive, Type& value) {       \
    archive(cereal::binary_data(&value, sizeof value)); \
  }

namespace vusim {

VUSIM_PACK_BYTES(Bytes)
VUSIM_PACK_BYTES(Cycles)
VUSIM_PACK_BYTES(Doubt)
VUSIM_PACK_FIELDS(Estimate, cycles, doubts)
VUSIM_PACK_FIELDS(Place, file, line, column, text)
VUSIM_PACK_FIELDS(Diagnostic, code, severity, place, message, fix, related, related_label, notes,
                  count, waived_in_source)

template <class Value>
std::string pack(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(value);
  return std::move(stream).str();
}

template <class Value>
Value unpack(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  Value value;
  archive(value);
  return value;
}

}  // namespace vusim
