// The `--in` files. Each is read once, and converted for each type and shape that asks for it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/options/run_options.h"

namespace vusim {

class InputFiles {
 public:
  static Expected<InputFiles> load(const std::vector<BufferFile>& files);

  // Sets `options.inputs` for the trace's buffers. Gives errors, and warnings of changed values.
  [[nodiscard]] Diagnostics bind(const Trace& trace, SimOptions& options);

 private:
  struct File {
    BufferFile name;
    std::string bytes;
    std::shared_ptr<const Tensor> converted;  // for the last buffer that it fitted
    Diagnostics warnings;                     // of that conversion
  };

  std::vector<File> files_;
};

// An error if the trace has no such buffer; `option` is the one that named it.
std::optional<Diagnostic> check_buffer_name(const Trace& trace, std::string_view option,
                                            const BufferFile& file);

}  // namespace vusim
