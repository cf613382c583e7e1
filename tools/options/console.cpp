#include "tools/options/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "isa/io/files.h"
#include "sim/report/diagnostic_text.h"

namespace vusim {
namespace {

constexpr std::chrono::milliseconds kFirstDrawingDelay{300};
constexpr std::chrono::milliseconds kDrawingPeriod{100};
constexpr std::size_t kBarCells = 24;
constexpr std::string_view kWipeLine = "\r\x1b[K";

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_capable_terminal(int stream) {
  return isatty(stream) != 0 && environment_value("TERM") != "dumb";
}

Style style_of_stream(int stream) {
  return {.colour = is_capable_terminal(stream) && environment_value("NO_COLOR").empty()};
}

}  // namespace

Style output_style() { return style_of_stream(STDOUT_FILENO); }

Style error_style() { return style_of_stream(STDERR_FILENO); }

std::optional<Diagnostic> print_output(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return std::nullopt;
  return diagnose(Code::Input, Place{},
                  fmt::format("cannot write to standard output: {}", std::strerror(errno)),
                  "send the output somewhere that can take all of it");
}

void print_error(std::string_view text) {
  // There is nowhere left to report a failure to.
  std::ignore = write_all(STDERR_FILENO, text);
}

void print_diagnostics(const Diagnostics& diagnostics) {
  print_error(diagnostics_text(diagnostics, error_style()));
}

ProgressBar::ProgressBar(std::string label, std::size_t total)
    : label_(std::move(label)),
      total_(total),
      enabled_(!label_.empty() && is_capable_terminal(STDERR_FILENO)),
      start_(Clock::now()),
      next_drawing_(start_ + kFirstDrawingDelay) {}

ProgressBar::~ProgressBar() {
  if (shown_) print_error(kWipeLine);
}

void ProgressBar::update(std::size_t done) {
  if (!enabled_ || done == 0 || done > total_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + kDrawingPeriod;
  shown_ = true;
  const std::chrono::duration<double> spent = now - start_;
  const double seconds_left =
      spent.count() * static_cast<double>(total_ - done) / static_cast<double>(done);
  print_error(fmt::format("{}{} [{:{}}] {}/{}, {:.0f} s left", kWipeLine, printable(label_),
                          std::string(kBarCells * done / total_, '#'), kBarCells, done, total_,
                          seconds_left));
}

}  // namespace vusim
