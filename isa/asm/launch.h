// What a program's `.source` and `.launch` lines ask for. Compiling and running it is left to an
// Executor; see sim/run/executor.h.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "isa/numbers/scalar.h"
#include "isa/trace/trace.h"

namespace vusim {

// A kernel's gm buffers lie this far apart, so that an overrun is not blamed on a chance neighbour.
inline constexpr Bytes kAllocationSpacing{64 << 10};

struct KernelSource {
  std::string file;
  std::string folder;  // where `file` and the paths in `options` start; empty or ending in a slash
  std::vector<std::string> options;
  SiteId site = SiteId::None;
};

// An argument of a launch, or a field of one. Only the kernel knows the type that it must have.
struct LaunchValue {
  enum class Kind : std::uint8_t {
    Null,
    Scalar,
    Bits,     // a literal that fills all 64 bits, which suits a signed and an unsigned integer
    Pointer,  // to a buffer, or into one
    Text,
    Fields,
    List,    // fields that are buffers, as the list of tensors that an operator takes
    Packed,  // fields that are named after their types, and laid out as a C struct of those
  };

  Kind kind = Kind::Null;
  std::string name;  // of its parameter or field; empty if its place in the list tells that
  int column = 0;
  Number number;
  BufferId buffer = BufferId::Raw;
  Bytes offset;  // into the buffer
  std::string text;
  std::vector<LaunchValue> fields;
};

struct KernelLaunch {
  std::string function;
  CoreIndex blocks = 1;
  std::vector<LaunchValue> arguments;
  std::uint64_t tiling_key = 0;
  std::size_t sources_above = 0;  // the last of these that has the function supplies it
  SiteId site = SiteId::None;
  FrameId frame = FrameId::None;  // the loops and regions around it
};

// Launching this function runs a source's own host program, which then launches what it likes.
inline constexpr std::string_view kHostFunction = "main";

struct Launches {
  std::vector<KernelSource> sources;
  std::vector<KernelLaunch> calls;
  // The one source is an operator's folder, and the one call has its operands and attributes. The
  // run puts in their place what the operator's tiling function chooses.
  bool is_operator = false;
  // As the program has them. A run's trace starts with these, and goes on with the kernels' own.
  std::vector<Buffer> buffers;
  std::vector<Frame> frames;
  std::shared_ptr<const SiteTable> sites;
};

}  // namespace vusim
