// Small random programs that crowd all four pipes onto a few hundred bytes.
#pragma once

#include <cstdint>
#include <string>

namespace vusim {

struct RandomProgram {
  std::uint32_t seed = 0;
  int cores = 1;
  bool waits_first = false;  // some WaitFlags stand before their SetFlag, which may deadlock
  bool sparse = false;       // hundreds of instructions over the whole UB, which seldom meet
};

// It has the inputs `x` in ub and `g` in gm, and touches nothing else.
std::string random_program(const RandomProgram& wanted);

}  // namespace vusim
