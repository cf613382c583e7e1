// Sorts the elements of one input into cohorts that reach the outputs in the same way. It keeps
// runs of elements, never single ones, so its size does not grow with the input's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/provenance/intent.h"
#include "sim/provenance/shadow.h"

namespace vusim::provenance {

// Elements [begin, end) of a buffer, counted row after row.
struct ElementRun {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

struct Cohort {
  static constexpr std::size_t kListedRuns = 4;

  BufferId input = BufferId::Raw;
  Weight weight = 0;
  bool strays = false;  // they reach an output that they do not belong to
  std::int64_t size = 0;
  std::vector<ElementRun> first_runs;  // at most kListedRuns
  std::int64_t last = 0;

  [[nodiscard]] std::int64_t first() const { return first_runs.front().begin; }
  [[nodiscard]] bool is_lost() const { return weight == 0 && !strays; }
};

class Census {
 public:
  Census(BufferId input, const Trace& trace, const Intent& intent, Grain grain);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  // Credits the input's elements among the cells that start at `address`. Credits add up.
  void credit(Bytes address, std::span<const Reach> cells);
  // The largest first.
  [[nodiscard]] std::vector<Cohort> cohorts() const;

 private:
  struct Credit {
    ElementRun elements;
    Weight weight = 0;
    bool strays = false;
  };

  [[nodiscard]] std::int64_t home_of(std::int64_t element) const {
    return homes_ != nullptr ? homes_->home_of(element) : 0;
  }
  // From one element of a row to the next.
  [[nodiscard]] bool home_moves() const {
    return homes_ != nullptr && !homes_->axes.has_from_last(0);
  }
  // Gives false, having done nothing, unless the elements are treated alike and none strays.
  bool credit_uniform_row(std::int64_t first, std::span<const Reach> cells);
  void credit_row(std::int64_t first, std::span<const Reach> cells);
  void append(Credit credit);

  BufferId input_;
  const Buffer& buffer_;
  const Reduction* homes_;  // null if any output may be reached
  Grain grain_;
  bool rows_are_alike_;  // they lie end to end, and belong to the same outputs
  std::vector<Credit> credits_;
};

}  // namespace vusim::provenance
