#include "tools/ascendc/driver/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cereal/types/map.hpp>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "isa/io/files.h"
#include "sim/run/packet.h"
#include "tools/ascendc/driver/host_compiler.h"

namespace vusim::cc {

VUSIM_PACK_FIELDS(Built, functions, kernels, files, own_files)

namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kKeptUnused{30};
// A library that has been superseded may still be in use by a long sweep.
constexpr std::chrono::days kKeptSuperseded{1};

struct Manifest {
  std::string key;
  std::map<std::string, std::size_t> digests;  // by file
  std::string library;
  Built contents;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, digests, library, contents);
  }
};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// 0 for a file that is not there.
std::size_t digest_of(const std::string& path) {
  const Expected<std::string> bytes = read_file(path, Bytes{INT32_MAX});
  return bytes ? std::hash<std::string>()(*bytes) : 0;
}

// Changes when the program is replaced.
std::string identity_of(const std::string& program) {
  std::istringstream folders(program.find('/') != std::string::npos ? "." : variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code error;
    const fs::path path = fs::canonical(fs::path(folder) / program, error);
    if (error) continue;
    return fmt::format("{} {} {}", path.string(), fs::file_size(path, error),
                       fs::last_write_time(path, error).time_since_epoch().count());
  }
  return program;
}

// All that decides the library, apart from the contents of files.
std::string key_of(const CompileRequest& request) {
  std::error_code ignored;
  Words surroundings{identity_of("/proc/self/exe"), fs::current_path(ignored),
                     request.vendor_library};
  for (const std::string& word : compiler_command(request.compiler_flags)) {
    surroundings.push_back(word.starts_with('-') ? word : identity_of(word));
  }
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    surroundings.push_back(variable(name));
  }
  return pack(
      std::vector<Words>{surroundings,
                         request.inputs,
                         request.kernels,
                         request.tiling_headers,
                         {request.tiling_struct, request.product == Product::Host ? "host" : ""},
                         request.preprocessor_flags,
                         request.compiler_flags,
                         request.linker_flags});
}

class CacheEntry {
 public:
  CacheEntry(fs::path folder, const CompileRequest& request)
      : folder_(std::move(folder)),
        key_(key_of(request)),
        stem_(fmt::format("{:016x}", std::hash<std::string>()(key_))) {}
  ~CacheEntry() {
    if (lock_ >= 0) close(lock_);
  }
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  void lock() {
    lock_ = open(file(".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    while (flock(lock_, LOCK_EX) != 0 && errno == EINTR) continue;
  }

  [[nodiscard]] std::optional<CachedLibrary> find() const {
    const Expected<std::string> bytes = read_file(file(".manifest"), kMaxTextFileBytes);
    if (!bytes) return std::nullopt;
    Manifest manifest;
    try {
      manifest = unpack<Manifest>(*bytes);
    } catch (const std::exception&) {
      return std::nullopt;
    }
    const auto is_unchanged = [](const auto& entry) {
      return digest_of(entry.first) == entry.second;
    };
    if (manifest.key != key_ || !std::ranges::all_of(manifest.digests, is_unchanged)) return {};
    std::error_code ignored;
    for (const std::string& used : {file(".manifest"), manifest.library}) {
      fs::last_write_time(used, fs::file_time_type::clock::now(), ignored);
    }
    return CachedLibrary{manifest.library, manifest.contents};
  }

  Expected<CachedLibrary> build(CompileRequest request) const {
    const fs::file_time_type start = fs::file_time_type::clock::now();
    request.output = file(fmt::format("-{:x}.so", start.time_since_epoch().count() & INT64_MAX));
    const Expected<Built> built = compile(request);
    if (!built) return built.errors();
    Manifest manifest{key_, {{request.output, digest_of(request.output)}}, request.output, *built};
    bool edited_meanwhile = false;
    for (const std::string& path : built->files) {
      manifest.digests[path] = digest_of(path);
      std::error_code missing;
      const fs::file_time_type changed = fs::last_write_time(path, missing);
      edited_meanwhile |=
          !missing && changed >= start && changed <= fs::file_time_type::clock::now();
    }
    trim(start);
    if (!edited_meanwhile) {
      if (std::optional<Diagnostic> error = write_file(file(".manifest"), pack(manifest)))
        return *error;
    }
    return CachedLibrary{request.output, *built};
  }

 private:
  [[nodiscard]] std::string file(std::string_view suffix) const {
    return (folder_ / stem_).string().append(suffix);
  }

  void trim(fs::file_time_type now) const {
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
      std::error_code ignored;
      const bool is_superseded = entry->path().filename().string().starts_with(stem_ + "-");
      if (entry->last_write_time(ignored) < now - (is_superseded ? kKeptSuperseded : kKeptUnused)) {
        fs::remove(entry->path(), ignored);
      }
    }
  }

  fs::path folder_;
  std::string key_;
  std::string stem_;
  int lock_ = -1;
};

}  // namespace

Expected<fs::path> cache_folder(const std::string& name) {
  const std::string chosen = variable("XDG_CACHE_HOME");
  std::error_code error;
  const fs::path folder = fs::absolute(
      fs::path(chosen.empty() ? variable("HOME") + "/.cache" : chosen) / "vusim" / name, error);
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) == 0) return folder;
  return diagnose(Code::Input, Place{.file = folder}, "compiled kernels cannot be kept here",
                  "set XDG_CACHE_HOME to a folder that can be written");
}

Expected<CachedLibrary> cached_library(CompileRequest request) {
  const Expected<fs::path> folder = cache_folder("kernels");
  if (!folder) return folder.errors();
  // A library of all the source's kernels may have what is asked for.
  CompileRequest general = request;
  general.kernels.clear();
  if (std::optional<CachedLibrary> found = CacheEntry(*folder, general).find()) {
    const auto is_there = [&](const std::string& name) {
      return std::ranges::count(found->contents.functions, name) > 0;
    };
    if (std::ranges::all_of(request.kernels, is_there)) return std::move(*found);
  }
  CacheEntry entry(*folder, request);
  entry.lock();
  if (std::optional<CachedLibrary> found = entry.find()) return std::move(*found);
  return entry.build(std::move(request));
}

}  // namespace vusim::cc
