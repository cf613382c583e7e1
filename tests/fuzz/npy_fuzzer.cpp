#include "tests/fuzz/data_reading.h"

void vusim::fuzz(std::string_view input) {
  fuzz_reader(parse_npy, "x.npy", input);
  const Expected<Tensor> layout = npy_layout("x.npy", input);
  if (!layout) ensure_explained(layout.errors());
}
