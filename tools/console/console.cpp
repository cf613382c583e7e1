#include "tools/console/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include <chrono>
#include <memory>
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

class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ~ProgressBar() {
    if (shown_) print_error(kWipeLine);
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void update(std::size_t done, std::size_t total) {
    const Clock::time_point now = Clock::now();
    if (done == 0 || done > total || now < next_drawing_) return;
    next_drawing_ = now + kDrawingPeriod;
    shown_ = true;
    const std::chrono::duration<double> spent = now - start_;
    const double seconds_left =
        spent.count() * static_cast<double>(total - done) / static_cast<double>(done);
    print_error(fmt::format("{}{} [{:{}}] {}/{}, {:.0f} s left", kWipeLine, printable(label_),
                            std::string(kBarCells * done / total, '#'), kBarCells, done, total,
                            seconds_left));
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_ = start_ + kFirstDrawingDelay;
};

}  // namespace

Style output_style() { return style_of_stream(STDOUT_FILENO); }

Style error_style() { return style_of_stream(STDERR_FILENO); }

std::optional<Diagnostic> print_output(std::string_view text) {
  if (write_to_stream(STDOUT_FILENO, text)) return std::nullopt;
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

Progress progress_bar(std::string label) {
  if (!is_capable_terminal(STDERR_FILENO)) return {};
  return [bar = std::make_shared<ProgressBar>(std::move(label))](
             std::size_t done, std::size_t total) { bar->update(done, total); };
}

}  // namespace vusim
