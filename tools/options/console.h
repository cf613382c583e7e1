// Standard output and standard error, as a command sees them.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostic.h"
#include "sim/report/text.h"

namespace vusim {

// Colour only on a terminal, and not if NO_COLOR is set.
Style output_style();
Style error_style();

// Gives an error if the text could not all be written.
[[nodiscard]] std::optional<Diagnostic> print_output(std::string_view text);
void print_error(std::string_view text);
void print_diagnostics(const Diagnostics& diagnostics);

// A bar on standard error. It shows only on a terminal, once the work has taken a moment, and is
// wiped at the end.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::size_t total);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void update(std::size_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::size_t total_;
  bool enabled_;
  bool shown_ = false;
  Clock::time_point start_;
  Clock::time_point next_drawing_;
};

}  // namespace vusim
