// A tiling struct as host code declares it, with the accessors that the vendor's macros give it.
#pragma once

#include <algorithm>
#include <cstring>

#define BEGIN_TILING_DATA_DEF(Name)                                 \
  struct Name {                                                     \
    size_t GetDataSize() const { return sizeof(*this); }            \
    void SaveToBuffer(void* buffer, size_t capacity) const {        \
      std::memcpy(buffer, this, std::min(capacity, sizeof(*this))); \
    }
#define TILING_DATA_FIELD_DEF(Type, field)        \
  Type field{};                                   \
  void set_##field(Type value) { field = value; } \
  Type get_##field() const { return field; }
#define TILING_DATA_FIELD_DEF_ARR(Type, length, field)                         \
  Type field[length]{};                                                        \
  void set_##field(const Type* values) { std::copy_n(values, length, field); } \
  Type* get_##field() { return field; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, field) alignas(8) Type field{};
#define END_TILING_DATA_DEF \
  }                         \
  ;
