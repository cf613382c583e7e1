// Starting other programs, and finding the parts of vusim.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "isa/io/scratch_folder.h"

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
  int error = 0;     // as a Child's
};

// The first word is looked for on the PATH. The redirects take effect in order.
Child start_process(std::vector<std::string> words, const std::vector<Redirect>& redirects = {});
Ending wait_for(Child child);

// Runs a program whose temporary files go to `scratch`. An interrupt ends it, with all that it has
// started. Its error is set if it could not start.
Ending run_to_end(std::vector<std::string> words, const std::vector<Redirect>& redirects,
                  const ScratchFolder& scratch);

// The folder that holds this program's `bin`, with `include`, `lib` and `share`.
std::filesystem::path install_prefix();

}  // namespace vusim
