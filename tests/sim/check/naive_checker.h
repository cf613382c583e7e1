// The ordering rules again, as an explicit graph that is searched for every pair of operations. It
// shares no code with the real checker, and is far too slow for anything but small programs.
#pragma once

#include <bitset>
#include <random>
#include <vector>

#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/trace.h"

namespace vusim {

class NaiveChecker {
 public:
  struct Race {
    Code code;
    int line = 0;
    int related_line = 0;
    bool is_error = true;
  };

  explicit NaiveChecker(const Trace& trace);

  [[nodiscard]] std::vector<Race> races() const;
  // Some order in which the hardware might complete the operations.
  [[nodiscard]] std::vector<OpRef> random_order(std::mt19937& random) const;

 private:
  static constexpr std::size_t kMaxEvents = 1024;

  // Each operation has two events.
  static std::size_t start(std::size_t op) { return 2 * op; }
  static std::size_t end(std::size_t op) { return 2 * op + 1; }

  void add_edges(std::size_t earlier, std::size_t later);
  void edge(std::size_t from, std::size_t to) { follows_[to] |= follows_[from]; }
  [[nodiscard]] int flag_number(std::size_t op) const;
  [[nodiscard]] bool ordered(std::size_t earlier, std::size_t later) const;

  const Trace& trace_;
  std::vector<OpRef> ops_;  // in `Trace::order`
  std::vector<std::uint32_t> phases_;
  std::vector<std::bitset<kMaxEvents>> follows_;  // by event: itself and all that precede it
};

}  // namespace vusim
