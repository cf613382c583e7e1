// Starting other programs, and finding the parts of vusim.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace vusim {

// The child's descriptor `as` is our `from`.
struct Redirect {
  static constexpr int kNullDevice = -1;

  int from = kNullDevice;
  int as = 0;
};

struct Child {
  pid_t id = 0;
  int error = 0;  // the `errno` that kept it from starting
};

struct Ending {
  bool ok = false;
  int signal = 0;
  std::string text;  // "exit status 3", "Segmentation fault"
};

// The first word is looked for on the PATH. The redirects take effect in order.
Child start_process(std::vector<std::string> words, const std::vector<Redirect>& redirects = {});
Ending wait_for(Child child);

// The folder that holds this program's `bin`, with `include`, `lib` and `share`.
std::filesystem::path install_prefix();

}  // namespace vusim
