// Ending tidily on SIGINT, SIGTERM and SIGHUP.
#pragma once

namespace vusim {

// Holds those signals back while it lives, so that destructors get to remove temporary files. When
// the last guard goes, a signal that came meanwhile has the effect that it would have had.
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  // Long work under a guard asks this, and gives up.
  [[nodiscard]] static bool is_interrupted();
};

}  // namespace vusim
