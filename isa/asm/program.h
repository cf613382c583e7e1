// An assembled program: its trace, its data and what it promises.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "isa/asm/formula.h"
#include "isa/asm/launch.h"
#include "isa/trace/tensor.h"
#include "isa/trace/trace.h"

namespace vusim {

using ParamValue = std::variant<std::int64_t, double, DataType>;

struct Param {
  std::string name;
  ParamValue value;

  bool operator==(const Param&) const = default;
};

using Params = std::vector<Param>;

std::string to_string(const ParamValue& value);
// "N=256, T=f32"
std::string params_text(const Params& params);

// The `= DATA` of a buffer, or the default of an input.
struct DataSpec {
  enum class Kind : std::uint8_t { Default, Random, Fill, Iota, List };

  BufferId buffer = BufferId::Raw;
  Kind kind = Kind::Default;
  std::vector<Number> arguments;
};

// The same on every machine for one seed, buffer name, type and shape, so that programs which
// declare the same input are compared on the same data.
Tensor generate(const DataSpec& spec, const Buffer& buffer, std::uint64_t seed,
                Tensor (*allocate)(DataType, Shape) = Tensor::zeros);

struct Program {
  std::string name;  // its path, as given
  Params params;     // every `.param`, in order of declaration, with the value used
  Trace trace;
  std::vector<DataSpec> data;  // one for each initialised buffer
  std::vector<Expectation> expectations;
  Launches launches;  // if it has any, its trace has no operations until it has run
};

}  // namespace vusim
