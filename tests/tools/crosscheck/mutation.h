// The faults that CMakeLists.txt plants in this test's copy of the simulator.
#pragma once

namespace vusim {

enum class Mutation {
  None,
  TreeOrder,   // a sum folds its upper half onto the lower, as a GPU usually does
  TailMask,    // counter mode leaves every lane of the last repeat on
  StrideUnit,  // an f16 block reduction's dst_rep counts 32 bytes rather than 16
};

inline Mutation mutation = Mutation::None;

}  // namespace vusim
