// What the fuzz targets share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// Each target defines this, and includes this header once.
void fuzz(std::string_view input);

inline void ensure(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", property);
  std::abort();
}

inline void ensure_explained(const Diagnostics& errors) {
  ensure(has_errors(errors), "a refusal has an error");
  for (const Diagnostic& error : errors) {
    ensure(!error.message.empty() && !error.fix.empty(), "an error has a cause and a fix");
  }
}

}  // namespace vusim

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  vusim::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
