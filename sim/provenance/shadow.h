// A Reach for each cell of memory. A cell is as wide as the narrowest element that the program
// uses, so copies through another type move cells unharmed; a wider element's Reach is their sum.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "isa/table/footprint.h"
#include "isa/trace/trace.h"
#include "sim/provenance/reach.h"

namespace vusim::provenance {

class Grain {
 public:
  explicit Grain(const Trace& trace);

  [[nodiscard]] Bytes size() const { return Bytes{std::int64_t{1} << shift_}; }
  [[nodiscard]] std::int64_t cell_at(Bytes address) const { return address.count() >> shift_; }
  // Counting one that is only partly covered.
  [[nodiscard]] std::int64_t cells_in(Bytes length) const {
    return cell_at(length + size() - Bytes{1});
  }

 private:
  int shift_;
};

Reach total(std::span<const Reach> cells);
void add_to(std::span<Reach> cells, std::span<const Reach> more, Weight factor = 1);

// One core's Unified Buffer. It grows as it is used.
class UbShadow {
 public:
  explicit UbShadow(Grain grain) : grain_(grain) {}

  // Valid until a higher address is asked for.
  std::span<Reach> cells(ByteRange bytes);
  // Moves the Reach of one repeat's active lanes, each `width` wide, out of memory.
  void take(const Footprint& operand, std::int64_t repeat, Bytes width, Reach* lanes);
  // Adds to the Reach of one repeat's active lanes.
  void give(const Footprint& operand, std::int64_t repeat, Bytes width, const Reach* lanes,
            Weight factor);
  // Forgets everything, but keeps its storage.
  void clear() { cells_.clear(); }

 private:
  Grain grain_;
  std::vector<Reach> cells_;
};

// Global memory, in pages that exist only where something reaches an output.
class GmShadow {
 public:
  explicit GmShadow(Grain grain) : grain_(grain) {}

  void read(Bytes address, std::span<Reach> into) const;
  void add(Bytes address, std::span<const Reach> cells);
  void scale(ByteRange bytes, Weight factor);

 private:
  Grain grain_;
  std::map<std::int64_t, std::vector<Reach>> pages_;
};

}  // namespace vusim::provenance
