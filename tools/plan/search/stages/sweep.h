// Covers a rectangle of elements with vector instructions. A repeat takes either eight blocks of
// one row or one block of each of eight rows; repeats then run to the right or down, and a loop
// goes the other way.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "isa/table/op.h"
#include "tools/plan/code/layout.h"

namespace vusim::plan {

// Operands are relative to a stage's input or output, which are placed later.
enum class Side : std::uint8_t { Source, Target };

// How one operand moves.
struct Walk {
  Side side = Side::Source;
  DataType type = DataType::F32;
  Bytes origin;
  std::int64_t block_stride = 1;
  std::int64_t repeat_stride = 0;
  Bytes repeat_step;       // `repeat_stride` in bytes
  Bytes instruction_step;  // from one instruction of the loop to the next
};

// A loop of like instructions, before masks are chosen and the repeat limit is applied.
struct Sweep {
  Opcode opcode = Opcode::Add;
  std::array<Walk, 3> walks;  // by Role
  std::int64_t instructions = 1;
  std::int64_t repeats = 0;  // for a DataCopy, bursts
  MaskBits lanes;
  std::int64_t tail = 0;     // lanes of one more repeat; `lanes` are then all on
  Bytes burst;               // of a DataCopy
  bool indivisible = false;  // its repeats depend on each other, so they share one instruction
  bool to_register = false;

  [[nodiscard]] const Walk& walk(Role role) const { return walks[static_cast<std::size_t>(role)]; }
  // The type that decides how many lanes a repeat has.
  [[nodiscard]] DataType lane_type() const { return walk(Role::Dst).type; }
  [[nodiscard]] bool full() const { return lanes == MaskBits::first(repeat_lanes(lane_type())); }
};

struct Tiling {
  bool across_rows = false;  // a repeat takes one block of each of eight rows
  bool down = false;         // repeats run down; otherwise to the right
};

inline constexpr Tiling kAlongRows{false, false};
inline constexpr Tiling kColumnStrips{false, true};
inline constexpr Tiling kRowGroups{true, false};
inline constexpr Tiling kBlockColumns{true, true};

// Where an operand's part of each repeat lies.
struct Grid {
  Side side = Side::Source;
  DataType type = DataType::F32;
  Bytes origin;
  Bytes down;   // to the repeat below
  Bytes right;  // to the repeat on the right
  std::int64_t block_stride = 1;
  Bytes unit = kBlockBytes;  // what the repeat stride counts
};

// The grid of an operand that holds whole elements, for repeats of `lane_type`.
Grid grid_of(Side side, const Layout& layout, Bytes origin, Tiling tiling, DataType lane_type);

// Appends the sweeps for `rows` by `columns` lanes; `grids` go by Role. False if the instruction
// cannot encode a stride.
bool cover(std::vector<Sweep>& sweeps, Opcode opcode, Tiling tiling, std::int64_t rows,
           std::int64_t columns, std::span<const Grid> grids);

// Appends a DataCopy of the whole blocks that hold `columns` elements of each row.
void copy_rows(std::vector<Sweep>& sweeps, std::int64_t rows, std::int64_t columns,
               const Layout& target, Bytes to, const Layout& source, Bytes from);

}  // namespace vusim::plan
