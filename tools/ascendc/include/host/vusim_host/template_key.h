// The tiling key of a template kernel holds its template arguments. The bits are laid out as in the
// vendor's template_argument.h, since operators also write such keys as plain numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "vusim_host/registry.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

namespace vusim::host {

inline constexpr uint64_t kInvalidKey = ~uint64_t{0};

// `spec` is a list; or a count of ranges, their first and last values, and then single values.
inline KeyField listed_field(int bits, int form, const std::vector<uint64_t>& spec) {
  KeyField field{KeyField::Kind::Listed, bits, {}};
  size_t next = 0;
  if (form != ASCENDC_TPL_UI_LIST) {
    for (next = 1; next <= 2 * spec[0] && next + 1 < spec.size(); next += 2) {
      for (uint64_t value = spec[next]; value <= spec[next + 1]; ++value)
        field.values.push_back(value);
    }
  }
  for (; next < spec.size(); ++next) field.values.push_back(spec[next]);
  return field;
}

inline uint64_t encode_key(const KeyFields& fields, const std::vector<uint64_t>& arguments) {
  uint64_t key = 0;
  int shift = 0;
  for (size_t index = 0; index < std::min(fields.size(), arguments.size()); ++index) {
    const std::vector<uint64_t>& values = fields[index].values;
    uint64_t code = arguments[index];
    if (fields[index].kind == KeyField::Kind::Listed) {
      code = std::find(values.begin(), values.end(), code) - values.begin();
      if (code == values.size()) return kInvalidKey;
    }
    if (shift + fields[index].bits > 64) return kInvalidKey;
    key |= code << shift;
    shift += fields[index].bits;
  }
  return key;
}

template <class... Values>
std::vector<uint64_t> key_values(const Values&... values) {
  return {static_cast<uint64_t>(values)...};
}

}  // namespace vusim::host

#define VUSIM_KEY_FIELD(kind, bits)               \
  ::vusim::host::KeyField {                       \
    ::vusim::host::KeyField::Kind::kind, bits, {} \
  }
#define ASCENDC_TPL_UINT_DECL(name, bits, form, ...) \
  ::vusim::host::listed_field(bits, form, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(...) VUSIM_KEY_FIELD(Number, 1)
#define ASCENDC_TPL_DTYPE_DECL(...) VUSIM_KEY_FIELD(Number, 8)
#define ASCENDC_TPL_FORMAT_DECL(...) VUSIM_KEY_FIELD(Number, 8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...) VUSIM_KEY_FIELD(Number, 8)
#define ASCENDC_TPL_DATATYPE_DECL(...) VUSIM_KEY_FIELD(Type, 8)
#define ASCENDC_TPL_ARGS_DECL(Type, ...)                               \
  static const ::vusim::host::KeyFields vusim_key_fields{__VA_ARGS__}; \
  VUSIM_AT_LOAD = ::vusim::host::add_key_fields(vusim_key_fields)
#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) \
  ::vusim::host::encode_key(vusim_key_fields, ::vusim::host::key_values(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
