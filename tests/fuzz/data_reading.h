// The check that the data readers share.
#pragma once

#include "isa/io/data_file.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/support/temp_dir.h"

namespace vusim {

using DataReader = Expected<LoadedData> (*)(const std::string&, std::string_view, const Buffer&);

// Reads the input for buffers of several types and shapes. All have six elements, as the seeds do.
inline void fuzz_reader(DataReader read, const std::string& path, std::string_view input) {
  for (const DataType type : {DataType::F16, DataType::F32, DataType::U8, DataType::I64}) {
    for (const Shape& shape : {Shape{1, 6, false}, Shape{2, 3, true}}) {
      const Buffer buffer{.name = "x", .type = type, .shape = shape, .pitch = shape.columns};
      const Expected<LoadedData> loaded = read(path, input, buffer);
      if (!loaded) {
        ensure_explained(loaded.errors());
        continue;
      }
      const Tensor& values = loaded->values;
      ensure(values.type == type && values.shape == shape &&
                 std::ssize(values.bytes) == (size_of(type) * shape.elements()).count(),
             "the data has the buffer's type and shape");
    }
  }
}

// An archive is read through a file, once for the tensor of a buffer and once for a named one.
inline void fuzz_archive(const std::string& name, std::string_view input) {
  static const TempDir kFolder;
  const std::string path = kFolder.write(name, input);
  for (const std::string& request : {path, path + ":y"}) {
    const Expected<DataFile> file = read_data_file(request, "x");
    if (!file) {
      ensure_explained(file.errors());
      continue;
    }
    if (const Expected<Tensor> layout = npy_layout(file->path, file->bytes); !layout) {
      ensure_explained(layout.errors());
    }
    fuzz_reader(parse_data, file->path, file->bytes);
  }
}

}  // namespace vusim
