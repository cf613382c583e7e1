#include "sim/provenance/routes.h"

#include <algorithm>
#include <memory>

#include "sim/provenance/core_routes.h"

namespace vusim::provenance {
namespace {

// A maximum may meet an element again. A weight above this is taken for some operation's factor.
constexpr Weight kMostMeetings = 1024;
constexpr Bytes kPieceBytes{16 * 1024};

// Calls `visit(ByteRange)` for a buffer's elements in order, a bounded piece at a time.
template <class Visit>
void for_each_bounded_piece(const Buffer& buffer, Visit visit) {
  buffer.for_each_run([&](ByteRange run) {
    for (Bytes begin = run.begin; begin < run.end; begin += kPieceBytes) {
      visit(ByteRange{begin, std::min(begin + kPieceBytes, run.end)});
    }
  });
}

class RouteTracer {
 public:
  RouteTracer(const Trace& trace, const Intent& intent, const MaskedLanes& masked)
      : trace_(trace),
        masked_(masked),
        factors_(intent),
        grain_(trace),
        gm_(grain_),
        cores_(trace.cores.size()) {
    for (const BufferId input : intent.inputs()) {
      censuses_.emplace_back(input, trace, intent, grain_);
    }
    survey();
    seed(trace[intent.expectation().buffer]);
  }

  std::vector<Cohort> run() {
    for (std::size_t index = trace_.order.size(); index-- > 0;) {
      const Stretch& stretch = trace_.order[index];
      for (std::uint32_t op = stretch.end; op-- > stretch.begin;) undo({stretch.core, op});
      if (index == first_stretch_[stretch.core]) finish(stretch.core);
    }
    if (!cores_.empty() && cores_.front()) finish(0);  // it issued nothing
    std::vector<Cohort> cohorts;
    for (Census& census : censuses_) {
      if (census.buffer().space == Space::Gm && !is_read_only(census)) credit_from_gm(census);
      for (Cohort& cohort : census.cohorts()) cohorts.push_back(std::move(cohort));
    }
    return cohorts;
  }

 private:
  void survey() {
    first_stretch_.resize(cores_.size());
    for (std::size_t index = trace_.order.size(); index-- > 0;) {
      first_stretch_[trace_.order[index].core] = index;
    }
    for (Census& census : censuses_) {
      if (census.buffer().space == Space::Gm) read_only_.push_back(&census);
    }
    trace_.for_each_op([&](OpRef, const Op& op) {
      if (!touches_memory(op.opcode) || op[Role::Dst].space != Space::Gm) return;
      exclude_from_read_only(footprint_of(op, Role::Dst).extent());
    });
  }

  void exclude_from_read_only(ByteRange bytes) {
    std::erase_if(read_only_,
                  [&](const Census* census) { return census->buffer().bytes.overlaps(bytes); });
  }

  [[nodiscard]] bool is_read_only(const Census& census) const {
    return std::ranges::find(read_only_, &census) != read_only_.end();
  }

  void seed(const Buffer& output) {
    if (output.space == Space::Gm) exclude_from_read_only(output.bytes);
    const std::size_t width = grain_.cells_in(size_of(output.type));
    std::int64_t index = 0;
    for_each_bounded_piece(output, [&](ByteRange piece) {
      moved_.assign(grain_.cells_in(piece.size()), {});
      for (std::size_t cell = 0; cell < moved_.size(); cell += width) {
        moved_[cell] = Reach::of_output(index++);
      }
      if (output.space == Space::Gm) return gm_.add(piece.begin, moved_);
      add_to(routes_of(0).ub().cells(piece), moved_);
    });
  }

  // Cores that never meet take turns in one shadow.
  CoreRoutes& routes_of(CoreIndex core) {
    if (!cores_[core]) {
      cores_[core] = spare_ ? std::move(spare_)
                            : std::make_unique<CoreRoutes>(trace_, masked_, factors_, grain_);
      cores_[core]->begin(core);
    }
    return *cores_[core];
  }

  void finish(CoreIndex core) {
    for (Census& census : censuses_) {
      const Buffer& input = census.buffer();
      if (input.space != Space::Ub) continue;
      census.credit(input.bytes.begin, routes_of(core).ub().cells(input.bytes));
    }
    spare_ = std::move(cores_[core]);
  }

  void undo(OpRef ref) {
    const Op& op = trace_[ref];
    CoreRoutes& core = routes_of(ref.core);
    const bool moves = is_transfer(op.opcode);
    if (moves && op[Role::Src0].space == Space::Gm) return undo_copy_in(op, core);
    if (moves && op[Role::Dst].space == Space::Gm) return undo_copy_out(op, core);
    if (op.opcode == Opcode::GetValue && op[Role::Src0].space == Space::Gm) {
      const Reach reach = core.take_register(op.result_registers[0]);
      moved_.assign(grain_.cells_in(size_of(element_type(op))), {});
      moved_.front() = reach;
      return give_to_gm(op[Role::Src0].address, moved_);
    }
    if (op.opcode == Opcode::SetValue && op[Role::Dst].space == Space::Gm) {
      take_from_gm(footprint_of(op, Role::Dst).extent(), 0);
      return core.give_to_scalar(op, total(moved_));
    }
    core.undo(ref, op);
  }

  void undo_copy_in(const Op& op, CoreRoutes& core) {
    const Footprint source = footprint_of(op, Role::Src0);
    const Footprint result = footprint_of(op, Role::Dst);
    const std::int64_t width = grain_.cells_in(size_of(element_type(op)));
    const std::int64_t length = grain_.cells_in(Bytes{op.burst.bytes});
    for (std::int64_t burst = 0; burst < result.repeats.count; ++burst) {
      const Bytes begin = result.address(burst, 0);
      const std::span<Reach> cells =
          core.ub().cells({begin, begin + Bytes{result.repeats.body.span()}});
      const std::span<Reach> data = cells.subspan(op.burst.left * width, length);
      const std::span<const Reach> after = cells.subspan(op.burst.left * width + length);
      if (op.burst.left + op.burst.right == 0) {
        // The rest of the last block repeats the burst's first element.
        for (std::int64_t i = 0; i < std::ssize(after); ++i) cells[i % width] += after[i];
      } else {
        core.give_to_scalar(op, total(cells.first(op.burst.left * width)));
        core.give_to_scalar(op, total(after));
      }
      give_to_gm(source.address(burst, 0), data);
      std::ranges::fill(cells, Reach{});
    }
  }

  void undo_copy_out(const Op& op, CoreRoutes& core) {
    const Footprint source = footprint_of(op, Role::Src0);
    const Footprint result = footprint_of(op, Role::Dst);
    const Bytes length{op.burst.bytes};
    const Weight factor = factors_.of(op, Role::Src0);
    for (std::int64_t burst = 0; burst < result.repeats.count; ++burst) {
      const Bytes to = result.address(burst, 0);
      const Bytes from = source.address(burst, 0);
      take_from_gm({to, to + length}, reads_destination(op) ? factor : 0);
      add_to(core.ub().cells({from, from + length}), moved_, factor);
    }
  }

  // Into `moved_`. What the bytes held before keeps its Reach times `kept`.
  void take_from_gm(ByteRange bytes, Weight kept) {
    moved_.resize(grain_.cells_in(bytes.size()));
    gm_.read(bytes.begin, moved_);
    if (kept != 1) gm_.scale(bytes, kept);
  }

  // An input that nothing writes needs no shadow: its reads are credited at once.
  void give_to_gm(Bytes address, std::span<const Reach> cells) {
    const ByteRange bytes{address, address + grain_.size() * std::ssize(cells)};
    bool credited = false;
    for (Census* census : read_only_) {
      census->credit(address, cells);
      credited |= census->buffer().bytes.contains(bytes);
    }
    if (!credited) gm_.add(address, cells);
  }

  void credit_from_gm(Census& census) {
    for_each_bounded_piece(census.buffer(), [&](ByteRange piece) {
      take_from_gm(piece, 1);
      census.credit(piece.begin, moved_);
    });
  }

  const Trace& trace_;
  const MaskedLanes& masked_;
  Factors factors_;
  Grain grain_;
  GmShadow gm_;
  std::vector<std::unique_ptr<CoreRoutes>> cores_;
  std::unique_ptr<CoreRoutes> spare_;
  std::vector<std::size_t> first_stretch_;  // by core, in the trace's order
  std::vector<Census> censuses_;
  std::vector<Census*> read_only_;
  std::vector<Reach> moved_;
};

}  // namespace

std::vector<Cohort> trace_routes(const Trace& trace, const Intent& intent,
                                 const MaskedLanes& masked) {
  return RouteTracer(trace, intent, masked).run();
}

bool is_evidently_right(const Cohort& cohort, const Intent& intent) {
  if (!intent.is_bare() || cohort.strays) return false;
  const FormulaOp op = intent.reduction()->op;
  if (op == FormulaOp::Sum) return cohort.weight == 1;
  return (op == FormulaOp::Max || op == FormulaOp::Min) && cohort.weight >= 1 &&
         cohort.weight <= kMostMeetings;
}

}  // namespace vusim::provenance
