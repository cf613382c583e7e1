// The `--in` files. Each is read once, and converted for each type and shape that asks for it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <map>
#include "isa/diagnostics/diagnostic.h"
#include "isa/trace/tensor.h"
#include "isa/trace/trace.h"

namespace vusim {

// `NAME=FILE`
struct BufferFile {
  std::string buffer;
  std::string path;
};

using TensorsByName = std::map<std::string, std::shared_ptr<const Tensor>>;

class InputFiles {
 public:
  static Expected<InputFiles> load(const std::vector<BufferFile>& files);

  // Adds the tensors for the trace's buffers. Gives errors, and warnings of changed values.
  [[nodiscard]] Diagnostics bind(const Trace& trace, TensorsByName& inputs);

  [[nodiscard]] bool empty() const { return files_.empty(); }
  [[nodiscard]] bool has(const std::string& buffer) const { return find(buffer) != nullptr; }
  // The type and shape that the file of a buffer which nothing declares calls for, without its
  // elements. A raw file's elements are of `raw_type`.
  [[nodiscard]] Expected<Tensor> layout(const std::string& buffer, DataType raw_type) const;

 private:
  struct File {
    BufferFile name;
    std::string bytes;
    std::shared_ptr<const Tensor> array;      // as a DataFile's
    std::shared_ptr<const Tensor> converted;  // for the last buffer that it fitted
    Diagnostics warnings;                     // of that conversion
  };

  [[nodiscard]] const File* find(const std::string& buffer) const;

  std::vector<File> files_;
};

// An error if the trace has no such buffer; `option` is the one that named it.
std::optional<Diagnostic> check_buffer_name(const Trace& trace, std::string_view option,
                                            const std::string& name);

}  // namespace vusim
