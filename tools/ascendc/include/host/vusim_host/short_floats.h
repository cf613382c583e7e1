// The 16-bit floats by which a tiling function reads an input's data.
#pragma once

#include "vusim_ascendc/numbers.h"

namespace vusim::host {

template <class Format>
struct StoredFloat {
  StoredFloat() = default;
  // As with the vendor, a uint16_t is the bits, and any other number a value.
  StoredFloat(uint16_t bits) : val(bits) {}
  template <class Number>
  StoredFloat(Number value) : val(__builtin_bit_cast(uint16_t, Format(value))) {}

  operator float() const { return __builtin_bit_cast(Format, val); }
  [[nodiscard]] float toFloat() const { return *this; }

  uint16_t val = 0;
};

}  // namespace vusim::host

namespace Ops::Base {

using fp16_t = vusim::host::StoredFloat<half>;
using bfloat16 = vusim::host::StoredFloat<bfloat16_t>;

}  // namespace Ops::Base
