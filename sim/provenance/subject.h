// A program under examination: what its inputs may be changed to, and how to run it on them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa/asm/program.h"
#include "isa/machine/machine.h"
#include "sim/expect/reference.h"

namespace vusim::provenance {

struct ValueRange {
  double low = 0;
  double high = 0;
};

// Called before each operation of a run.
using Watcher = std::function<void(const Machine&, OpRef)>;

struct Subject {
  const Program& program;
  const InitialData& data;          // of its ordinary run
  std::vector<BufferId> from_user;  // inputs whose data did not come from the program
  std::uint64_t seed = 0;
  // A buffer's final contents on other data; nothing if that data makes the program illegal.
  std::function<std::optional<Tensor>(const InitialData&, BufferId, const Watcher&)> run;

  // An input with no DATA, or with random DATA: its values are only a sample.
  [[nodiscard]] bool is_free(BufferId input) const;
  // That of `random(LOW, HIGH)`.
  [[nodiscard]] std::optional<ValueRange> declared_range(BufferId input) const;
};

// Data for a buffer, with one value in every element.
std::shared_ptr<Tensor> filled(const Buffer& buffer, double value);
// `x[70]` or `x[3, 5]`, for an element counted row after row.
std::string element_name(const Buffer& buffer, std::int64_t index);

}  // namespace vusim::provenance
