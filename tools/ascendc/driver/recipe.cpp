#include "tools/ascendc/driver/recipe.h"

namespace vusim::cc {

Recipe recipe_for(Product product, const std::filesystem::path& headers) {
  if (product == Product::Host) {
    return {.is_ascend_c = false,
            .is_loaded = true,
            .toolkit_headers = headers / "host",
            .preprocessor_flags = {"-isystem", headers / "host", "-include", "vusim_host/all.h",
                                   "-isystem", headers},
            // Host code is not timed or debugged here, and the vendor builds it as an older C++.
            .compiler_flags = {"-g0", "-fpermissive", "-w"},
            .linker_flags = {"-shared", "-Wl,-z,lazy"}};
  }
  Recipe recipe{.is_loaded = product == Product::Library,
                .is_linked = product != Product::Object,
                .toolkit_headers = headers / "vendor",
                .preprocessor_flags = {"-isystem", headers, "-include", "vusim_ascendc/prelude.h"},
                // A call at the start of each basic block, by which the runtime counts the scalar
                // unit's steps.
                .compiler_flags = {"-fsanitize-coverage=trace-pc"}};
  if (recipe.is_loaded) recipe.linker_flags = {"-shared", "-Wl,--no-undefined"};
  return recipe;
}

}  // namespace vusim::cc
