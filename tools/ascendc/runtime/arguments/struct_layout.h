// How the compiler laid out a kernel's structs, read from its debug information.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <string_view>
#include "isa/numbers/data_type.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi {

struct Layout;
using LayoutRef = std::shared_ptr<const Layout>;

struct Layout {
  enum class Kind : std::uint8_t { Signed, Unsigned, Bool, Real, Pointer, Struct, Array, Other };

  struct Field {
    std::string name;
    std::size_t bit_offset = 0;
    std::size_t bits = 0;  // of a bit-field; otherwise 0
    LayoutRef type;
  };

  Kind kind = Kind::Other;
  std::string name;  // as C++ spells it
  std::size_t size = 0;
  DataType real = DataType::F32;  // of a Real that is no double
  std::vector<Field> fields;      // with those of base classes
  LayoutRef element;              // of an Array
  // The structs that start where this one does: its first base or member, and so on inwards.
  std::vector<std::string> leading;
};

// Null if the program that holds the anchor has no debug information.
LayoutRef layout_of(Anchor anchor);

// The structs of nothing but numbers that the user's own code declares and uses, in the program or
// library that holds the function.
const std::vector<LayoutRef>& plain_structs_beside(const void* function);

// Whether the debug information names the compiler's, the system's or our own file.
bool is_library_file(std::string_view path);

}  // namespace vusim::abi
