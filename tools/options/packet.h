// Carries values from a pool's worker to its parent. Both are one program, so plain values travel
// as their bytes. They are taken in the order in which they were put.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "isa/diagnostic.h"

namespace vusim {

class PacketWriter {
 public:
  template <class Plain>
  void put(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put_text(std::string_view text);
  void put_diagnostics(const Diagnostics& diagnostics);

  std::string finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class PacketReader {
 public:
  explicit PacketReader(std::string_view bytes) : bytes_(bytes) {}

  template <class Plain>
  Plain take() {
    static_assert(std::is_trivially_copyable_v<Plain>);
    Plain value;
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }
  std::string take_text();
  Diagnostics take_diagnostics();

 private:
  std::string_view take_bytes(std::size_t count);

  std::string_view bytes_;
};

}  // namespace vusim
