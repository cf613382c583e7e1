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

  void set(std::int64_t index, double value);
  // With a `lossy` warning if any value changed.
  LoadedData finish(const std::string& path);

 private:
  const Buffer& buffer_;
  Source source_;
  Tensor values_;
  std::int64_t changes_ = 0;
  std::int64_t first_index_ = 0;  // of a change
  double first_value_ = 0;
};

Diagnostic data_error(const std::string& path, std::string message, std::string fix);
// `found` says what the file holds: "100 values".
Diagnostic misfit(const std::string& path, const std::string& found, const Buffer& buffer);

}  // namespace vusim
