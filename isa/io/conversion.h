// What the readers of data files share: storing numbers in a buffer's type, and their messages.
#pragma once

#include <cstdint>
#include <string>

#include "isa/io/data_file.h"

namespace vusim {

// Fills a tensor, and remembers the values that did not survive.
class Conversion {
 public:
  // Decimal text is expected to round, so there only overflow and underflow count as a change.
  enum class Source : std::uint8_t { Binary, Decimal };

  Conversion(const Buffer& buffer, Source source);

  // A long double holds every integer of 64 bits.
  void set(std::int64_t index, long double value);
  // With a `lossy` warning if any value changed.
  LoadedData finish(const std::string& path);

 private:
  const Buffer& buffer_;
  Source source_;
  Tensor values_;
  std::int64_t changes_ = 0;
  std::int64_t first_index_ = 0;  // of a change
  long double first_value_ = 0;
};

// Integers given for a 16-bit float may be its bits, which is how PyTorch's bf16 reaches NumPy.
// Small ones are numbers: as bits they would be next to nothing, or NaN.
bool could_be_float_bits(long double integer, DataType type);

Diagnostic data_error(const std::string& path, std::string message, std::string fix);
// `found` says what the file holds: "100 values".
Diagnostic misfit(const std::string& path, const std::string& found, const Buffer& buffer);

}  // namespace vusim
