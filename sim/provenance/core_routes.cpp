#include "sim/provenance/core_routes.h"

#include <algorithm>
#include <utility>

#include "isa/table/instruction_table.h"

namespace vusim::provenance {
namespace {

Bytes lane_width(const Footprint& operand) { return Bytes{operand.lane_bits / 8}; }

struct LaneSource {
  Footprint footprint;
  Weight factor = 1;
  const std::vector<bool>* masked = nullptr;
};

// Elements narrower than a byte, and lanes that change places, need the slow walk.
bool needs_flows(const Op& op) {
  const Family family = family_of(op.opcode);
  if (family == Family::Cast) {
    return op[Role::Dst].type == DataType::I4 || op[Role::Src0].type == DataType::I4;
  }
  return family > Family::Cast;
}

// The flows of one repeat, kept so that the repeats can be undone last to first.
struct KeptFlow {
  Element result;
  std::vector<Element> sources;
  std::vector<Reach> reach;  // of the result's cells
};

std::vector<std::vector<KeptFlow>> flows_by_repeat(const Trace& trace, OpRef ref) {
  std::vector<std::vector<KeptFlow>> repeats;
  for_each_flow(trace, ref, [&](std::span<const Flow> flows) {
    std::vector<KeptFlow>& kept = repeats.emplace_back();
    for (const Flow& flow : flows) {
      if (!flow.steers) kept.push_back({flow.result, {flow.sources.begin(), flow.sources.end()}});
    }
  });
  return repeats;
}

}  // namespace

void CoreRoutes::begin(CoreIndex core) {
  std::size_t writes = 0;
  for (const Op& op : trace_.cores[core]) {
    for (const std::uint8_t index : op.result_registers) writes += index != kNoRegister ? 1 : 0;
  }
  core_ = core;
  register_writes_.assign(writes, {});
  registers_ = {};
  accumulator_ = extreme_ = {};
  ub_.clear();
}

void CoreRoutes::undo(OpRef ref, const Op& op) {
  if (family_of(op.opcode) == Family::Scalar) return undo_scalar(op);
  if (!touches_memory(op.opcode)) return;
  if (is_reduction(op.opcode)) return undo_reduction(op);
  if (is_transfer(op.opcode) || op.opcode == Opcode::Copy) return undo_copy(op);
  if (needs_flows(op)) return undo_flows(ref, op);
  undo_elementwise(ref, op);
}

void CoreRoutes::give_to_scalar(const Op& op, Reach reach) {
  if (op.scalar_register != kNoRegister && op.scalar < register_writes_.size()) {
    register_writes_[op.scalar] += reach;
  }
}

void CoreRoutes::undo_elementwise(OpRef ref, const Op& op) {
  const Footprint result = footprint_of(op, Role::Dst);
  const auto source_in = [&](Role role, const Footprint& footprint) {
    const auto masked = masked_.find({ref, role});
    return LaneSource{footprint, factors_.of(op, role),
                      masked == masked_.end() ? nullptr : &masked->second};
  };
  const std::array sources{source_in(Role::Src0, footprint_of(op, Role::Src0)),
                           source_in(Role::Src1, footprint_of(op, Role::Src1)),
                           source_in(Role::Dst, reads_destination(op) ? result : Footprint{})};
  const int lanes = lanes_per_repeat(op);
  const bool reads_register = op.scalar_register != kNoRegister;
  for (std::int64_t repeat = result.repeats.count; repeat-- > 0;) {
    if (reads_register) lanes_ = {};
    ub_.take(result, repeat, lane_width(result), lanes_.data());
    for (const LaneSource& source : sources) {
      if (source.footprint.empty()) continue;
      const Reach* passed = lanes_.data();
      if (source.masked != nullptr) {
        copied_.resize(lanes);
        for (int lane = 0; lane < lanes; ++lane) {
          copied_[lane] = (*source.masked)[repeat * lanes + lane] ? Reach{} : lanes_[lane];
        }
        passed = copied_.data();
      }
      ub_.give(source.footprint, repeat, lane_width(source.footprint), passed, source.factor);
    }
    if (reads_register) give_to_scalar(op, total(lanes_) * factors_.of(op, Role::Src1));
  }
}

void CoreRoutes::undo_reduction(const Op& op) {
  const Footprint source = footprint_of(op, Role::Src0);
  const Footprint result = footprint_of(op, Role::Dst);
  if (source.empty()) return;
  const Family family = instruction(op.opcode).family;
  const int lanes = lanes_per_repeat(op);
  int group = family == Family::PairReduce ? 2 : lanes / kBlocksPerRepeat;
  Reach in_register;
  if (family == Family::WholeReduce) {
    group = lanes;
    if (result.empty()) in_register = std::exchange(accumulator_, {});
    if (!is_sum(op.opcode)) in_register = std::exchange(extreme_, {});
  }
  const Weight factor = factors_.of(op, Role::Src0);
  std::array<Reach, kMaxLanes / 2> results;
  for (std::int64_t repeat = source.repeats.count; repeat-- > 0;) {
    if (!result.empty()) ub_.take(result, repeat, lane_width(result), results.data());
    const std::int64_t span = source.repeats.lanes(repeat).span();
    for (std::int64_t first = 0, index = 0; first < span; first += group, ++index) {
      Reach reach = results[index];
      reach += in_register;
      std::fill_n(lanes_.begin() + first, group, reach);
    }
    ub_.give(source, repeat, lane_width(source), lanes_.data(), factor);
  }
}

void CoreRoutes::undo_copy(const Op& op) {
  const Footprint source = footprint_of(op, Role::Src0);
  const Footprint result = footprint_of(op, Role::Dst);
  copied_.resize(grain_.cells_in(lane_width(result) * result.repeats.body.span()));
  for (std::int64_t repeat = result.repeats.count; repeat-- > 0;) {
    ub_.take(result, repeat, grain_.size(), copied_.data());
    ub_.give(source, repeat, grain_.size(), copied_.data(), 1);
  }
}

void CoreRoutes::undo_flows(OpRef ref, const Op& op) {
  std::vector<std::vector<KeptFlow>> repeats = flows_by_repeat(trace_, ref);
  for (auto repeat = repeats.rbegin(); repeat != repeats.rend(); ++repeat) {
    // Bits share their cell, so all are read before any is cleared.
    for (KeptFlow& flow : *repeat) {
      const std::span<const Reach> cells = ub_.cells(flow.result.bytes);
      flow.reach.assign(cells.begin(), cells.end());
    }
    for (const KeptFlow& flow : *repeat) std::ranges::fill(ub_.cells(flow.result.bytes), Reach{});
    for (const KeptFlow& flow : *repeat) {
      bool has_data = false;
      for (const Element& source : flow.sources) {
        const std::span<Reach> cells = ub_.cells(source.bytes);
        const Weight factor = factors_.of(op, source.role);
        has_data |= source.role != Role::Bits;
        if (cells.size() == flow.reach.size()) {
          add_to(cells, flow.reach, factor);
        } else {
          cells.front() += total(flow.reach) * factor;
        }
      }
      if (!has_data || op.opcode == Opcode::CompareScalar) give_to_scalar(op, total(flow.reach));
    }
  }
}

Reach CoreRoutes::take_register(std::uint8_t index) {
  if (index == kNoRegister) return {};
  Reach reach = std::exchange(registers_[index], {});
  reach += register_writes_.back();
  register_writes_.pop_back();
  if (trace_.front_end == FrontEnd::Cpp && index == kCppRegister) {
    reach += factors_.of_value_in_cpp(register_writes_.size() * trace_.cores.size() + core_);
  }
  return reach;
}

void CoreRoutes::undo_scalar(const Op& op) {
  if (op.opcode == Opcode::SetValue) {
    const Footprint result = footprint_of(op, Role::Dst);
    ub_.take(result, 0, lane_width(result), lanes_.data());
    return give_to_scalar(op, lanes_[0]);
  }
  Reach reach = take_register(op.result_registers[1]);
  reach += take_register(op.result_registers[0]);
  if (op.opcode == Opcode::GetValue) {
    ub_.cells(footprint_of(op, Role::Src0).extent()).front() += reach;
  } else if (op.opcode == Opcode::GetAccVal) {
    accumulator_ += reach;
  } else if (op.opcode == Opcode::GetReduceMaxMinCount) {
    extreme_ += reach;
  } else if (op.opcode == Opcode::Scalar) {
    undo_expression(trace_.expressions[op.scalar], reach);
  }
}

// Postfix read backwards meets each operator before its operands, and the last operand first.
void CoreRoutes::undo_expression(const ScalarExpression& expression, Reach result) {
  std::vector<Reach> pending{result};
  for (auto step = expression.rbegin(); step != expression.rend(); ++step) {
    const Reach reach = pending.back();
    pending.pop_back();
    if (const auto* read = std::get_if<RegisterRead>(&*step)) {
      registers_[read->index] += reach;
    } else if (const auto* op = std::get_if<Operator>(&*step)) {
      for (int position = 0; position < operand_count(*op); ++position) {
        pending.push_back(reach * factors_.of(*op, position));
      }
    }
  }
}

}  // namespace vusim::provenance
