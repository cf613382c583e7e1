#include "tools/plan/formula/tile_writer.h"

#include <algorithm>
#include <utility>

#include "tools/plan/code/layout.h"

namespace vusim::plan {
namespace {

constexpr std::int64_t kLongestStride = 255;  // blocks, from one repeat to the next

bool shrinks(const Call& call) { return instruction(call.op.opcode).family == Family::BlockReduce; }

std::int64_t blocks_per_row(const View& view) { return view.pitch / block_lanes(view.type); }

View moved(View view, const Expr& elements) {
  view.offset = view.offset + elements;
  return view;
}

// An elementwise instruction may run through the gaps between rows; a reduction may not.
bool runs_through(const Call& call, const View& to, const std::vector<View>& from,
                  const Area& area) {
  if (area.rows.most == 1) return true;
  const auto follows = [&](const View& view) {
    return view.pitch == (view.spread ? 0 : area.pitch);
  };
  if (!std::ranges::all_of(from, follows)) return false;
  return shrinks(call) ? area.columns.count.is(area.pitch) && to.pitch * kFloatBlock == area.pitch
                       : follows(to);
}

// A strip is one repeat of each row.
bool has_strips(const View& to, std::vector<View> views, const Area& area) {
  views.push_back(to);
  return area.rows.most <= kMaxRepeats && std::ranges::all_of(views, [](const View& view) {
           return blocks_per_row(view) <= kLongestStride && bits_of(view.type) > 8;
         });
}

Role source_role(const Call& call, std::size_t index, std::size_t count) {
  if (instruction(call.op.opcode).family == Family::Select && index + 1 == count) return Role::Bits;
  return index == 0 ? Role::Src0 : Role::Src1;
}

// With dense strides, but for the sources that are spread.
Call aimed(Call call, const View& to, const std::vector<View>& from) {
  aim(call, Role::Dst, to);
  for (std::size_t index = 0; index < from.size(); ++index) {
    aim(call, source_role(call, index, from.size()), from[index]);
  }
  if (call.op.opcode == Opcode::Cast) set_dense_strides(call.op);
  for (std::size_t index = 0; index < from.size(); ++index) {
    Operand& operand = call.op[source_role(call, index, from.size())];
    if (from[index].spread) operand.block_stride = operand.repeat_stride = 0;
  }
  return call;
}

}  // namespace

void aim(Call& call, Role role, const View& view, Space space) {
  call.aim(role, space, view.type, Bytes{0}, view.offset);
  call.op[role].buffer = view.buffer;
}

Call scalar_call(Opcode opcode, double value) {
  Call call = make_call(opcode);
  call.op.scalar = encode(DataType::F32, value);
  return call;
}

void TileWriter::order(const View& to, const std::vector<View>& from) {
  const auto is_written = [&](const View& view) { return pending_.written.contains(view.buffer); };
  if (pending_.anything || is_written(to) || pending_.read.contains(to.buffer) ||
      std::ranges::any_of(from, is_written)) {
    add(barrier(Pipe::V));
    pending_ = {};
  }
  pending_.written.insert(to.buffer);
  for (const View& view : from) pending_.read.insert(view.buffer);
}

void TileWriter::issue(Call call, const View& to, const std::vector<View>& from) {
  add(statement(aimed(std::move(call), to, from)));
}

void TileWriter::apply(const Call& call, const View& to, const std::vector<View>& from,
                       const Area& area) {
  order(to, from);
  if (runs_through(call, to, from, area)) {
    masks_.require_count(out_, area.span(), DataType::F32);
    return issue(call, to, from);
  }
  const bool fewer_strips = ceil_div(area.columns.most, kFloatLanes) < area.rows.most;
  if (fewer_strips && has_strips(to, from, area)) return by_strips(call, to, from, area);
  by_rows(call, to, from, area);
}

void TileWriter::by_rows(const Call& call, const View& to, const std::vector<View>& from,
                         const Area& area) {
  masks_.require_count(out_, area.columns.count, DataType::F32);
  plain_loop("row", area.rows.count, [&](const Expr& row) {
    std::vector<View> sources = from;
    for (View& view : sources) view = moved(view, row * view.pitch);
    issue(call, moved(to, row * to.pitch), sources);
  });
}

void TileWriter::by_strips(const Call& call, const View& to, const std::vector<View>& from,
                           const Area& area) {
  const Expr& columns = area.columns.count;
  const bool one_strip = area.columns.most <= kFloatLanes;
  const bool alike = one_strip || (columns % kFloatLanes).is(0);
  if (alike) masks_.require_lanes(out_, one_strip ? columns : kFloatLanes);
  plain_loop("strip", one_strip ? 1 : divide_up(columns, kFloatLanes), [&](const Expr& strip) {
    const Expr first = strip * kFloatLanes;
    if (!alike) masks_.require_lanes(out_, smaller(columns - first, kFloatLanes));
    std::vector<View> sources = from;
    for (View& view : sources) view = moved(view, view.spread ? 0 : first);
    Call next = aimed(call, moved(to, shrinks(call) ? strip * kFloatBlock : first), sources);
    next.fields.emplace_back(Field::Repeat, area.rows.count);
    next.op[Role::Dst].repeat_stride = static_cast<std::uint16_t>(blocks_per_row(to));
    for (std::size_t index = 0; index < from.size(); ++index) {
      next.op[source_role(call, index, from.size())].repeat_stride =
          static_cast<std::uint16_t>(blocks_per_row(from[index]));
    }
    add(statement(std::move(next)));
  });
  if (!alike) masks_.forget();
}

void TileWriter::fold_rows(Opcode opcode, const View& to, const View& from, const Area& area) {
  const Call call = make_call(opcode);
  if (area.rows.most > 1 && has_strips(to, {from}, area)) {
    order(to, {from});
    return by_strips(call, to, {from, to}, area);
  }
  loop("row", area.rows.count, [&](const Expr& row) {
    apply(call, to, {moved(from, row * from.pitch), to}, {{}, area.columns});
  });
}

void TileWriter::reduce_repeats(Opcode opcode, const View& to, const View& from, const Area& area) {
  order(to, {from});
  masks_.require_lanes(out_, area.columns.count);
  Call call = make_call(opcode);
  if (!is_sum(opcode)) call.op.set_mode(ReduceOrder::Value);
  if (area.rows.most > 1) {
    call.op[Role::Src0].repeat_stride = static_cast<std::uint16_t>(blocks_per_row(from));
  }
  call.fields.emplace_back(Field::Repeat, area.rows.count);
  issue(std::move(call), to, {from});
}

// The vendor's calls for these three set the mask as they please, and leave it at its default.
void TileWriter::apply_packed(Call call, const View& to, const std::vector<View>& from,
                              const Expr& count) {
  order(to, from);
  if (uses_mask(call.op.opcode)) {
    masks_.require_count(out_, count, DataType::F32);
    call.argument = count;
  } else {
    restore_mask();
    const std::int64_t per_repeat = call.op.opcode == Opcode::Brcb ? kFloatBlock : kFloatLanes;
    call.fields.emplace_back(Field::Repeat, divide_up(count, per_repeat));
  }
  issue(std::move(call), to, from);
  restore_mask();
}

// In the first repeat, each bit of the position is added to the lanes that have it.
void TileWriter::count_up(const View& to, std::int64_t count) {
  apply(scalar_call(Opcode::Duplicate, 0), to, {}, {{}, {kFloatLanes, kFloatLanes}});
  for (std::int64_t bit = 1; bit < count; bit *= 2) {
    const Call call = scalar_call(Opcode::Adds, static_cast<double>(bit));
    if (bit >= kFloatLanes) {
      const std::int64_t more = std::min(bit, count - bit);
      apply(call, moved(to, bit), {to}, {{}, {more, more}});
      continue;
    }
    std::uint64_t lanes = 0;
    for (int lane = 0; lane < kFloatLanes; ++lane) {
      if ((lane & bit) != 0) lanes |= std::uint64_t{1} << lane;
    }
    order(to, {to});
    masks_.require(out_, {MaskMode::Normal, {0, lanes}});
    issue(call, to, {to});
  }
}

Expr TileWriter::let(const std::string& name, const Expr& value) {
  return value.is_variable() ? value : add_let(out_, formula_.own_name(name), value);
}

Statements TileWriter::nested(const Body& body) {
  Statements outer = std::exchange(out_, {});
  body();
  return std::exchange(out_, std::move(outer));
}

void TileWriter::plain_loop(const std::string& name, const Expr& count,
                            const std::function<void(const Expr&)>& body) {
  const std::string variable = formula_.own_name(name);
  Statements turn = nested([&] { body(loop_index(variable, count)); });
  add_loop(out_, variable, count, std::move(turn));
}

void TileWriter::loop(const std::string& name, const Expr& count,
                      const std::function<void(const Expr&)>& body) {
  if (count.is(1)) return body(0);
  masks_.forget();
  pending_.anything = true;
  plain_loop(name, count, body);
  masks_.forget();
}

void TileWriter::when(const Expr& condition, const Body& body) {
  if (condition.is(0)) return;
  if (condition.constant()) return body();
  const Pending before = pending_;
  Statements branch = nested(body);
  if (branch.empty()) return;
  add_if(out_, condition, std::move(branch));
  const auto sets_mask = [](const Call* call) { return is_mask_write(call->op.opcode); };
  if (std::ranges::any_of(calls_of(out_.back().body), sets_mask)) masks_.forget();
  pending_.read.insert(before.read.begin(), before.read.end());
  pending_.written.insert(before.written.begin(), before.written.end());
  pending_.anything |= before.anything;
}

}  // namespace vusim::plan
