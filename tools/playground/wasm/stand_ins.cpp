// In place of the files that CMakeLists.txt leaves out, since a page has no processes, no huge
// pages and no data files, and asks for no waveform.
#include <fcntl.h>

#include <new>

#include "isa/io/archives.h"
#include "isa/io/data_file.h"
#include "isa/trace/huge_pages.h"
#include "sim/sweep/process_pool.h"
#include "sim/timing/waveform.h"

// Emscripten declares it, but does not have it.
extern "C" int fallocate(int /*file*/, int /*mode*/, off_t /*offset*/, off_t /*size*/) {
  return -1;
}

namespace vusim {
namespace {

Diagnostic no_data_files(const std::string& path) {
  return diagnose(Code::Input, Place{path}, "the playground reads no data files",
                  "give the data in the program, as in `= iota(0, 1)`");
}

}  // namespace

void* allocate_pages(std::size_t bytes) { return ::operator new(bytes); }
void free_pages(void* memory, std::size_t /*bytes*/) { ::operator delete(memory); }

std::unique_ptr<SharedPages> SharedPages::make(std::size_t /*size*/) { return nullptr; }
SharedPages::~SharedPages() = default;

int host_cores() { return 1; }

std::optional<Diagnostic> run_in_pool(const PoolTasks& tasks, int /*jobs*/) {
  for (std::size_t task = 0; task < tasks.count; ++task) {
    if (!tasks.collect(task, tasks.work(task))) break;
  }
  return std::nullopt;
}

Expected<DataFile> read_npz(const TensorRequest& request) { return no_data_files(request.file); }

Expected<DataFile> read_safetensors(const TensorRequest& request) {
  return no_data_files(request.file);
}

std::optional<DataFile> read_plain_npy(const std::string& /*path*/) { return std::nullopt; }

Expected<LoadedData> parse_npy(const std::string& path, std::string_view /*bytes*/,
                               const Buffer& /*buffer*/) {
  return no_data_files(path);
}

std::optional<Diagnostic> write_npy(const std::string& path, const Tensor& /*values*/) {
  return no_data_files(path);
}

Expected<LoadedData> parse_text_data(const std::string& path, std::string_view /*bytes*/,
                                     const Buffer& /*buffer*/) {
  return no_data_files(path);
}

std::string timing::waveform_of(const Timeline& /*timeline*/, const Trace& /*trace*/,
                                Cycles /*end*/) {
  return {};
}

}  // namespace vusim
