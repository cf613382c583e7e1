// A table of timings together with its programs, assembled and ready to be timed on any chip.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include <memory>
#include <set>
#include <utility>
#include "isa/trace/trace.h"
#include "sim/chip/figures.h"
#include "sim/chip/uncertainty.h"
#include "sim/run/executor.h"
#include "tools/accuracy/measurement.h"

namespace vusim {

// What the model replays for a row, whose program is found from the table's folder.
Expected<Trace> trace_of_row(const Measurement& row, const std::string& table_path,
                             const Chip& chip, const std::shared_ptr<const Executor>& kernels);

class Suite {
 public:
  // The published timings of programs/measured, which are compiled in.
  static Expected<Suite> published();
  // Without an executor for `kernels`, a program that launches them is refused.
  static Expected<Suite> load(const std::string& table_path,
                              std::shared_ptr<const Executor> kernels = nullptr);
  // Kernels run on `chip`, unless their row names another.
  static Expected<Suite> of(const std::string& table_path, std::vector<Measurement> rows,
                            std::shared_ptr<const Executor> kernels, const Chip& chip);

  // Empty for the published timings.
  [[nodiscard]] const std::string& table_path() const { return table_path_; }
  [[nodiscard]] const std::vector<Measurement>& rows() const { return rows_; }

  // The same for rows that time one program with the same parameters.
  [[nodiscard]] std::size_t program_of(std::size_t row) const { return kernel_of_row_[row]; }

  // Counts microseconds at this chip's clock, and takes out the rows whose programs need more cores
  // than their chip has; an error if that is all.
  [[nodiscard]] std::optional<Diagnostic> restrict_to(const Chip& chip);
  [[nodiscard]] const std::vector<std::string>& ids_left_out() const { return ids_left_out_; }
  // What the table calls chips that are neither built in nor files. Their rows count as having
  // none.
  [[nodiscard]] const std::set<std::string>& unknown_chips() const { return unknown_chips_; }
  [[nodiscard]] const std::vector<std::string>& ignored_columns() const { return ignored_columns_; }

  // A row that names a chip is timed on that one, with all that `chip` changes in its own base.
  [[nodiscard]] Chip chip_of(std::size_t row, const Chip& chip) const;
  // The row's metric, for one pass. A program is timed again only if a parameter that it depends on
  // differs from every earlier time.
  double modelled(std::size_t row, const Chip& chip);
  // The same from work divided by peak rate, on the busiest pipe or on the shared link.
  [[nodiscard]] double baseline(std::size_t row, const Chip& scored) const;
  // Of the whole run of its program, whatever its metric.
  const Estimate& estimate(std::size_t row, const Chip& chip);

 private:
  struct Times {
    Estimate total;
    std::array<Cycles, kPipeCount> busy{};
    double launch_us = 0;
  };
  struct Kernel {
    std::string program;
    Params params;
    Trace trace;
    ParameterSet parameters;
    // By whether it is warm, and the values of `parameters`.
    std::map<std::pair<bool, std::vector<double>>, Times> times;
  };

  static Expected<Suite> from_table(const std::string& table_path, const std::string& name,
                                    std::string_view text, std::shared_ptr<const Executor> kernels);
  Diagnostics add_kernel(const Measurement& row, const Chip& chip);
  Diagnostics add_chip(const Measurement& row);
  void convert_microseconds(const Chip& chip);
  const Times& times_of(std::size_t row, const Chip& own_chip);

  std::string table_path_;
  std::shared_ptr<const Executor> executor_;
  std::vector<Measurement> rows_;
  std::vector<std::size_t> kernel_of_row_;
  std::vector<std::string> ids_left_out_;
  std::vector<Kernel> kernels_;
  std::map<std::string, Chip> chips_;  // by what the table calls them
  std::set<std::string> unknown_chips_;
  std::vector<std::string> ignored_columns_;
  std::int64_t instructions_ = 0;
};

}  // namespace vusim
