#include "tools/ascendc/workload/libraries.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "isa/io/claims.h"
#include "tools/ascendc/driver/options.h"

namespace vusim::abi {
namespace {

using WallClock = std::chrono::system_clock;

// A file's times come from a clock that may lag by a tick.
constexpr std::chrono::milliseconds kFileClockLag{20};

struct KnownLibrary {
  WallClock::time_point asked;
  Expected<cc::CachedLibrary> library;
};

std::map<std::vector<Words>, KnownLibrary>& known_libraries() {
  static std::map<std::vector<Words>, KnownLibrary> known;
  return known;
}

// By the time of its status, which also moves when an older file takes its place.
bool changed_since(const std::string& path, WallClock::time_point time) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return true;
  return std::chrono::seconds(status.st_ctim.tv_sec) +
             std::chrono::nanoseconds(status.st_ctim.tv_nsec) + kFileClockLag >=
         time.time_since_epoch();
}

}  // namespace

const Expected<cc::CachedLibrary>& library_of(const KernelSource& source, const Words& options,
                                              const Words& functions, cc::Product product) {
  auto& known = known_libraries();
  std::vector<Words> key{{source.folder, source.file}, source.options, options, functions};
  if (const auto found = known.find(key); found != known.end()) {
    const Expected<cc::CachedLibrary>& library = found->second.library;
    if (library) std::ranges::for_each(library->contents.own_files, note_input);
    return library;
  }
  const WallClock::time_point asked = WallClock::now();
  Words words = source.options;
  words.insert(words.end(), options.begin(), options.end());
  Expected<cc::CompileRequest> request =
      cc::read_library_request(source.folder, source.file, words);
  if (request) {
    request->kernels = functions;
    request->product = product;
  }
  KnownLibrary made{asked, request ? cc::cached_library(*request) : request.errors()};
  return known.emplace(std::move(key), std::move(made)).first->second.library;
}

void forget_changed_libraries() {
  std::erase_if(known_libraries(), [](const auto& entry) {
    const KnownLibrary& known = entry.second;
    return !known.library || access(known.library->path.c_str(), R_OK) != 0 ||
           std::ranges::any_of(known.library->contents.own_files, [&](const std::string& path) {
             return changed_since(path, known.asked);
           });
  });
}

Diagnostics named_at(Diagnostics errors, const Site& site) {
  for (Diagnostic& error : errors) {
    if (error.place.file.empty()) {
      error.place = place_of(site);
    } else if (error.place.line == 0) {
      relate(error, site, "named here");
    }
  }
  return errors;
}

}  // namespace vusim::abi
