#include "sim/provenance/shadow.h"

#include <algorithm>
#include <array>
#include <bit>

#include "isa/table/instruction_table.h"

namespace vusim::provenance {
namespace {

constexpr std::int64_t kPageCells = 1024;

int log2_of(Bytes size) { return std::countr_zero(static_cast<std::uint64_t>(size.count())); }

// Calls `visit(page, offset in the page, cells done, cells in this page)`.
template <class Visit>
void for_each_page(std::int64_t first, std::int64_t count, Visit visit) {
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t offset = (first + done) % kPageCells;
    const std::int64_t length = std::min(count - done, kPageCells - offset);
    visit((first + done) / kPageCells, offset, done, length);
    done += length;
  }
}

}  // namespace

Grain::Grain(const Trace& trace) {
  Bytes narrowest = size_of(DataType::F32);
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.kind != BufferKind::Scratch || buffer.initialised) {
      narrowest = std::min(narrowest, size_of(buffer.type));
    }
  }
  trace.for_each_op([&](OpRef, const Op& op) {
    if (!touches_memory(op.opcode)) return;
    narrowest = std::min(narrowest, size_of(element_type(op)));
    if (has_two_types(op.opcode)) narrowest = std::min(narrowest, size_of(op[Role::Dst].type));
  });
  shift_ = log2_of(narrowest);
}

Reach total(std::span<const Reach> cells) {
  Reach sum;
  for (const Reach cell : cells) sum += cell;
  return sum;
}

void add_to(std::span<Reach> cells, std::span<const Reach> more, Weight factor) {
  // Pairs that are read before they are written fill one of the host's vectors.
  std::size_t i = 0;
  for (; factor == 1 && i + 2 <= more.size(); i += 2) {
    const std::array pair{more[i], more[i + 1]};
    cells[i] += pair[0];
    cells[i + 1] += pair[1];
  }
  for (; i < more.size(); ++i) cells[i] += more[i] * factor;
}

std::span<Reach> UbShadow::cells(ByteRange bytes) {
  const std::int64_t first = grain_.cell_at(bytes.begin);
  const std::int64_t count = grain_.cells_in(bytes.size());
  if (first + count > std::ssize(cells_)) cells_.resize(first + count);
  return std::span(cells_).subspan(first, count);
}

void UbShadow::take(const Footprint& operand, std::int64_t repeat, Bytes width, Reach* lanes) {
  const std::size_t per_lane = grain_.cells_in(width);
  operand.for_each_piece(repeat, [&](ByteRange run, Bytes offset) {
    const std::span<Reach> from = cells(run);
    Reach* lane = lanes + (offset.count() >> log2_of(width));
    if (per_lane == 1) {
      std::ranges::copy(from, lane);
    } else {
      for (std::size_t i = 0; i < from.size(); i += per_lane) {
        *lane++ = total(from.subspan(i, per_lane));
      }
    }
    std::ranges::fill(from, Reach{});
  });
}

void UbShadow::give(const Footprint& operand, std::int64_t repeat, Bytes width, const Reach* lanes,
                    Weight factor) {
  const std::size_t per_lane = grain_.cells_in(width);
  operand.for_each_piece(repeat, [&](ByteRange run, Bytes offset) {
    const std::span<Reach> to = cells(run);
    const Reach* lane = lanes + (offset.count() >> log2_of(width));
    if (per_lane == 1) return add_to(to, {lane, to.size()}, factor);
    for (std::size_t i = 0; i < to.size(); i += per_lane) to[i] += *lane++ * factor;
  });
}

void GmShadow::read(Bytes address, std::span<Reach> into) const {
  for_each_page(grain_.cell_at(address), std::ssize(into),
                [&](auto page, auto offset, auto done, auto length) {
                  if (const auto found = pages_.find(page); found != pages_.end()) {
                    std::copy_n(found->second.begin() + offset, length, into.begin() + done);
                  } else {
                    std::fill_n(into.begin() + done, length, Reach{});
                  }
                });
}

void GmShadow::add(Bytes address, std::span<const Reach> cells) {
  for_each_page(grain_.cell_at(address), std::ssize(cells),
                [&](auto page, auto offset, auto done, auto length) {
                  const std::span<const Reach> more = cells.subspan(done, length);
                  if (std::ranges::count(more, Reach{}) == length) return;
                  std::vector<Reach>& stored = pages_.try_emplace(page, kPageCells).first->second;
                  add_to(std::span(stored).subspan(offset), more);
                });
}

void GmShadow::scale(ByteRange bytes, Weight factor) {
  for_each_page(grain_.cell_at(bytes.begin), grain_.cells_in(bytes.size()),
                [&](auto page, auto offset, auto, auto length) {
                  const auto found = pages_.find(page);
                  if (found == pages_.end()) return;
                  for (Reach& cell : std::span(found->second).subspan(offset, length)) {
                    cell = cell * factor;
                  }
                });
}

}  // namespace vusim::provenance
