// Writes the instructions of a formula's graph for the tile at hand. A value is computed when it is
// first needed, and its buffer is free again after its last use.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tools/plan/formula/channel.h"
#include "tools/plan/formula/scratch.h"
#include "tools/plan/formula/tiling.h"

namespace vusim::plan {

class Evaluator {
 public:
  struct Setting {
    bool streams = false;   // a group has several chunks
    bool one_turn = false;  // a core has at most one group
    int load_slots = 1;
    int store_slots = 1;
    std::int64_t held_groups = 0;  // whose results stay in the UB until `store_held`
    bool bypass = false;
  };

  Evaluator(const PlanRequest& request, const Graph& graph, const Tiling& tiling,
            TileWriter& writer, Scratch& scratch);

  // Around all of a core's work, around each group and around each chunk. `turn` and `step` count
  // those that the core has begun before.
  void open(const Setting& setting);
  void close();
  void begin_group(const Expr& turn);
  void end_group();
  void begin_chunk(const std::vector<NodeId>& goals, const Expr& step);
  void end_chunk();

  // Reductions of a tile that holds the core's whole part.
  void reduce(const std::vector<NodeId>& reductions);
  // The same over chunks: before the loop, in it and behind it.
  void start_accumulating(const std::vector<NodeId>& reductions);
  void accumulate(const std::vector<NodeId>& reductions);
  void finish_accumulating(const std::vector<NodeId>& reductions);
  // Computes what the chunks of a pass have in common.
  void prepare_pass(const std::vector<NodeId>& goals);
  // Whether every group reads the same data in this pass.
  [[nodiscard]] bool shares_loads(const std::vector<NodeId>& goals) const;
  void store(const Expr& step);
  // The results of this many groups, from the tiling's on.
  void store_held(const Expr& groups);

  // Ahead of a branch that only some cores take.
  void await_loads();
  [[nodiscard]] const View& view(NodeId id) const { return views_[id].value(); }
  // Sets a reduction's results to what changes nothing.
  void clear(NodeId reduction);

 private:
  // How long a value lives.
  enum class Scope : std::uint8_t { Core, Group, Chunk };

  [[nodiscard]] const Node& at(NodeId id) const { return graph_.nodes[id]; }
  [[nodiscard]] Scope scope_of(NodeId id) const;
  [[nodiscard]] std::vector<NodeId> needed_in_chunk(const std::vector<NodeId>& goals) const;
  [[nodiscard]] std::vector<NodeId> inputs_among(const std::vector<NodeId>& ids, Scope scope) const;
  Channel& channel(Scope scope) { return loads_[static_cast<std::size_t>(scope)]; }
  void load(const std::vector<NodeId>& inputs, Scope scope, const Expr& step);
  View value(NodeId id);
  void evaluate(NodeId id);
  void compute(NodeId id, const std::function<View()>& place);
  View new_place(NodeId id);
  void used(NodeId id, Scope by);
  void remark(NodeId id);
  View shrunk(Opcode opcode, const View& from, Area& area);
  void reduce_rows(NodeId id, View from, Area area, const TileWriter::Body& read);

  const PlanRequest& request_;
  const Graph& graph_;
  const Tiling& tiling_;
  TileWriter& writer_;
  Scratch& scratch_;
  Setting setting_;
  std::vector<Channel> loads_;  // by Scope
  std::optional<Channel> stores_;
  std::array<std::size_t, 3> unread_{};  // by Scope: the loaded inputs that still have uses
  std::vector<std::optional<View>> views_;
  std::vector<int> uses_;
  std::vector<bool> owned_;  // it is in a buffer that others may have after it
  std::map<NodeId, BufferId> slots_;
  std::map<NodeId, View> accumulators_;
  View positions_;
  Expr turn_;
  bool in_first_turn_ = false;
};

}  // namespace vusim::plan
