// A profile's parameters, typed and by name, so that timing an instruction looks nothing up.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>

#include "isa/numbers/units.h"
#include "isa/table/opcode.h"
#include "sim/chip/chip.h"

namespace vusim {

// A latency for each row, and the rest. figures.cpp asserts that the built-in profile fits.
inline constexpr std::size_t kMaxChipParameters = kOpcodeCount + 54;

// Indices in `Chip::parameters()`.
using ParameterSet = std::bitset<kMaxChipParameters>;

using ParameterIndex = std::uint8_t;

template <class T>
struct Figure {
  T value{};
  ParameterIndex parameter = 0;

  // The value, noting that a result now rests on it.
  T use(ParameterSet& used) const {
    used[parameter] = true;
    return value;
  }
};

// A stretch of time, with the parameter that decides its length.
struct Charge {
  Cycles cycles;
  ParameterIndex parameter = 0;
};

inline Charge charge_of(const Figure<Cycles>& figure, ParameterSet& used) {
  return {figure.use(used), figure.parameter};
}

// Each member is the parameter of the same name: `gm.read_rate`.
struct ChipFigures {
  struct Scalar {
    Figure<Cycles> dispatch, head, mask_head, operation, sync_all;
    Figure<Cycles> read_ub, write_ub, read_gm, write_gm, read_register;
    Figure<Cycles> set_up, queue_call, view;
    Figure<double> step;
    Figure<std::int64_t> queue_depth, data_cache;
  };
  struct Vector {
    Figure<Cycles> mask_delay, elementwise_interval, reduction_interval, write_lead;
  };
  struct Rate {
    std::array<Figure<double>, kOpcodeCount> of;  // the figure that each row names
    Figure<double> block_reduce_f16, block_reduce_f32_partial;
  };
  // Only block and whole reductions have a figure for each type.
  struct Latency {
    Figure<Cycles> f16, other;
  };
  struct Gm {
    Figure<double> read_rate, write_rate, bandwidth, write_back_cost, burst;
    Figure<Cycles> read_latency, write_latency, first_read, instruction;
    Figure<std::int64_t> in_flight;
  };
  struct L2 {
    Figure<double> size, read_rate, bandwidth;
    Figure<Cycles> read_latency, read_turn, write_turn;
    Figure<std::int64_t> slices;
  };
  struct Launch {
    Figure<double> base, per_block;
  };

  Figure<std::int64_t> cores;
  Figure<double> clock_mhz;
  Scalar scalar;
  Vector vector;
  Rate rate;
  std::array<Latency, kOpcodeCount> latency;  // of what runs on V
  Gm gm;
  L2 l2;
  Launch launch;
  std::uint64_t serial = 0;  // differs between any two sets of figures, so that it can key a cache
};

// PairReduceSum is not among them: it is timed as an elementwise instruction.
constexpr bool is_timed_as_reduction(Opcode opcode) {
  return is_reduction(opcode) && opcode != Opcode::PairReduceSum;
}

// `parameters` must have every key of the built-in profile.
ChipFigures figures_from(std::span<const ChipParameter> parameters);

}  // namespace vusim
