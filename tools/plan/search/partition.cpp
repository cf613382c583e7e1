#include "tools/plan/search/partition.h"

#include <algorithm>
#include <numeric>

namespace vusim::plan {
namespace {

constexpr std::int64_t kMaxBursts = 4095;
// The largest request to global memory. The model charges nothing per burst, but a chip does, so
// rows are not cut more finely than this.
constexpr Bytes kFullRequest{512};

// The size of equal pieces, none above `most`, in multiples of `grain` where there are several.
std::int64_t even_piece(std::int64_t total, std::int64_t most, std::int64_t grain) {
  if (total <= most) return total;
  grain = std::min(grain, most);
  return align_up(ceil_div(total, ceil_div(total, most / grain * grain)), grain);
}

Partition cut(const PlanRequest& request, std::int64_t groups, std::int64_t cores) {
  const std::int64_t column_grain = kFullRequest / size_of(request.type);
  const auto piece = [&](std::int64_t total, std::int64_t count, bool columns) {
    return std::min(total, align_up(ceil_div(total, count), columns ? column_grain : 1));
  };
  Partition partition;
  partition.share = piece(request.results(), groups, request.axis == 0);
  partition.groups = ceil_div(request.results(), partition.share);
  partition.span = piece(request.depth(), cores / groups, request.axis == 1);
  partition.parts = ceil_div(request.depth(), partition.span);
  return partition;
}

// How many rows fill whole blocks, where padding each to a block would waste much of the loads.
std::int64_t flat_period(const PlanRequest& request, const Partition& partition) {
  const std::int64_t columns = request.shape.columns;
  if (request.axis != 0 || request.row_pitch() != columns || partition.groups > 1 ||
      size_of(request.type) * columns >= kFullRequest) {
    return 1;
  }
  const std::int64_t period = std::lcm(columns, block_lanes(request.type)) / columns;
  return partition.span > period ? period : 1;
}

}  // namespace

std::vector<Partition> core_partitions(const PlanRequest& request) {
  std::vector<Partition> all;
  const auto offer = [&](Partition partition, Combine combine) {
    partition.combine = combine;
    for (const std::int64_t period : {flat_period(request, partition), std::int64_t{1}}) {
      partition.period = period;
      if (std::ranges::count(all, partition) == 0) all.push_back(partition);
    }
  };
  for (std::int64_t cores = request.cores; cores >= 1; cores /= 2) {
    const std::int64_t most_groups = cut(request, cores, cores).groups;
    for (const std::int64_t groups : {cores, most_groups, std::int64_t{1}}) {
      const Partition partition = cut(request, groups, cores);
      if (partition.parts == 1) {
        offer(partition, Combine::Nothing);
        continue;
      }
      if (!request.deterministic || request.op != ReduceOp::Sum) offer(partition, Combine::Atomics);
      offer(partition, Combine::Workspace);
    }
  }
  return all;
}

std::optional<Partition> with_tiles(Partition partition, const PlanRequest& request, Bytes tile) {
  const std::int64_t room = tile / size_of(request.type);
  const std::int64_t block = block_lanes(request.type);
  const std::int64_t lanes = repeat_lanes(request.type);
  const bool gaps_fit = (size_of(request.type) * request.row_pitch()).count() <= UINT32_MAX;
  const std::int64_t most_rows = gaps_fit ? kMaxBursts : 1;
  const bool equal_spans = partition.parts * partition.span == request.depth();

  partition.chunk = partition.span;
  if (partition.period > 1) {
    const std::int64_t rows = room / partition.share;
    if (rows < partition.period) return std::nullopt;
    partition.accumulates = true;
    partition.panel = partition.share;
    partition.chunk = even_piece(partition.span, rows, partition.period);
  } else if (request.axis == 1) {
    const std::int64_t rows = room / align_up(partition.span, block);
    partition.accumulates = !equal_spans || rows == 0;
    partition.panel =
        partition.accumulates ? 1 : even_piece(partition.share, std::min(rows, most_rows), 1);
    if (partition.accumulates) partition.chunk = even_piece(partition.span, room, lanes);
  } else {
    const std::int64_t columns = room / partition.span / block * block;
    const std::int64_t least_columns =
        std::min(partition.share, kFullRequest / size_of(request.type));
    partition.accumulates = !equal_spans || partition.span > most_rows || columns < least_columns;
    partition.panel = even_piece(partition.share, partition.accumulates ? room : columns, lanes);
    if (partition.accumulates) {
      const std::int64_t rows = room / align_up(partition.panel, block);
      partition.chunk = even_piece(partition.span, std::min(rows, most_rows), 1);
    }
  }
  if (partition.combine == Combine::Workspace && partition.panels() > 1) return std::nullopt;
  return partition;
}

}  // namespace vusim::plan
