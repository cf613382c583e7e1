// A tiling struct as host code declares it, with the accessors that the vendor's macros give it.
#pragma once

#include <algorithm>
#include <cstring>

// An operator's host code has its own, for SetDataPtr.
#ifndef VUSIM_TILING_BINDING
#define VUSIM_TILING_BINDING \
  void vusim_publish() const {}
#endif

#define BEGIN_TILING_DATA_DEF(Name)                                 \
  struct Name {                                                     \
    VUSIM_TILING_BINDING                                            \
    size_t GetDataSize() const {                                    \
      vusim_publish();                                              \
      return sizeof(*this);                                         \
    }                                                               \
    void SaveToBuffer(void* buffer, size_t capacity) const {        \
      std::memcpy(buffer, this, std::min(capacity, sizeof(*this))); \
    }
#define TILING_DATA_FIELD_DEF(Type, field) \
  Type field{};                            \
  void set_##field(Type value) {           \
    field = value;                         \
    vusim_publish();                       \
  }                                        \
  Type get_##field() const { return field; }
#define TILING_DATA_FIELD_DEF_ARR(Type, length, field) \
  Type field[length]{};                                \
  void set_##field(const Type* values) {               \
    std::copy_n(values, length, field);                \
    vusim_publish();                                   \
  }                                                    \
  Type* get_##field() { return field; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, field) alignas(8) Type field{};
#define END_TILING_DATA_DEF \
  }                         \
  ;
