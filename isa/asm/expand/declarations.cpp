#include "isa/asm/expand/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isa/asm/expand/conversions.h"
#include "isa/asm/limits.h"

namespace vusim::vasm {
namespace {

[[noreturn]] void fail_too_large(const Buffer& buffer, double bytes) {
  fail(Code::Limit, 0,
       fmt::format("{} would take {:.0f} bytes, more than the {} of the largest memory",
                   quote(buffer.name), bytes, kGmBytes.count()),
       "use a smaller shape");
}

bool same_layout(const Buffer& a, const Buffer& b) {
  return a.kind == b.kind && a.space == b.space && a.type == b.type && a.shape == b.shape &&
         a.pitch == b.pitch && a.bytes == b.bytes;
}

bool same_data(const DataSpec& a, const DataSpec& b) {
  return a.kind == b.kind && std::ranges::equal(a.arguments, b.arguments, identical);
}

Number last_of_iota(const DataSpec& data, std::int64_t count) {
  const Number span =
      *apply_operator(Operator::Multiply, std::array{data.arguments[1], Number{count - 1}});
  return *apply_operator(Operator::Add, std::array{data.arguments[0], span});
}

}  // namespace

Address Declarations::declare(const BufferStatement& statement) {
  Description description = describe(statement);
  auto known = ids_.find(statement.name);
  if (known == ids_.end()) {
    description.data.buffer = create(description);
    known = ids_.emplace(statement.name, description.data.buffer).first;
    described_.push_back(std::move(description));
  } else if (const Description& first = described_[static_cast<std::size_t>(known->second)];
             !same_layout(first.buffer, description.buffer) || first.placed != description.placed ||
             !same_data(first.data, description.data)) {
    fail(0, fmt::format("{} comes out differently on this core", quote(first.buffer.name)),
         "declare it without CORE, and use CORE in the operands instead");
  }
  const Buffer& buffer = context_.builder.trace()[known->second];
  return {buffer.bytes.begin, known->second, buffer.space};
}

std::vector<DataSpec> Declarations::take_data() {
  std::vector<DataSpec> data;
  for (Description& description : described_) {
    if (description.buffer.initialised) data.push_back(std::move(description.data));
  }
  return data;
}

Declarations::Description Declarations::describe(const BufferStatement& statement) {
  Buffer buffer{.name = context_.tree[statement.name].text,
                .kind = statement.kind,
                .space = statement.space,
                .type = context_.values.type(statement.type),
                .initialised = statement.kind == BufferKind::Input ||
                               statement.data != DataSpec::Kind::Default,
                .site = context_.site};
  if (buffer.type == DataType::I4) {
    fail(Code::Range, context_.tree[statement.type].column, "no buffer holds i4",
         "declare it as u8, two elements a byte, and write Cast.i4.f16 or Cast.f16.i4");
  }
  read_shape(statement, buffer);
  Bytes size = size_of(buffer.type) * (buffer.shape.rows * buffer.pitch);
  if (buffer.space == Space::Ub) size = align_up(size, kBlockBytes);
  const bool placed = statement.address != NodeId::None;
  const Bytes begin = placed ? read_address(statement) : Bytes{0};
  buffer.bytes = {begin, begin + size};
  DataSpec data = read_data(statement, buffer);
  return {std::move(buffer), placed, std::move(data)};
}

std::int64_t Declarations::read_extent(NodeId node) {
  const std::int64_t extent = context_.values.integer(node);
  if (extent >= 1) return extent;
  fail(start_column(context_.tree, node), fmt::format("a buffer cannot have {} elements", extent),
       "give it at least one, as in max(N, 1), or rule this shape out with .require");
}

void Declarations::read_shape(const BufferStatement& statement, Buffer& buffer) {
  std::vector<std::int64_t> dimensions;
  for (const NodeId node : statement.dimensions) dimensions.push_back(read_extent(node));
  buffer.pitch = dimensions.back();
  if (statement.pitch != NodeId::None) {
    buffer.pitch = context_.values.integer(statement.pitch);
    if (buffer.pitch < dimensions.back()) {
      fail(start_column(context_.tree, statement.pitch),
           fmt::format("a pitch of {} is less than the {} elements of a row", buffer.pitch,
                       dimensions.back()),
           "pitch counts the elements from the start of one row to the next");
    }
  }
  double bytes =
      static_cast<double>(size_of(buffer.type).count()) * static_cast<double>(buffer.pitch);
  for (std::size_t axis = 0; axis + 1 < dimensions.size(); ++axis) {
    bytes *= static_cast<double>(dimensions[axis]);
  }
  if (bytes > static_cast<double>(kGmBytes.count())) fail_too_large(buffer, bytes);
  buffer.shape = Shape::of(dimensions);
  if (statement.pitch == NodeId::None && buffer.shape.matrix && buffer.space == Space::Ub) {
    buffer.pitch = align_up(buffer.shape.columns, kBlockBytes / size_of(buffer.type));
  }
}

Bytes Declarations::read_address(const BufferStatement& statement) {
  const Value value = context_.values.value(statement.address);
  const auto* other = std::get_if<Address>(&value);
  const Bytes address = other != nullptr && other->space == statement.space
                            ? other->byte
                            : Bytes{context_.values.integer(statement.address)};
  if (address >= Bytes{0} && address <= kGmBytes) return address;
  fail(Code::OutOfBounds, start_column(context_.tree, statement.address),
       fmt::format("address {} lies outside {}", address.count(), name_of(statement.space)),
       fmt::format("use a byte address in 0..{}", capacity_of(statement.space).count() - 1));
}

DataSpec Declarations::read_data(const BufferStatement& statement, const Buffer& buffer) {
  using Kind = DataSpec::Kind;
  DataSpec data{.kind = statement.data};
  const std::vector<NodeId>& nodes = statement.data_arguments;
  const std::int64_t count = buffer.shape.elements();
  if (data.kind == Kind::List && std::ssize(nodes) != count) {
    fail(statement.data_column,
         fmt::format("the list has {} values, but {} has {} elements", nodes.size(),
                     quote(buffer.name), count),
         "give one value for each element, row after row, or use fill or iota");
  }
  for (const NodeId node : nodes) {
    // Neither an iota's step nor a random bound need be an element.
    const bool is_element =
        data.kind != Kind::Random && (data.kind != Kind::Iota || node == nodes[0]);
    const Value value =
        is_element ? evaluate_element(context_, buffer.type, node) : context_.values.value(node);
    data.arguments.push_back(context_.values.as_number(value, node));
  }
  if (data.kind == Kind::Iota && count > 1) {
    for (const std::int64_t length : {std::int64_t{2}, count}) {
      warn_if_lossy(context_, buffer.type, last_of_iota(data, length), nodes[1]);
    }
  }
  if (data.kind == Kind::Random) check_random_bounds(statement, data, buffer.type);
  return data;
}

void Declarations::check_random_bounds(const BufferStatement& statement, const DataSpec& data,
                                       DataType type) {
  const double width = as_real(data.arguments[1]) - as_real(data.arguments[0]);
  if (!std::isfinite(width) || width < 0) {
    fail(statement.data_column, "random needs finite bounds, the lower first",
         "write random(LOW, HIGH)");
  }
  // Random integers are rounded down, and stay below HIGH.
  const bool whole = !is_float(type);
  const double low = as_real(data.arguments[0]);
  const double high = as_real(data.arguments[1]);
  warn_if_lossy(context_, type, whole ? std::floor(low) : low, statement.data_arguments[0]);
  warn_if_lossy(context_, type, whole && width > 0 ? std::ceil(high) - 1 : high,
                statement.data_arguments[1]);
}

void Declarations::count_data(const Buffer& buffer) {
  const auto add = [&](Bytes& total, std::string_view what) {
    const Bytes sum = total + size_of(buffer.type) * buffer.shape.elements();
    if (sum > kMaxDataBytes) {
      fail(Code::Limit, 0,
           fmt::format("with {} the {} take {} bytes, more than the {} allowed", quote(buffer.name),
                       what, sum.count(), kMaxDataBytes.count()),
           "use a smaller shape");
    }
    total = sum;
  };
  if (buffer.initialised) add(initialised_bytes_, "initialised buffers");
  if (buffer.kind == BufferKind::Output) add(output_bytes_, "outputs");
}

BufferId Declarations::create(const Description& description) {
  Buffer buffer = description.buffer;
  count_data(buffer);
  Memory& memory = memories_[static_cast<std::size_t>(buffer.space)];
  if (description.placed) {
    memory.ahead.emplace(buffer.bytes.begin, buffer.bytes.end);
  } else {
    const Bytes size = buffer.bytes.size();
    while (!memory.ahead.empty() && memory.ahead.begin()->first < memory.next + size) {
      memory.next = std::max(memory.next, align_up(memory.ahead.begin()->second, kBlockBytes));
      memory.ahead.erase(memory.ahead.begin());
    }
    buffer.bytes = {memory.next, memory.next + size};
    const bool is_allocation = context_.tree.has_kernels() && buffer.space == Space::Gm;
    memory.next = is_allocation
                      ? align_up(buffer.bytes.end, kAllocationSpacing) + kAllocationSpacing
                      : align_up(buffer.bytes.end, kBlockBytes);
  }
  const BufferId id = context_.builder.add_buffer(std::move(buffer));
  if (id == BufferId::Raw) throw Halt{context_.builder.diagnostics().back()};
  return id;
}

}  // namespace vusim::vasm
