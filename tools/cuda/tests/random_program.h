// Seeded replay requests over random bits, with random masks and strides.
#pragma once

#include <cstdint>
#include <string>

namespace vusim::reference {

// Valid, and answered with all the memory that it can have written.
std::string random_replay_request(uint64_t seed, int instructions);

}  // namespace vusim::reference
