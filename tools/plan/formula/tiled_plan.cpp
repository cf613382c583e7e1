#include "tools/plan/formula/tiled_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/chip/banks.h"
#include "sim/report/text.h"
#include "tools/plan/code/layout.h"
#include "tools/plan/formula/evaluator.h"

namespace vusim::plan {
namespace {

// A team's partial results take whole lines, so that its cores need not take turns at one.
constexpr std::int64_t kLineFloats = 128;
constexpr std::int64_t kBankCycleFloats = kBankGroups * kFloatBlock;

// The first of `count` things that is this one's, if `sharers` take them in order.
Expr share_start(const Expr& sharer, const Expr& count, std::int64_t sharers) {
  if ((count % sharers).is(0)) return sharer * (count / sharers);
  return divide_up(sharer * count, sharers);
}

// Whole rows that follow each other in memory are one burst, if the tile has them likewise. Only a
// Cast sees them in a narrow type, and it runs straight through, so they need only start on blocks
// of f32.
std::int64_t tile_pitch(const Task& task, const Schedule& schedule) {
  const Frame& frame = task.frame;
  const std::int64_t width = frame.along_rows ? schedule.chunk : schedule.results;
  if (schedule.aligned_rows) return align_up(width, kBankCycleFloats);
  bool dense =
      task.request.from == Space::Gm && frame.columns.size.is(width) && width % kFloatBlock == 0;
  for (std::size_t tensor = 0; tensor < task.formula().tensors.size(); ++tensor) {
    if (frame.rows.varies(tensor) && frame.columns.varies(tensor))
      dense &= frame.rows.strides[tensor].is(width);
  }
  return dense ? width : align_up(width, row_grain(task.formula()));
}

class KernelWriter {
 public:
  KernelWriter(const Task& task, const Schedule& schedule)
      : task_(task),
        frame_(task.frame),
        schedule_(schedule),
        graph_(frame_.along_rows && schedule.results == 1 ? task.one_row_graph : task.graph),
        part_(longest_part(task.formula(), frame_, schedule.parts)),
        streams_(schedule.chunk < part_),
        meets_(schedule.parts > 1 && graph_.levels() > 0),
        tiling_{frame_,
                tile_pitch(task, schedule),
                0,
                {0, {1, schedule.results}},
                {0, {1, schedule.chunk}}},
        writer_(task.formula()),
        scratch_(task.request),
        values_(task.request, graph_, tiling_, writer_, scratch_) {}

  [[nodiscard]] bool suits() const {
    const std::int64_t groups = most_groups(frame_, schedule_.results);
    const std::int64_t rows = tiling_.rows().extent.most;
    if (ceil_div(frame_.reduced().least, part_grain(task_.formula(), frame_)) < schedule_.parts)
      return false;
    if (meets_ ? groups != schedule_.teams : groups < schedule_.teams) return false;
    if (graph_.chooses() && rows * tiling_.pitch > kMaxRepeats * kFloatLanes) return false;
    // In the UB, a line of one value for each row is read and written where it lies.
    const bool on_blocks = task_.request.from == Space::Gm || rows >= frame_.rows.most ||
                           rows % row_grain(task_.formula()) == 0 || !has_line_of_rows();
    return rows <= kMaxRepeats && on_blocks;
  }

  Plan write(int launched) {
    const int cores = std::max(launched, static_cast<int>(schedule_.teams * schedule_.parts));
    const Expr core = cores == 1 ? 0 : Expr::variable(kCoreVariable);
    const Expr groups = groups_per_batch() * batches();
    const Expr used = (meets_ ? groups : schedule_.teams) * schedule_.parts;
    const bool some_idle = !used.is(cores);
    writer_.when(some_idle ? less(core, used) : 1, [&] { write_core(core, groups); });
    writer_.when(some_idle && meets_ ? at_most(used, core) : 0, [&] {
      writer_.add(comment("A core without work still takes part in every SyncAll."));
      for (int level = 0; level < graph_.levels(); ++level)
        writer_.add(statement(make_call(Opcode::SyncAll)));
    });
    return {.name = fmt::format("{}{}", streams_ ? "Streamed" : "Resident",
                                schedule_.parts > 1 ? " + Split" : ""),
            .steps = steps(),
            .cores = cores,
            .buffers = scratch_.buffers(),
            .body = writer_.take()};
  }

 private:
  [[nodiscard]] bool has_line_of_rows() const {
    for (std::size_t tensor = 0; tensor < task_.formula().tensors.size(); ++tensor) {
      if (frame_.rows.varies(tensor) && !frame_.columns.varies(tensor)) return true;
    }
    return false;
  }

  [[nodiscard]] Expr groups_per_batch() const {
    return schedule_.results >= frame_.kept().most
               ? 1
               : divide_up(frame_.kept().size, schedule_.results);
  }

  [[nodiscard]] Expr batches() const {
    Expr product = 1;
    for (const Dimension& batch : frame_.batches) product = batch.size * product;
    return product;
  }

  [[nodiscard]] bool stores_chunks() const {
    return tiling_.along_reduced(graph_.nodes[graph_.root()]);
  }
  [[nodiscard]] int passes() const { return graph_.levels() + (stores_chunks() ? 1 : 0); }
  [[nodiscard]] std::string kept_name() const { return frame_.along_rows ? "row" : "column"; }
  [[nodiscard]] std::string reduced_name() const { return frame_.along_rows ? "column" : "row"; }

  // The next `most` of a dimension, or what is left of it.
  Extent next_extent(const std::string& name, const Expr& size, const Expr& done,
                     std::int64_t most) {
    if ((size % most).is(0)) return {most, most};
    return {writer_.let(name + "s", smaller(size - done, most)), most};
  }

  void find_part(const Expr& core) {
    const Expr& size = frame_.reduced().size;
    team_ = schedule_.teams == 1 ? 0 : writer_.let("team", core / schedule_.parts);
    length_ = size;
    if (schedule_.parts == 1) return;
    part_index_ = writer_.let("part", schedule_.teams == 1 ? core : core % schedule_.parts);
    const std::int64_t grain = part_grain(task_.formula(), frame_);
    const Expr grains = divide_up(size, grain);
    begin_ = writer_.let("part_begin", share_start(part_index_, grains, schedule_.parts) * grain);
    if ((size % (grain * schedule_.parts)).is(0)) {
      length_ = size / schedule_.parts;
      return;
    }
    const Expr end =
        writer_.let("part_end", share_start(part_index_ + 1, grains, schedule_.parts) * grain);
    length_ = writer_.let("part_length", smaller(end, size) - begin_);
  }

  // Cores whose results share a line take turns at it, so each had better write only once.
  [[nodiscard]] std::int64_t held_groups() const {
    const std::int64_t turns = ceil_div(most_groups(frame_, schedule_.results), schedule_.teams);
    const bool holds = task_.request.from == Space::Gm && !stores_chunks() &&
                       frame_.batches.empty() && (frame_.kept().size % schedule_.results).is(0) &&
                       turns * schedule_.results <= kLineFloats && schedule_.teams > 1;
    return holds ? turns : 0;
  }

  void write_core(const Expr& core, const Expr& all_groups) {
    find_part(core);
    Expr first = team_;
    Expr turns = 1;
    if (!meets_) {
      const Expr groups = writer_.let("groups", all_groups);
      first = writer_.let("first_group", share_start(team_, groups, schedule_.teams));
      turns = (groups % schedule_.teams).is(0)
                  ? groups / schedule_.teams
                  : writer_.let("turns", share_start(team_ + 1, groups, schedule_.teams) - first);
    }
    chunks_ = streams_ ? writer_.let("chunks", divide_up(length_, schedule_.chunk)) : 1;
    const bool one_turn = meets_ || most_groups(frame_, schedule_.results) == schedule_.teams;
    const std::int64_t held = one_turn ? 0 : held_groups();
    values_.open({.streams = streams_,
                  .one_turn = one_turn,
                  .load_slots = schedule_.load_slots,
                  .store_slots = schedule_.store_slots,
                  .held_groups = held,
                  .bypass = schedule_.bypass});
    if (one_turn) {
      writer_.when(less(0, turns), [&] { write_group(first, 0); });
    } else {
      writer_.loop("turn", turns, [&](const Expr& turn) { write_group(first + turn, turn); });
    }
    if (held > 0) {
      tiling_.kept.first = first * schedule_.results;
      writer_.when(less(0, turns), [&] { values_.store_held(turns); });
    }
    values_.close();
    writer_.restore_mask();
  }

  void write_group(const Expr& number, const Expr& turn) {
    const Expr per_batch = groups_per_batch();
    const bool batched = !frame_.batches.empty();
    tiling_.batch = batched ? writer_.let("batch", number / per_batch) : 0;
    const Expr within = per_batch.is(1) ? 0 : batched ? number % per_batch : number;
    tiling_.kept.first = writer_.let("first_" + kept_name(), within * schedule_.results);
    tiling_.kept.extent = per_batch.is(1) ? Extent{frame_.kept().size, schedule_.results}
                                          : next_extent(kept_name(), frame_.kept().size,
                                                        tiling_.kept.first, schedule_.results);
    if (!streams_) tiling_.reduced = {begin_, {length_, schedule_.chunk}};
    turn_ = turn;
    values_.begin_group(turn);
    write_from(1);
    values_.end_group();
  }

  // The reductions of this level and the later ones, and the output.
  void write_from(int level) {
    if (level > graph_.levels()) return write_output();
    const std::vector<NodeId> reductions = graph_.reductions(level);
    if (streams_) {
      values_.start_accumulating(reductions);
      write_pass(level - 1, reductions, [&] { values_.accumulate(reductions); });
      values_.finish_accumulating(reductions);
    } else {
      values_.reduce(reductions);
    }
    if (!meets_) return write_from(level + 1);
    const bool one_finishes = level == graph_.levels() && !stores_chunks();
    const std::vector<View> sent = send_partials(reductions, one_finishes ? 1 : copies());
    if (one_finishes) values_.await_loads();
    writer_.when(one_finishes ? equal(part_index_, 0) : 1, [&] {
      for (std::size_t index = 0; index < sent.size(); ++index)
        gather(reductions[index], sent[index]);
      write_from(level + 1);
    });
  }

  void write_output() {
    if (!streams_ || !stores_chunks()) return values_.store(turn_);
    write_pass(graph_.levels(), {graph_.root()}, [&] { values_.store(turn_ * chunks_ + chunk_); });
  }

  void write_pass(int pass, const std::vector<NodeId>& goals, const TileWriter::Body& body) {
    values_.prepare_pass(goals);
    writer_.add(comment(fmt::format("Pass {} of {}, a chunk at a time.", pass + 1, passes())));
    writer_.loop("chunk", chunks_, [&](const Expr& chunk) {
      chunk_ = chunk;
      // Teams that read the same lines at the same time would have to take turns.
      const Expr place =
          values_.shares_loads(goals) && !team_.is(0) ? (chunk + team_) % chunks_ : chunk;
      const Expr done = writer_.let("done", place * schedule_.chunk);
      tiling_.reduced = {begin_ + done,
                         next_extent(reduced_name(), length_, done, schedule_.chunk)};
      values_.begin_chunk(goals, (turn_ * passes() + pass) * chunks_ + chunk);
      body();
      values_.end_chunk();
    });
  }

  // Cores that read one line take turns, so in a large team each reader gets a copy of its own.
  [[nodiscard]] std::int64_t copies() const {
    constexpr std::int64_t kSmallTeam = 3;
    const bool all_read = graph_.levels() > 1 || stores_chunks();
    return all_read && schedule_.parts > kSmallTeam && schedule_.results <= kFloatLanes
               ? schedule_.parts
               : 1;
  }

  // Gives, for each reduction, where this core finds the results of the team's parts.
  std::vector<View> send_partials(const std::vector<NodeId>& reductions, std::int64_t readers) {
    const std::int64_t slot = align_up(schedule_.results, kLineFloats);
    const std::int64_t inbox = schedule_.parts * slot;
    const std::int64_t each = schedule_.teams * copies() * inbox;
    if (workspace_ == BufferId::Raw) {
      const auto count = std::ranges::count(graph_.live, Node::Kind::Reduce,
                                            [&](NodeId id) { return graph_.nodes[id].kind; });
      workspace_ = scratch_.add("workspace", DataType::F32, count * each, Space::Gm);
    }
    writer_.add(comment(fmt::format("The parts' results meet in the workspace{}.",
                                    readers > 1 ? ", once for each reader" : "")));
    const Extent& results = tiling_.kept.extent;
    std::vector<View> sent;
    for (const NodeId reduction : reductions) {
      View own = values_.view(reduction);
      if (readers > 1) {
        const View repeated = one_row_for_each_part("copies");
        writer_.apply(scalar_call(Opcode::Muls, 1), repeated, {own},
                      {{readers, readers}, results, repeated.pitch});
        own = repeated;
      }
      hand_over(Pipe::V, Pipe::Mte3);
      const Expr first = team_ * (readers * inbox) + sent_++ * each;
      writer_.add(statement(transfer_call(Pipe::Mte3,
                                          {workspace_, DataType::F32, first + part_index_ * slot},
                                          own, readers, results.count, inbox)));
      sent.push_back(
          {workspace_, DataType::F32, first + part_index_ * (readers > 1 ? inbox : 0), slot});
    }
    writer_.add(statement(make_call(Opcode::SyncAll)));
    writer_.drained();
    return sent;
  }

  View one_row_for_each_part(const std::string& name) {
    const std::int64_t pitch = align_up(schedule_.results, kFloatBlock);
    return {scratch_.add(name, DataType::F32, schedule_.parts * pitch), DataType::F32, 0, pitch};
  }

  void gather(NodeId reduction, const View& sent) {
    const View partials = one_row_for_each_part("partials");
    const Extent& results = tiling_.kept.extent;
    writer_.add(statement(
        transfer_call(Pipe::Mte2, sent, partials, schedule_.parts, results.count, sent.pitch)));
    values_.clear(reduction);
    hand_over(Pipe::Mte2, Pipe::V);
    writer_.fold_rows(graph_.nodes[reduction].opcode, values_.view(reduction), partials,
                      {{schedule_.parts, schedule_.parts}, results, partials.pitch});
  }

  void hand_over(Pipe from, Pipe to) {
    writer_.add(set_flag(from, to, kMeetingFlag));
    writer_.add(wait_flag(from, to, kMeetingFlag));
  }

  [[nodiscard]] std::vector<StepText> steps() const {
    std::vector<StepText> list;
    if (schedule_.teams * schedule_.parts > 1) {
      list.push_back(
          {"Split", fmt::format("{} of up to {} on {}{}",
                                counted(most_groups(frame_, schedule_.results), "group"),
                                counted(schedule_.results, kept_name()),
                                counted(schedule_.teams * schedule_.parts, "core"),
                                schedule_.parts == 1
                                    ? ""
                                    : fmt::format(", each cut into {} parts", schedule_.parts))});
    }
    std::string tiles = fmt::format("{} by {}", grouped(tiling_.rows().extent.most),
                                    grouped(tiling_.columns().extent.most));
    if (task_.request.from == Space::Gm) {
      tiles += passes() < 2 ? ""
               : streams_   ? ", loaded again for each pass"
                            : ", kept in the UB for all passes";
      if (schedule_.bypass) tiles += ", past the L2 cache";
    }
    list.push_back({"Tiles", tiles});
    for (int level = 1; level <= graph_.levels(); ++level) {
      for (const NodeId reduction : graph_.reductions(level)) {
        list.push_back({"Reduce", graph_.texts[reduction] +
                                      (meets_ ? ", whose parts meet in a workspace" : "")});
      }
    }
    list.push_back({"Finish", task_.formula().equation()});
    return list;
  }

  const Task& task_;
  const Frame& frame_;
  Schedule schedule_;
  const Graph& graph_;
  std::int64_t part_;
  bool streams_;
  bool meets_;  // the cores of a team combine their results
  Tiling tiling_;
  TileWriter writer_;
  Scratch scratch_;
  Evaluator values_;
  Expr team_, part_index_, begin_, length_, chunks_, turn_, chunk_;
  BufferId workspace_ = BufferId::Raw;
  std::int64_t sent_ = 0;
};

}  // namespace

Task::Task(PlanRequest asked)
    : request(std::move(asked)),
      frame(*frame_of(formula())),
      graph(graph_of(request, frame, false)),
      one_row_graph(graph_of(request, frame, true)) {}

std::optional<Plan> tiled_plan(const Task& task, const Schedule& schedule, int launched) {
  KernelWriter writer(task, schedule);
  if (!writer.suits()) return std::nullopt;
  Plan plan = writer.write(launched);
  if (!place_buffers(plan.buffers, packed_placements(plan), scratch_room(plan, task.request))) {
    return std::nullopt;
  }
  bind_operands(plan);
  return plan;
}

}  // namespace vusim::plan
