#include "tools/plan/code/code.h"

#include <algorithm>

namespace vusim::plan {
namespace {

Statement flag_statement(Opcode opcode, Pipe from, Pipe to, Expr id) {
  Call call = make_call(opcode);
  call.op.flag = {from, to};
  call.argument = std::move(id);
  return statement(std::move(call));
}

std::int64_t count_calls(const Statements& statements, Variables variables);

std::int64_t count_turn(const Statement& loop, Variables variables, std::int64_t turn) {
  variables.emplace_back(loop.variable, turn);
  return count_calls(loop.body, std::move(variables));
}

// A loop's second turn stands for all but the first.
std::int64_t count_calls(const Statements& statements, Variables variables) {
  std::int64_t count = 0;
  for (const Statement& next : statements) {
    const std::int64_t value = next.value.evaluate(variables);
    if (next.kind == Statement::Kind::Call) ++count;
    if (next.kind == Statement::Kind::Let) variables.emplace_back(next.variable, value);
    if (next.kind == Statement::Kind::If && value != 0) count += count_calls(next.body, variables);
    if (next.kind != Statement::Kind::Loop || value < 1) continue;
    count += count_turn(next, variables, 0);
    if (value > 1) count += (value - 1) * count_turn(next, variables, 1);
  }
  return count;
}

void shorten_loops(Statements& statements, Variables variables, std::int64_t calls) {
  for (Statement& next : statements) {
    const std::int64_t value = next.value.evaluate(variables);
    if (next.kind == Statement::Kind::Let) variables.emplace_back(next.variable, value);
    if (next.kind == Statement::Kind::If && value != 0) shorten_loops(next.body, variables, calls);
    if (next.kind != Statement::Kind::Loop || value < 1) continue;
    const std::int64_t each = std::max<std::int64_t>(1, count_turn(next, variables, 0));
    next.value = smaller(next.value, std::max<std::int64_t>(1, calls / each));
    if (each <= 2 * calls) continue;
    variables.emplace_back(next.variable, 0);
    shorten_loops(next.body, variables, calls);
  }
}

}  // namespace

void Call::aim(Role role, Space space, DataType type, Bytes address, Expr offset) {
  op[role].space = space;
  op[role].type = type;
  op[role].address = address;
  offsets[static_cast<std::size_t>(role)] = std::move(offset);
}

Expr Call::field(Field which) const {
  for (const auto& entry : fields) {
    if (entry.first == which) return entry.second;
  }
  return get_field(op, which);
}

Call make_call(Opcode opcode) { return {.op = make_op(opcode)}; }

Statement statement(Call call) { return {.call = std::move(call)}; }

std::vector<Call*> calls_of(Statements& statements) {
  std::vector<Call*> calls;
  for (Statement& next : statements) {
    if (next.kind == Statement::Kind::Call) calls.push_back(&next.call);
    std::ranges::copy(calls_of(next.body), std::back_inserter(calls));
  }
  return calls;
}

Statement comment(std::string text) {
  return {.kind = Statement::Kind::Comment, .comment = std::move(text)};
}

Statement barrier(Pipe pipe) {
  Call call = make_call(Opcode::PipeBarrier);
  call.op.barrier = pipe;
  return statement(std::move(call));
}

Statement set_flag(Pipe from, Pipe to, Expr id) {
  return flag_statement(Opcode::SetFlag, from, to, std::move(id));
}

Statement wait_flag(Pipe from, Pipe to, Expr id) {
  return flag_statement(Opcode::WaitFlag, from, to, std::move(id));
}

void add(Statements& to, Statements more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

void add_handover(Statements& to, Pipe from, Pipe next, const Expr& id) {
  to.push_back(set_flag(from, next, id));
  to.push_back(wait_flag(from, next, id));
}

Expr add_let(Statements& to, std::string_view variable, const Expr& value) {
  if (value.constant()) return value;
  to.push_back({.kind = Statement::Kind::Let, .variable = std::string(variable), .value = value});
  return Expr::variable(variable);
}

Expr loop_index(std::string_view variable, const Expr& count) {
  return count.is(1) ? Expr{0} : Expr::variable(variable);
}

void add_loop(Statements& to, std::string_view variable, const Expr& count, Statements body) {
  if (count.is(0)) return;
  if (count.is(1)) return add(to, std::move(body));
  to.push_back({.kind = Statement::Kind::Loop,
                .variable = std::string(variable),
                .value = count,
                .body = std::move(body)});
}

void add_if(Statements& to, const Expr& condition, Statements body) {
  if (condition.is(0)) return;
  if (condition.constant()) return add(to, std::move(body));
  to.push_back({.kind = Statement::Kind::If, .value = condition, .body = std::move(body)});
}

Buffer make_buffer(std::string name, BufferKind kind, Space space, DataType type, Shape shape,
                   std::int64_t pitch, Bytes address) {
  const Bytes size = size_of(type) * (shape.rows * pitch);
  const ByteRange bytes{address,
                        address + (space == Space::Ub ? align_up(size, kBlockBytes) : size)};
  return {std::move(name), kind, space, type, shape, pitch, bytes};
}

Buffer make_scratch(std::string name, DataType type, ByteRange bytes) {
  const std::int64_t elements = bytes.size() / size_of(type);
  return make_buffer(std::move(name), BufferKind::Scratch, Space::Ub, type, {1, elements}, elements,
                     bytes.begin);
}

std::string free_name(std::string wanted, const std::function<bool(const std::string&)>& is_taken) {
  while (is_taken(wanted)) wanted += '_';
  return wanted;
}

Bytes Plan::scratch() const {
  std::vector<ByteRange> ranges;
  for (const Buffer& buffer : buffers) {
    if (buffer.kind == BufferKind::Scratch && buffer.space == Space::Ub) {
      ranges.push_back(buffer.bytes);
    }
  }
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  Bytes total;
  Bytes counted;
  for (const ByteRange& range : ranges) {
    counted = std::max(counted, range.begin);
    total += std::max(counted, range.end) - counted;
    counted = std::max(counted, range.end);
  }
  return total;
}

std::int64_t Plan::instructions(Variables sizes) const {
  sizes.emplace_back(kCoreVariable, 0);
  return cores * count_calls(body, std::move(sizes));
}

Plan Plan::shortened(Variables sizes, std::int64_t calls) const {
  Plan start = *this;
  sizes.emplace_back(kCoreVariable, 0);
  shorten_loops(start.body, std::move(sizes), calls);
  return start;
}

const Buffer& Plan::buffer_of(const Operand& operand) const {
  if (operand.buffer != BufferId::Raw) return buffers[static_cast<std::size_t>(operand.buffer)];
  return *std::ranges::find_if(buffers, [&](const Buffer& buffer) {
    return buffer.space == operand.space && buffer.bytes.begin <= operand.address &&
           operand.address < buffer.bytes.end;
  });
}

Expr Plan::index_of(const Call& call, Role role) const {
  const Operand& operand = call.op[role];
  return call.offset(role) +
         (operand.address - buffer_of(operand).bytes.begin) / size_of(operand.type);
}

}  // namespace vusim::plan
