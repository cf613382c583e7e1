// A table of timings together with its programs, assembled and ready to be timed on any chip.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/trace/trace.h"
#include "sim/chip/figures.h"
#include "tools/accuracy/measurement.h"

namespace vusim {

class Suite {
 public:
  // The published timings of programs/measured, which are compiled in.
  static Expected<Suite> published();
  static Expected<Suite> load(const std::string& table_path);

  // Empty for the published timings.
  [[nodiscard]] const std::string& table_path() const { return table_path_; }
  [[nodiscard]] const std::vector<Measurement>& rows() const { return rows_; }

  // The same for rows that time one program with the same parameters.
  [[nodiscard]] std::size_t program_of(std::size_t row) const { return kernel_of_row_[row]; }

  // Takes out the rows whose programs need more cores than the chip has; an error if that is all.
  [[nodiscard]] std::optional<Diagnostic> restrict_to(const Chip& chip);
  [[nodiscard]] const std::vector<std::string>& ids_left_out() const { return ids_left_out_; }

  // The row's metric, for one pass. A program is timed again only if a parameter that it depends on
  // differs from every earlier time.
  double modelled(std::size_t row, const Chip& chip);
  // The same from work divided by peak rate, on the busiest pipe or on the shared link.
  [[nodiscard]] double baseline(std::size_t row, const Chip& chip) const;

 private:
  struct Times {
    Cycles total;
    Cycles vector_busy;
  };
  struct Kernel {
    std::string program;
    Params params;
    Trace trace;
    ParameterSet parameters;
    std::map<std::vector<double>, Times> times;  // by the values of `parameters`
  };

  static Expected<Suite> from_table(const std::string& table_path, const std::string& name,
                                    std::string_view text);
  Diagnostics add_kernel(const Measurement& row);

  std::string table_path_;
  std::vector<Measurement> rows_;
  std::vector<std::size_t> kernel_of_row_;
  std::vector<std::string> ids_left_out_;
  std::vector<Kernel> kernels_;
  std::int64_t instructions_ = 0;
};

}  // namespace vusim
