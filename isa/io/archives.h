// Files of several named tensors. Only the one that is asked for is read, so a model's weights may
// be of any size.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "isa/io/data_file.h"

namespace vusim {

struct TensorRequest {
  std::string file;
  std::string name;
  bool or_only_one = false;  // the name is only the buffer's

  // An index into `names`.
  [[nodiscard]] Expected<std::size_t> choose(const std::vector<std::string>& names) const;
  [[nodiscard]] Diagnostic too_large(const std::string& tensor) const;
};

Expected<DataFile> read_npz(const TensorRequest& request);
Expected<DataFile> read_safetensors(const TensorRequest& request);

}  // namespace vusim
