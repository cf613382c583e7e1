// Included before a kernel, it shortens the copy that the file $VUSIM_MUTANT names, so that one
// compilation serves for all mutants. The file has the copy's number, from 0, and the elements lost.
// An operator's host code is left alone.
#if !__has_include("vusim_host/all.h")
#include <cstdio>
#include <cstdlib>

#include "vusim_ascendc/abi.h"

namespace vusim::abi {

static struct Mutant {
  long copy = -1;
  long elements = 0;

  Mutant() {
    std::FILE* file = std::fopen(std::getenv("VUSIM_MUTANT"), "r");
    if (std::fscanf(file, "%ld %ld", &copy, &elements) != 2) std::abort();
    std::fclose(file);
  }
} mutant;

static long copies_begun = 0;

static void mutated_transfer(Transfer request, Caller at) {
  if (copies_begun++ == mutant.copy) {
    const long lost = mutant.elements * (request.local.type == Type::F32 ? 4 : 2);
    request.length = request.length > lost ? request.length - lost : 0;
  }
  transfer(request, at);
}

}  // namespace vusim::abi

#define transfer mutated_transfer
#include "kernel_operator.h"
#undef transfer
#endif
