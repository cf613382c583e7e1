#include "tools/plan/search/pipeline_parts.h"

#include <fmt/core.h>

#include "sim/chip/transfer.h"
#include "sim/report/text.h"
#include "tools/plan/search/candidates.h"

namespace vusim::plan {
namespace {

// Lays buffers out one after another.
class Shelf {
 public:
  Buffer put(std::string name, DataType type, Bytes size) {
    ranges_.push_back({end_, end_ + size});
    end_ += size;
    total_ += size;
    return make_scratch(std::move(name), type, ranges_.back());
  }
  // The tiles start in the first half of the bank groups. A buffer that is read with them goes into
  // the other half, and into the next set of banks, if there is room.
  void skip_to_other_banks(Bytes size) {
    for (const Bytes boundary : {kBankSetBytes, kRepeatBytes * 2}) {
      const Bytes begin = align_up(end_, boundary) + kRepeatBytes;
      if (begin + size > kUbBytes - kRoomAfter) continue;
      end_ = begin;
      return;
    }
  }
  [[nodiscard]] std::optional<Arena> rest(Bytes budget) const {
    if (end_ > kUbBytes || total_ > budget) return std::nullopt;
    return Arena(ranges_, budget - total_);
  }

 private:
  static constexpr Bytes kRoomAfter{4096};

  std::vector<ByteRange> ranges_;
  Bytes end_;
  Bytes total_;
};

// A part of x with that many results and that depth: "4,096 elements", "3 rows by 512 columns".
std::string extent_text(const PipelineParts& parts, std::int64_t results, std::int64_t depth) {
  if (!parts.x.shape.matrix) return counted(depth, "element");
  const bool by_rows = parts.tile.axis == 1;
  return fmt::format("{} by {}", counted(by_rows ? results : depth, "row"),
                     counted(by_rows ? depth : results, "column"));
}

StepText split_text(const Partition& partition, const PipelineParts& parts) {
  return {"Split", "each core takes up to " + extent_text(parts, partition.share, partition.span)};
}

StepText load_text(const Partition& partition, const PipelineParts& parts) {
  const std::string tile = extent_text(parts, partition.panel, partition.chunk);
  if (parts.slots == 1) return {"Load", "all of it at once, as one tile"};
  return {"Load", fmt::format("in {}{}, double-buffered; a tile is up to {}",
                              partition.cores() > 1 ? "up to " : "",
                              counted(partition.tiles_per_core(), "tile"), tile)};
}

}  // namespace

std::vector<Buffer> PipelineParts::buffers() const {
  std::vector<Buffer> all{x, z};
  for (const std::optional<Buffer>& buffer :
       {workspace, {tiles}, running, periodic, {result}, gathered}) {
    if (buffer) all.push_back(*buffer);
  }
  for (const Buffer& buffer : kernels.back().arena.buffers(z.type)) all.push_back(buffer);
  return all;
}

std::optional<PipelineParts> pipeline_parts(const PlanRequest& request, const Partition& partition,
                                            const KernelFinder& find_kernel) {
  const DataType type = request.result_type();
  PipelineParts parts{.tile = partition.tile(request.type, request.axis),
                      .slots = partition.tiles_per_core() > 1 ? 2 : 1,
                      .x = input_buffer(request),
                      .z = result_buffer(request)};
  Shelf shelf;
  parts.tiles = shelf.put("tiles", request.type, parts.tile.bytes() * parts.slots);
  Layout input = parts.tile;
  if (partition.accumulates) {
    input.type = type;
    shelf.skip_to_other_banks(input.bytes());
    parts.running = shelf.put("running", type, input.bytes());
  }
  parts.result = shelf.put("result", type, align_up(size_of(type) * partition.panel, kBlockBytes));
  const Layout gathered = Layout::compact(type, 0, partition.parts, partition.share);
  const Layout periodic = Layout::compact(type, 0, partition.period, partition.panel);
  std::int64_t elements = 0;
  if (partition.combine == Combine::Workspace) {
    parts.results_pitch = align_up(partition.share, kLineBytes / size_of(type));
    elements += partition.cores() * parts.results_pitch;
    parts.gathered = shelf.put("gathered", type, gathered.bytes());
  }
  if (partition.period > 1) {
    elements += partition.parts * parts.tile.columns;
    parts.periodic = shelf.put("period", type, periodic.bytes());
  }
  if (elements > 0) {
    parts.workspace = make_buffer("workspace", BufferKind::Scratch, Space::Gm, type, {1, elements},
                                  elements, align_up(parts.z.bytes.end, kLineBytes));
  }
  const std::optional<Arena> arena = shelf.rest(request.scratch.value_or(kUbBytes));
  if (!arena) return std::nullopt;

  // The accumulator register would hold up the scalar unit, which also issues the loads.
  const Goal goal{request.op, type, false};
  const auto add_kernel = [&](const Layout& layout, const Buffer& source, const Buffer& target) {
    const Arena& scratch = parts.kernels.empty() ? *arena : parts.kernels.back().arena;
    std::optional<Kernel> kernel =
        find_kernel({layout, source.bytes.begin, target.bytes.begin, goal, scratch});
    if (kernel) parts.kernels.push_back(std::move(*kernel));
    return kernel.has_value();
  };
  if (!add_kernel(input, parts.running.value_or(parts.tiles),
                  parts.periodic.value_or(parts.result)) ||
      (parts.periodic && !add_kernel(periodic, *parts.periodic, parts.result)) ||
      (parts.gathered && !add_kernel(gathered, *parts.gathered, parts.result))) {
    return std::nullopt;
  }
  return parts;
}

void describe_pipeline(Plan& plan, const Partition& partition, const PipelineParts& parts) {
  plan.name = fmt::format("{} core{}: {}{}", partition.cores(), partition.cores() > 1 ? "s" : "",
                          partition.accumulates ? "Tiles + " : "", parts.kernels.front().name());
  if (partition.cores() > 1) {
    plan.steps.push_back(split_text(partition, parts));
  }
  plan.steps.push_back(load_text(partition, parts));
  if (partition.accumulates) plan.steps.push_back({"Tiles", "combine the tiles lane by lane"});
  if (parts.periodic) {
    plan.steps.back().detail +=
        fmt::format(", with no padding: {} rows lie end to end as one of {}", partition.period,
                    parts.tile.columns);
  }
  for (StepText& text : parts.kernels.front().texts()) plan.steps.push_back(std::move(text));
  if (parts.periodic) {
    plan.name += " + Regroup";
    plan.steps.push_back(
        {"Regroup", fmt::format("store that row, load it as {} rows of {}, and reduce them by {}",
                                partition.period, partition.panel, parts.kernels[1].name())});
  }
  if (partition.combine == Combine::Atomics) {
    plan.name += " + Atomics";
    plan.steps.push_back(
        {"Atomics",
         fmt::format(
             "z is initialised; after SyncAll, {} cores combine into each result atomically",
             partition.parts)});
  } else if (partition.combine == Combine::Workspace) {
    plan.name += " + Workspace";
    plan.steps.push_back(
        {"Workspace",
         fmt::format("{} cores store partial results; after SyncAll, one reduces them by {}",
                     partition.parts, parts.kernels.back().name())});
  }
}

}  // namespace vusim::plan
