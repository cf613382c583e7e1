#include "tools/plan/search/pipeline.h"

#include <limits>

#include "tools/plan/search/pipeline_parts.h"

namespace vusim::plan {
namespace {

// A run of results, or of the depth.
struct Range {
  Expr first;
  Expr count;
};

// Piece `index` of a range that is cut into pieces of `size`, with names for what varies.
Range add_piece(Statements& out, std::array<std::string_view, 2> names, const Range& whole,
                const Expr& index, std::int64_t size) {
  const bool even = whole.count.constant() && whole.count.evaluate() % size == 0;
  const Expr first = index.is(0) ? whole.first : add_let(out, names[0], whole.first + index * size);
  if (even) return {first, size};
  return {first, index.is(0) ? whole.count
                             : add_let(out, names[1], smaller(size, whole.count - index * size))};
}

double identity_of(ReduceOp op) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return op == ReduceOp::Sum ? 0 : op == ReduceOp::Max ? -kInfinity : kInfinity;
}

AtomicMode atomic_mode(ReduceOp op) {
  if (op == ReduceOp::Sum) return AtomicMode::Add;
  return op == ReduceOp::Max ? AtomicMode::Max : AtomicMode::Min;
}

void aim_at(Call& call, Role role, const Buffer& buffer, Expr offset = 0) {
  call.aim(role, buffer.space, buffer.type, buffer.bytes.begin, std::move(offset));
}

// Elements of a buffer: where they start, and how far apart their rows are.
struct Window {
  const Buffer& buffer;
  Expr offset = 0;
  std::int64_t pitch = 0;
};

Call transfer(const Window& to, const Window& from, const Expr& rows, const Expr& columns) {
  Call call = make_call(Opcode::DataCopyPad);
  aim_at(call, Role::Dst, to.buffer, to.offset);
  aim_at(call, Role::Src0, from.buffer, from.offset);
  const std::int64_t size = size_of(to.buffer.type).count();
  if (rows.is(1) || (columns.is(from.pitch) && columns.is(to.pitch))) {
    call.fields = {{Field::BurstBytes, rows * (columns * size)}};
    return call;
  }
  const std::int64_t block = block_lanes(to.buffer.type);
  call.fields = {{Field::BurstBytes, columns * size},
                 {Field::Repeat, rows},
                 {Field::SrcGap, (from.pitch - columns) * size},
                 {Field::DstGap, (to.pitch - columns) / block * kBlockBytes.count()}};
  return call;
}

class PipelineWriter {
 public:
  PipelineWriter(const PlanRequest& request, const Partition& partition, const PipelineParts& parts)
      : request_(request), partition_(partition), parts_(parts) {}

  Statements write() {
    Statements out;
    const Expr core = Expr::variable(kCoreVariable);
    group_ = partition_.groups == 1 ? 0 : core / partition_.parts;
    part_ = partition_.groups == 1 && partition_.parts > 1 ? core : core % partition_.parts;
    share_ =
        add_piece(out, {"share_first", "share"}, {0, request_.results()}, group_, partition_.share);
    span_ = add_piece(out, {"span_first", "span"}, {0, request_.depth()}, part_, partition_.span);
    panels_ = pieces(out, "panels", share_.count, partition_.share, partition_.panel);
    chunks_ = pieces(out, "chunks", span_.count, partition_.span, partition_.chunk);

    if (partition_.combine == Combine::Atomics) clear_z(out);
    add_free_flags(out, set_flag);
    add_loop(out, "panel", panels_, panel_body());
    add_free_flags(out, wait_flag);
    if (partition_.combine == Combine::Workspace) reduce_workspace(out);
    return out;
  }

 private:
  [[nodiscard]] bool one_panel() const { return partition_.panels() == 1; }

  static Expr pieces(Statements& out, std::string_view name, const Expr& count, std::int64_t most,
                     std::int64_t size) {
    return most <= size ? 1 : add_let(out, name, divide_up(count, size));
  }

  Range add_panel(Statements& out) const {
    return add_piece(out, {"first", "results"}, share_, loop_index("panel", panels_),
                     partition_.panel);
  }

  // The flags that say that a buffer is free start set, and must end clear.
  void add_free_flags(Statements& out, Statement (*flag)(Pipe, Pipe, Expr)) const {
    for (std::int64_t slot = 0; slot < parts_.slots && parts_.slots > 1; ++slot) {
      out.push_back(flag(Pipe::V, Pipe::Mte2, slot));
    }
    if (!one_panel()) out.push_back(flag(Pipe::Mte3, Pipe::V, 0));
  }

  void fill_with_identity(Statements& out, MaskTracker& masks, const Buffer& buffer) const {
    masks.require_count(out, buffer.shape.columns, buffer.type);
    Call call = make_call(Opcode::Duplicate);
    aim_at(call, Role::Dst, buffer);
    call.op.scalar = encode(buffer.type, identity_of(request_.op));
    out.push_back(statement(std::move(call)));
  }

  [[nodiscard]] Call store(const Window& to, const Expr& count) const {
    return transfer(to, {parts_.result}, 1, count);
  }

  void clear_z(Statements& out) const {
    Statements body{comment("Atomics combine with what z holds, so one core of a group clears it")};
    MaskTracker masks;
    fill_with_identity(body, masks, parts_.result);
    masks.restore(body);
    add_handover(body, Pipe::V, Pipe::Mte3);
    Statements stores;
    const Range panel = add_panel(stores);
    stores.push_back(statement(store({parts_.z, panel.first}, panel.count)));
    add_loop(body, "panel", panels_, std::move(stores));
    if (one_panel()) add_handover(body, Pipe::Mte3, Pipe::V);
    add_if(out, equal(part_, 0), std::move(body));
    if (!one_panel()) out.push_back(statement(make_call(Opcode::SyncAll)));
  }

  // Loads a tile and makes V wait for it. Gives the slot that it went to.
  Expr load_tile(Statements& out, const Range& panel, const Range& chunk) const {
    const Expr number = loop_index("panel", panels_) * chunks_ + loop_index("chunk", chunks_);
    Expr slot = add_let(out, "slot", number % parts_.slots);
    const Range& rows = request_.axis == 1 ? panel : chunk;
    const Range& columns = request_.axis == 1 ? chunk : panel;
    if (parts_.slots > 1) out.push_back(wait_flag(Pipe::V, Pipe::Mte2, slot));
    out.push_back(statement(
        transfer({parts_.tiles, tile_offset(slot), loaded_pitch()},
                 {parts_.x, rows.first * parts_.x.pitch + columns.first, parts_.x.pitch},
                 parts_.tile.rows * partition_.period == 1 ? 1 : rows.count, columns.count)));
    add_handover(out, Pipe::Mte2, Pipe::V, slot);
    return slot;
  }

  // From one row of x to the next, within a tile.
  [[nodiscard]] std::int64_t loaded_pitch() const { return parts_.tile.pitch / partition_.period; }

  [[nodiscard]] Expr tile_offset(const Expr& slot) const {
    return slot * (parts_.tile.rows * parts_.tile.pitch);
  }

  void free_tile(Statements& out, const Expr& slot) const {
    if (parts_.slots > 1) out.push_back(set_flag(Pipe::V, Pipe::Mte2, slot));
  }

  void accumulate_tiles(Statements& out, MaskTracker& masks, const Range& panel) const {
    const Buffer& running = *parts_.running;
    out.push_back(comment("Combine the tiles lane by lane, while the next one loads"));
    fill_with_identity(out, masks, running);

    Statements body;
    const Range chunk =
        add_piece(body, {"start", "length"}, span_, loop_index("chunk", chunks_), partition_.chunk);
    const Expr slot = load_tile(body, panel, chunk);
    body.push_back(barrier(Pipe::V));
    masks.require_count(body, chunk.count * (request_.axis == 1 ? 1 : loaded_pitch()),
                        running.type);
    Call call = make_call(request_.widens() ? Opcode::Axpy : elementwise_opcode(request_.op));
    aim_at(call, Role::Dst, running);
    aim_at(call, Role::Src0, parts_.tiles, tile_offset(slot));
    if (request_.widens()) {
      call.op.scalar = encode(request_.type, 1);
      set_dense_strides(call.op);
    } else {
      aim_at(call, Role::Src1, running);
    }
    body.push_back(statement(std::move(call)));
    free_tile(body, slot);
    add_loop(out, "chunk", chunks_, std::move(body));
    out.push_back(barrier(Pipe::V));
  }

  // Only a transfer can move rows that start within a block.
  void regroup(Statements& out, MaskTracker& masks) const {
    const Kernel& kernel = parts_.kernels[1];
    const Layout& rows = kernel.steps.front().from;
    const std::int64_t length = parts_.tile.columns;
    const std::int64_t first = partition_.cores() * parts_.results_pitch;
    const Window stored{*parts_.workspace, part_ * length + first, rows.columns};
    out.push_back(comment("Split that row into the rows of x, by way of the workspace"));
    add_handover(out, Pipe::V, Pipe::Mte3);
    out.push_back(statement(transfer(stored, {*parts_.periodic}, 1, length)));
    add_handover(out, Pipe::Mte3, Pipe::Mte2);
    out.push_back(
        statement(transfer({*parts_.periodic, 0, rows.pitch}, stored, rows.rows, rows.columns)));
    add_handover(out, Pipe::Mte2, Pipe::V);
    kernel.lower(out, masks);
  }

  [[nodiscard]] Statements panel_body() const {
    Statements out;
    MaskTracker masks;
    const Range panel = add_panel(out);
    if (!one_panel()) out.push_back(wait_flag(Pipe::Mte3, Pipe::V));
    if (partition_.accumulates) {
      accumulate_tiles(out, masks, panel);
      parts_.kernels.front().lower(out, masks);
      if (parts_.periodic) regroup(out, masks);
    } else {
      const Expr slot = load_tile(out, panel, span_);
      parts_.kernels.front().lower(out, masks, {tile_offset(slot), 0});
      free_tile(out, slot);
    }
    masks.restore(out);
    store_panel(out, panel);
    return out;
  }

  void store_panel(Statements& out, const Range& panel) const {
    out.push_back(comment("Store the results"));
    const bool atomic = partition_.combine == Combine::Atomics;
    if (atomic && one_panel()) {
      out.push_back(statement(make_call(Opcode::SyncAll)));
    } else {
      add_handover(out, Pipe::V, Pipe::Mte3);
    }
    Call call = parts_.gathered ? store({*parts_.workspace, own_results()}, panel.count)
                                : store({parts_.z, panel.first}, panel.count);
    if (atomic) call.op.set_mode(atomic_mode(request_.op));
    out.push_back(statement(std::move(call)));
    if (!one_panel()) out.push_back(set_flag(Pipe::Mte3, Pipe::V));
  }

  // Those of the rest of its group follow.
  [[nodiscard]] Expr own_results() const {
    return Expr::variable(kCoreVariable) * parts_.results_pitch;
  }

  void reduce_workspace(Statements& out) const {
    out.push_back(statement(make_call(Opcode::SyncAll)));
    const Kernel& kernel = parts_.kernels.back();
    const Layout& layout = kernel.steps.front().from;
    Statements body{comment("One core of a group reduces what the group has stored")};
    body.push_back(statement(transfer({*parts_.gathered, 0, layout.pitch},
                                      {*parts_.workspace, own_results(), parts_.results_pitch},
                                      layout.rows, share_.count)));
    add_handover(body, Pipe::Mte2, Pipe::V);
    MaskTracker masks;
    kernel.lower(body, masks);
    masks.restore(body);
    add_handover(body, Pipe::V, Pipe::Mte3);
    body.push_back(statement(store({parts_.z, share_.first}, share_.count)));
    add_if(out, equal(part_, 0), std::move(body));
  }

  const PlanRequest& request_;
  const Partition& partition_;
  const PipelineParts& parts_;
  Expr group_;
  Expr part_;
  Range share_;
  Range span_;
  Expr panels_;
  Expr chunks_;
};

}  // namespace

std::optional<Plan> pipeline_plan(const PlanRequest& request, const Partition& partition,
                                  const KernelFinder& find_kernel) {
  const std::optional<PipelineParts> parts = pipeline_parts(request, partition, find_kernel);
  if (!parts) return std::nullopt;
  Plan plan{.cores = static_cast<int>(partition.cores()),
            .sums_atomically = partition.combine == Combine::Atomics && request.op == ReduceOp::Sum,
            .buffers = parts->buffers(),
            .body = PipelineWriter(request, partition, *parts).write()};
  describe_pipeline(plan, partition, *parts);
  return plan;
}

}  // namespace vusim::plan
