#include "tests/fuzz/data_reading.h"

void vusim::fuzz(std::string_view input) { fuzz_archive("x.safetensors", input); }
