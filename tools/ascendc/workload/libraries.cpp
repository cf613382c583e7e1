#include "tools/ascendc/workload/libraries.h"

#include <map>

#include "tools/ascendc/driver/options.h"

namespace vusim::abi {

const Expected<cc::CachedLibrary>& library_of(const KernelSource& source, const Words& options,
                                              const Words& functions, cc::Product product) {
  static std::map<std::vector<Words>, Expected<cc::CachedLibrary>> known;
  std::vector<Words> key{{source.folder, source.file}, source.options, options, functions};
  if (const auto found = known.find(key); found != known.end()) return found->second;
  Words words = source.options;
  words.insert(words.end(), options.begin(), options.end());
  Expected<cc::CompileRequest> request =
      cc::read_library_request(source.folder, source.file, words);
  if (request) {
    request->kernels = functions;
    request->product = product;
  }
  return known.emplace(std::move(key), request ? cc::cached_library(*request) : request.errors())
      .first->second;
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
