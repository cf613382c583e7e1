#include "tools/plan/formula/evaluator.h"

#include <algorithm>
#include <limits>

namespace vusim::plan {
namespace {

ReduceOp reduce_op_of(Opcode combiner) {
  if (combiner == Opcode::Add) return ReduceOp::Sum;
  return combiner == Opcode::Max ? ReduceOp::Max : ReduceOp::Min;
}

Call identity_call(Opcode combiner) {
  const double infinity = std::numeric_limits<double>::infinity();
  return scalar_call(Opcode::Duplicate, combiner == Opcode::Add   ? 0
                                        : combiner == Opcode::Max ? -infinity
                                                                  : infinity);
}

std::string buffer_name(const Node& node) {
  if (node.is_bits()) return "bits";
  if (node.spread) return "spread";
  if (node.by_row) return node.by_column ? "tile" : "per_row";
  return node.by_column ? "per_column" : "single";
}

}  // namespace

Evaluator::Evaluator(const PlanRequest& request, const Graph& graph, const Tiling& tiling,
                     TileWriter& writer, Scratch& scratch)
    : request_(request),
      graph_(graph),
      tiling_(tiling),
      writer_(writer),
      scratch_(scratch),
      views_(graph.nodes.size()),
      uses_(graph.nodes.size()),
      owned_(graph.nodes.size()) {
  for (const NodeId id : graph.live) {
    for (const NodeId operand : at(id).operands) ++uses_[operand];
  }
}

Evaluator::Scope Evaluator::scope_of(NodeId id) const {
  if (setting_.streams) return tiling_.along_reduced(at(id)) ? Scope::Chunk : Scope::Group;
  const bool loaded = at(id).kind == Node::Kind::Input;
  return at(id).per_group || (setting_.one_turn && !loaded) ? Scope::Group : Scope::Core;
}

std::vector<NodeId> Evaluator::needed_in_chunk(const std::vector<NodeId>& goals) const {
  std::vector<NodeId> needed = goals;
  for (std::size_t index = 0; index < needed.size(); ++index) {
    for (const NodeId operand : at(needed[index]).operands) {
      const bool known = std::ranges::count(needed, operand) > 0;
      if (!known && scope_of(operand) == Scope::Chunk) needed.push_back(operand);
    }
  }
  std::ranges::sort(needed);
  return needed;
}

std::vector<NodeId> Evaluator::inputs_among(const std::vector<NodeId>& ids, Scope scope) const {
  std::vector<NodeId> inputs;
  std::ranges::copy_if(ids, std::back_inserter(inputs), [&](NodeId id) {
    return at(id).kind == Node::Kind::Input && scope_of(id) == scope;
  });
  return inputs;
}

void Evaluator::open(const Setting& setting) {
  setting_ = setting;
  const bool copies = request_.from == Space::Gm;
  const bool per_group =
      copies && !setting.one_turn && !inputs_among(graph_.live, Scope::Group).empty();
  const int group_slots = setting.streams ? 1 : setting.load_slots;
  loads_.emplace_back(writer_, Pipe::Mte2, Pipe::V, kSharedFlag, 0);
  loads_.emplace_back(writer_, Pipe::Mte2, Pipe::V, setting.streams ? kGroupFlag : kTileFlags,
                      per_group ? group_slots : 0);
  loads_.emplace_back(
      writer_, Pipe::Mte2, Pipe::V, kTileFlags,
      copies && !inputs_among(graph_.live, Scope::Chunk).empty() ? setting.load_slots : 0);
  const bool stores_again =
      (!setting.one_turn && setting.held_groups == 0) || scope_of(graph_.root()) == Scope::Chunk;
  stores_.emplace(writer_, Pipe::V, Pipe::Mte3, kTileFlags,
                  copies && stores_again ? setting.store_slots : 0);
  for (Channel& next : loads_) next.open();
  stores_->open();
  for (const NodeId id : graph_.live) {
    if (at(id).kind != Node::Kind::Index) continue;
    const std::int64_t elements = tiling_.elements_of(at(id));
    positions_ = {scratch_.add("positions", DataType::F32, elements)};
    writer_.add(comment("The positions 0, 1, 2... within a tile."));
    writer_.count_up(positions_, elements);
  }
}

void Evaluator::close() {
  for (Channel& next : loads_) next.close();
  stores_->close();
}

void Evaluator::load(const std::vector<NodeId>& inputs, Scope scope, const Expr& step) {
  if (inputs.empty() || request_.from == Space::Ub) return;
  Channel& way = channel(scope);
  way.acquire("slot", step);
  for (const NodeId id : inputs) {
    const Node& node = at(id);
    const std::int64_t elements = tiling_.elements_of(node);
    if (!slots_.contains(id)) {
      const std::string& name = request_.formula->tensors[node.tensor].name;
      slots_[id] = scratch_.add(name + "_in", node.type, way.slots() * elements);
    }
    Call call = tiling_.transfer(Pipe::Mte2, node, node.tensor,
                                 tiling_.view_of(node, slots_[id], way.slot() * elements));
    if (setting_.bypass && node.per_group && node.by_row && node.by_column)
      call.op.burst.cache = CacheUse::Off;
    writer_.add(statement(std::move(call)));
  }
  way.send();
  unread_[static_cast<std::size_t>(scope)] = inputs.size();
}

void Evaluator::begin_group(const Expr& turn) {
  turn_ = turn;
  load(inputs_among(graph_.live, Scope::Group), Scope::Group, turn);
  writer_.when(equal(turn, 0),
               [&] { load(inputs_among(graph_.live, Scope::Core), Scope::Core, 0); });
}

void Evaluator::end_group() { channel(Scope::Group).release(); }

void Evaluator::prepare_pass(const std::vector<NodeId>& goals) {
  for (const NodeId id : needed_in_chunk(goals)) {
    for (const NodeId operand : at(id).operands) {
      if (scope_of(operand) != Scope::Chunk) value(operand);
    }
  }
}

bool Evaluator::shares_loads(const std::vector<NodeId>& goals) const {
  return std::ranges::any_of(inputs_among(needed_in_chunk(goals), Scope::Chunk),
                             [&](NodeId id) { return !at(id).per_group; });
}

void Evaluator::begin_chunk(const std::vector<NodeId>& goals, const Expr& step) {
  const std::vector<NodeId> needed = needed_in_chunk(goals);
  for (const NodeId id : needed) {
    if (scope_of(id) != Scope::Chunk) continue;
    views_[id].reset();
    uses_[id] = 0;
  }
  for (const NodeId id : needed) {
    for (const NodeId operand : at(id).operands)
      uses_[operand] += scope_of(operand) == Scope::Chunk;
  }
  load(inputs_among(needed, Scope::Chunk), Scope::Chunk, step);
}

void Evaluator::end_chunk() { channel(Scope::Chunk).release(); }

void Evaluator::await_loads() {
  for (Channel& next : loads_) next.receive();
}

View Evaluator::value(NodeId id) {
  if (views_[id]) return view(id);
  if (scope_of(id) != Scope::Core || in_first_turn_) {
    evaluate(id);
  } else {
    in_first_turn_ = true;
    writer_.when(equal(turn_, 0), [&] { evaluate(id); });
    in_first_turn_ = false;
  }
  return view(id);
}

void Evaluator::evaluate(NodeId id) {
  const Node& node = at(id);
  owned_[id] = false;
  if (node.kind == Node::Kind::Compute) return compute(id, [&] { return new_place(id); });
  if (node.kind == Node::Kind::Input && request_.from == Space::Ub) {
    views_[id] = tiling_.tensor_view(node, node.tensor);
  } else if (node.kind == Node::Kind::Input) {
    Channel& way = channel(scope_of(id));
    way.receive();
    views_[id] = tiling_.view_of(node, slots_.at(id), way.slot() * tiling_.elements_of(node));
  } else if (tiling_.reduced.first.is(0)) {
    views_[id] = positions_;
  } else {
    Call shift = make_call(Opcode::Adds);
    shift.scalar = tiling_.reduced.first;
    views_[id] = new_place(id);
    writer_.apply(shift, view(id), {positions_}, tiling_.area_of(node));
  }
}

// That of an operand which nothing else needs, if there is one.
View Evaluator::new_place(NodeId id) {
  const Node& node = at(id);
  const std::int64_t elements = tiling_.elements_of(node);
  owned_[id] = true;
  for (const NodeId operand : node.operands) {
    const Node& source = at(operand);
    const bool alike = source.by_row == node.by_row && source.by_column == node.by_column &&
                       source.type == node.type && !source.spread && !node.spread;
    if (alike && owned_[operand] && scope_of(operand) == scope_of(id) &&
        uses_[operand] == std::ranges::count(node.operands, operand)) {
      owned_[operand] = false;
      return view(operand);
    }
  }
  // What lasts from one group to the next cannot have a buffer that each group writes.
  return tiling_.view_of(node, scope_of(id) == Scope::Core
                                   ? scratch_.add(buffer_name(node), node.type, elements)
                                   : scratch_.take(buffer_name(node), node.type, elements));
}

void Evaluator::used(NodeId id, Scope by) {
  const Scope scope = scope_of(id);
  if (scope != by || --uses_[id] > 0) return;
  if (owned_[id]) scratch_.give_back(view(id).buffer);
  if (at(id).kind == Node::Kind::Input && --unread_[static_cast<std::size_t>(scope)] == 0) {
    channel(scope).release();
  }
}

void Evaluator::remark(NodeId id) {
  if (!graph_.texts[id].empty()) writer_.add(comment(graph_.texts[id]));
}

void Evaluator::compute(NodeId id, const std::function<View()>& place) {
  const Node& node = at(id);
  std::vector<View> from;
  from.reserve(node.operands.size());
  for (const NodeId operand : node.operands) from.push_back(value(operand));
  remark(id);
  const View to = place();
  Call call = scalar_call(node.opcode, node.literal.value);
  call.op.mode = node.mode;
  if (node.literal.plus_length) {
    call.scalar = tiling_.frame.reduced().size + static_cast<std::int64_t>(node.literal.value);
  }
  Area area = tiling_.area_of(node);
  if (node.opcode == Opcode::Brcb || node.is_bits() || node.is_choice()) {
    writer_.apply_packed(call, to, from, area.span());
  } else {
    if (node.spread) area.columns = {kFloatBlock, kFloatBlock};
    writer_.apply(call, to, from, area);
  }
  views_[id] = to;
  for (const NodeId operand : node.operands) used(operand, scope_of(id));
}

// Each block of each row becomes one element.
View Evaluator::shrunk(Opcode opcode, const View& from, Area& area) {
  const Extent blocks{divide_up(area.columns.count, kFloatBlock),
                      ceil_div(area.columns.most, kFloatBlock)};
  const std::int64_t pitch = align_up(blocks.most, kFloatBlock);
  View to{scratch_.take("blocks", DataType::F32, align_up(area.rows.most * pitch, kFloatLanes)),
          DataType::F32, 0, pitch};
  writer_.apply(make_call(block_opcode(reduce_op_of(opcode))), to, {from}, area);
  area = {area.rows, blocks, pitch};
  return to;
}

// `read` follows the last instruction that reads `from`.
void Evaluator::reduce_rows(NodeId id, View from, Area area, const TileWriter::Body& read) {
  const Opcode opcode = at(id).opcode;
  // A whole reduction takes seven cycles for a row, so many dense rows are quicker by blocks.
  constexpr std::int64_t kManyRows = 8;
  const auto is_dense = [&](std::int64_t width) {
    return area.rows.most >= kManyRows && area.columns.count.is(width) && from.pitch == width;
  };
  if (area.columns.most > kFloatLanes || is_dense(kFloatLanes)) {
    const View blocks = shrunk(opcode, from, area);
    read();
    return reduce_rows(id, blocks, area, [&] { scratch_.give_back(blocks.buffer); });
  }
  views_[id] = new_place(id);
  if (is_dense(kFloatBlock)) {
    writer_.apply(make_call(block_opcode(reduce_op_of(opcode))), view(id), {from},
                  {{}, {area.rows.count * kFloatBlock, area.rows.most * kFloatBlock}});
  } else {
    writer_.reduce_repeats(whole_opcode(reduce_op_of(opcode)), view(id), from, area);
  }
  read();
}

void Evaluator::clear(NodeId reduction) {
  writer_.apply(identity_call(at(reduction).opcode), view(reduction), {},
                tiling_.area_of(at(reduction)));
}

void Evaluator::reduce(const std::vector<NodeId>& reductions) {
  for (const NodeId id : reductions) {
    const NodeId operand = at(id).operands.front();
    const View from = value(operand);
    const Area area = tiling_.area_of({.by_row = true, .by_column = true, .per_group = true});
    remark(id);
    if (tiling_.frame.along_rows) {
      reduce_rows(id, from, area, [&] { used(operand, Scope::Group); });
      continue;
    }
    views_[id] = new_place(id);
    clear(id);
    writer_.fold_rows(at(id).opcode, view(id), from, area);
    used(operand, Scope::Group);
  }
}

void Evaluator::start_accumulating(const std::vector<NodeId>& reductions) {
  for (const NodeId id : reductions) {
    if (!tiling_.frame.along_rows) {
      views_[id] = new_place(id);
      clear(id);
      continue;
    }
    const std::int64_t pitch =
        align_up(ceil_div(tiling_.reduced.extent.most, kFloatBlock), kFloatBlock);
    const std::int64_t elements = align_up(tiling_.kept.extent.most * pitch, kFloatLanes);
    accumulators_[id] = {scratch_.take("so_far", DataType::F32, elements), DataType::F32, 0, pitch};
    writer_.apply(identity_call(at(id).opcode), accumulators_[id], {}, {{}, {elements, elements}});
  }
}

void Evaluator::accumulate(const std::vector<NodeId>& reductions) {
  for (const NodeId id : reductions) {
    const NodeId operand = at(id).operands.front();
    const Opcode opcode = at(id).opcode;
    const View from = value(operand);
    Area area = tiling_.area_of({.by_row = true, .by_column = true, .per_group = true});
    remark(id);
    if (!tiling_.frame.along_rows) {
      writer_.fold_rows(opcode, view(id), from, area);
      used(operand, Scope::Chunk);
      continue;
    }
    const View blocks = shrunk(opcode, from, area);
    used(operand, Scope::Chunk);
    // The gaps between short rows must not get into the results.
    if (!area.columns.count.is(area.pitch) && area.rows.most > 1) area.pitch = 0;
    writer_.apply(make_call(opcode), accumulators_[id], {blocks, accumulators_[id]}, area);
    scratch_.give_back(blocks.buffer);
  }
}

void Evaluator::finish_accumulating(const std::vector<NodeId>& reductions) {
  if (!tiling_.frame.along_rows) return;
  for (const NodeId id : reductions) {
    const View& so_far = accumulators_[id];
    const std::int64_t blocks = ceil_div(tiling_.reduced.extent.most, kFloatBlock);
    remark(id);
    reduce_rows(id, so_far, {tiling_.kept.extent, {blocks, blocks}, so_far.pitch},
                [&] { scratch_.give_back(so_far.buffer); });
  }
}

void Evaluator::store(const Expr& step) {
  const NodeId root = graph_.root();
  const Node& node = at(root);
  const std::size_t tensor = request_.formula->tensors.size() - 1;
  if (request_.from == Space::Ub)
    return compute(root, [&] { return tiling_.tensor_view(node, tensor); });
  Channel& way = stores_.value();
  const bool holds = setting_.held_groups > 0;
  compute(root, [&] {
    const std::int64_t elements = tiling_.elements_of(node);
    if (!holds) way.acquire("out_slot", step);
    const BufferId slots = scratch_.add(request_.formula->output().name + "_out", node.type,
                                        (holds ? setting_.held_groups : way.slots()) * elements);
    return tiling_.view_of(node, slots, (holds ? step : way.slot()) * elements);
  });
  if (holds) return;
  way.send();
  way.receive();
  writer_.add(statement(tiling_.transfer(Pipe::Mte3, node, tensor, view(root))));
  way.release();
}

void Evaluator::store_held(const Expr& groups) {
  const Node& node = at(graph_.root());
  const Expr& results = tiling_.kept.extent.count;
  Channel& way = stores_.value();
  way.send();
  way.receive();
  writer_.add(statement(
      transfer_call(Pipe::Mte3, tiling_.tensor_view(node, request_.formula->tensors.size() - 1),
                    {view(graph_.root()).buffer, node.type, 0, tiling_.elements_of(node)}, groups,
                    results, results)));
}

}  // namespace vusim::plan
