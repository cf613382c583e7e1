// The words and cells that the reports of a run and of a comparison share.
#pragma once

#include <string>
#include <vector>

#include "sim/report/table.h"
#include "sim/run/result.h"

namespace vusim {

// A section's title, after a blank line.
std::string heading(std::string_view title, const Style& style);

// `wrap(text)`, in colour if there is any.
std::string wrap_painted(std::string_view text, Tone tone, const Style& style);
// "a", "a and b", "a, b and c"
std::string listed(std::vector<std::string> items);

// "3.5", or the first elements as far as `width` allows: "[1, 2, 3, ...]"
std::string values_preview(const Tensor& values, int width);
// "z = sum(x)", or "z" for a check of bits
std::string check_subject(const ValueCheck& check);
// "ok", "WRONG" or "not checked"
Cell check_verdict(const ValueCheck& check);

// A paragraph that names the assumed chip parameters, after a blank line; empty if there are none.
std::string assumptions_text(const std::vector<std::string>& keys);
// A paragraph of these sentences, after a blank line; empty if there are none.
std::string caveats_text(const std::vector<std::string>& caveats);

// Working cycles, then a column for each stall reason that any of the rows has. More reasons than
// `most_reasons` would crowd out the rest, so they give their sum and the largest: "flag 120".
class SplitColumns {
 public:
  explicit SplitColumns(const std::vector<CycleSplit>& rows,
                        std::size_t most_reasons = kStallReasonCount);

  void add_columns(std::vector<Column>& columns) const;
  void add_cells(std::vector<Cell>& cells, const CycleSplit& split) const;

 private:
  std::vector<StallReason> reasons_;
  bool shared_column_ = false;
};

// A dot stands for none, so that the figures that matter stand out.
Cell cycles_cell(Cycles cycles);

}  // namespace vusim
