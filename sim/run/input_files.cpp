#include "sim/run/input_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/diagnostics/spelling.h"
#include "isa/diagnostics/wording.h"
#include "isa/io/data_file.h"

namespace vusim {

Expected<InputFiles> InputFiles::load(const std::vector<BufferFile>& files) {
  InputFiles inputs;
  for (const BufferFile& file : files) {
    if (std::ranges::count(files, file.buffer, &BufferFile::buffer) > 1) {
      return usage_error(fmt::format("--in {} is given twice", file.buffer), "give it once");
    }
    Expected<DataFile> data = read_data_file(file.path, file.buffer);
    if (!data) return data.errors();
    inputs.files_.push_back({.name = {file.buffer, data->path},
                             .bytes = std::move(data->bytes),
                             .array = data->array,
                             .converted = data->array});
  }
  return inputs;
}

Diagnostics InputFiles::bind(const Trace& trace, TensorsByName& inputs) {
  Diagnostics found;
  for (File& file : files_) {
    if (std::optional<Diagnostic> error = check_buffer_name(trace, "--in", file.name.buffer)) {
      found.push_back(*error);
      continue;
    }
    const Buffer& buffer = trace[trace.find_buffer(file.name.buffer)];
    if (!file.converted || file.converted->type != buffer.type ||
        file.converted->shape != buffer.shape) {
      Expected<LoadedData> data =
          file.array
              ? parse_data(file.name.path,
                           std::string(file.bytes).append(file.array->bytes.as_text()), buffer)
              : parse_data(file.name.path, file.bytes, buffer);
      if (!data) {
        append(found, data.errors());
        continue;
      }
      file.converted = std::make_shared<const Tensor>(std::move(data->values));
      file.warnings = std::move(data->warnings);
    }
    inputs[buffer.name] = file.converted;
    append(found, file.warnings);
  }
  return found;
}

const InputFiles::File* InputFiles::find(const std::string& buffer) const {
  const auto found =
      std::ranges::find(files_, buffer, [](const File& file) { return file.name.buffer; });
  return found != files_.end() ? &*found : nullptr;
}

Expected<Tensor> InputFiles::layout(const std::string& buffer, DataType raw_type) const {
  const File& file = *find(buffer);
  if (file.array) return Tensor{file.array->type, file.array->shape};
  if (file.bytes.starts_with(kNpySignature)) return npy_layout(file.name.path, file.bytes);
  const Expected<DataFormat> format = data_format_of(file.name.path);
  if (!format) return format.errors();
  if (*format != DataFormat::Raw) {
    return usage_error(
        fmt::format("{} does not tell the type and shape of {}", file.name.path, buffer),
        fmt::format("add {}=TYPE[SHAPE]", buffer));
  }
  return Tensor{raw_type, {.columns = Bytes{std::ssize(file.bytes)} / size_of(raw_type)}};
}

std::optional<Diagnostic> check_buffer_name(const Trace& trace, std::string_view option,
                                            const std::string& name) {
  if (trace.find_buffer(name) != BufferId::Raw) return std::nullopt;
  std::vector<std::string> names;
  for (const Buffer& buffer : trace.buffers) names.push_back(buffer.name);
  std::string fix = names.empty() ? "declare it first" : "its buffers are " + join(names, ", ");
  if (const std::optional<std::string> nearest = nearest_name(name, names)) {
    fix += fmt::format("; did you mean {}?", *nearest);
  }
  return usage_error(fmt::format("{} {}: the program has no buffer of that name", option, name),
                     fix);
}

}  // namespace vusim
