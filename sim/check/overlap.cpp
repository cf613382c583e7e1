#include "sim/check/overlap.h"

#include <fmt/core.h>

#include <optional>

#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/check/range_map.h"

namespace vusim::checking {
namespace {

// Bytes that repeat `writer` writes and repeat `user` reads, or writes again.
struct Clash {
  std::int64_t writer = 0;
  std::int64_t user = 0;
  ByteRange bytes;
};

using RepeatMap = RangeMap<std::int64_t>;

void mark_repeat(RepeatMap& written, const Footprint& dst, std::int64_t repeat) {
  dst.for_each_run(repeat, [&](ByteRange run) { written.assign(run, repeat); });
}

std::optional<Clash> find_clash(const RepeatMap& written, const Footprint& operand,
                                std::int64_t repeat) {
  std::optional<Clash> clash;
  operand.for_each_run(repeat, [&](ByteRange run) {
    written.for_each(run, [&](ByteRange shared, std::int64_t writer) {
      if (!clash) clash = Clash{writer, repeat, shared};
    });
  });
  return clash;
}

// No later repeat has more lanes, so each lies within this range, moved on by the repeat stride.
ByteRange first_repeat(Footprint footprint) {
  footprint.repeats.tail = footprint.repeats.lanes(0);
  footprint.repeats.count = 1;
  return footprint.extent();
}

// Whether the strides alone show that no repeat of `operand` meets an earlier one of `dst`.
bool keeps_clear(const Footprint& dst, const Footprint& operand) {
  const std::int64_t last = dst.repeats.count - 1;
  if (last == 0) return true;
  const ByteRange written = first_repeat(dst);
  // Interleaved rows: each repeat of both stays within its own stride.
  if (dst.repeat_stride == operand.repeat_stride &&
      hull(written, first_repeat(operand)).size() <= dst.repeat_stride)
    return true;
  const auto is_ahead = [&](std::int64_t repeat) {
    return written.end + dst.repeat_stride * (repeat - 1) <=
           operand.base + operand.repeat_stride * repeat;
  };
  return is_ahead(1) && is_ahead(last);
}

std::optional<Clash> clash_across_repeats(const Footprint& dst, const Footprint& operand) {
  if (keeps_clear(dst, operand)) return std::nullopt;
  RepeatMap written;
  for (std::int64_t repeat = 1; repeat < operand.repeats.count; ++repeat) {
    mark_repeat(written, dst, repeat - 1);
    if (const auto clash = find_clash(written, operand, repeat)) return clash;
  }
  return std::nullopt;
}

// Whether each lane's result lands only on source lanes up to its own, which have been read.
// Lanes of one width must coincide. A narrower side may share the start of a wider source or the
// end of a wider destination, as kernels that cast in place have it.
bool lanes_line_up(const Footprint& dst, const Footprint& src, std::int64_t repeat) {
  const Bytes to = dst.address(repeat, 0);
  const Bytes from = src.address(repeat, 0);
  const std::int64_t last = src.repeats.lanes(repeat).span() - 1;
  if (dst.lane_bits == src.lane_bits) {
    return to == from && dst.address(repeat, last) == src.address(repeat, last);
  }
  if (!dst.packed() || !src.packed()) return false;
  if (dst.lane_bits < src.lane_bits) return to <= from;
  return dst.address(repeat, last + 1) <= src.address(repeat, last + 1);
}

std::optional<Clash> clash_within_repeats(const Footprint& dst, const Footprint& src) {
  // With equal strides, every repeat is the first one again, or a part of it.
  const std::int64_t distinct = dst.repeat_stride == src.repeat_stride ? 1 : dst.repeats.count;
  const ByteRange to = first_repeat(dst);
  const ByteRange from = first_repeat(src);
  RepeatMap written;
  for (std::int64_t repeat = 0; repeat < distinct; ++repeat) {
    const Bytes drift = (src.repeat_stride - dst.repeat_stride) * repeat;
    if (!to.overlaps({from.begin + drift, from.end + drift})) continue;
    if (lanes_line_up(dst, src, repeat)) continue;
    written.clear();
    mark_repeat(written, dst, repeat);
    if (const auto clash = find_clash(written, src, repeat)) return clash;
  }
  return std::nullopt;
}

bool forbids_any_overlap(const Op& op, Role role) {
  if (role == Role::Src0 && instruction(op.opcode).overlap == OverlapRule::Never) return true;
  return is_vector(op.opcode) && reads_destination(op) && op[Role::Dst].type != op[role].type;
}

// Whether the hardware would feed one repeat's result to the next, were `role` the second source.
bool could_accumulate(const Op& op, Role role) {
  const DataType type = op[Role::Dst].type;
  const bool fit_type = type == DataType::F16 || type == DataType::F32 || type == DataType::I32;
  return instruction(op.opcode).overlap == OverlapRule::Accumulates && fit_type &&
         (op[Role::Dst].repeat_stride == 0 || op[role].repeat_stride == 0);
}

class OverlapCheck {
 public:
  OverlapCheck(const Trace& trace, const Step& step, Findings& findings)
      : trace_(trace), step_(step), op_(step.op()), dst_(step[Role::Dst]), findings_(findings) {}

  void run() {
    const ByteRange written = step_.extent(Role::Dst);
    bool is_also_source = reads_destination(op_);
    for (const Role role : {Role::Src0, Role::Src1, Role::Bits}) {
      if (!written.overlaps(step_.extent(role))) continue;
      is_also_source |= !is_scattered(op_, role);
      if (!check_source(role)) return;
    }
    if (!is_also_source && !dst_.empty() && !dst_.dense()) check_self_overwrite();
  }

 private:
  // False if it reported.
  bool check_source(Role role) {
    const Footprint& src = step_[role];
    if (forbids_any_overlap(op_, role)) return check_disjoint(role);
    if (family_of(op_.opcode) == Family::ListTranspose) return check_listed_blocks();
    if (is_scattered(op_, Role::Dst)) return check_kept_lanes(role);
    const bool in_place =
        dst_.base == src.base && dst_.lane_bits == src.lane_bits && dst_.packed() && src.packed();
    if (in_place && dst_.repeats.count == 1) return true;
    if (instruction(op_.opcode).overlap != OverlapRule::WithinRepeat) {
      if (const auto clash = clash_within_repeats(dst_, src)) return report_partial(role, *clash);
    }
    if (role == Role::Src1 && could_accumulate(op_, role)) return true;
    const auto clash = clash_across_repeats(dst_, src);
    return !clash || report_read_of_result(role, *clash);
  }

  bool check_listed_blocks() {
    RepeatMap written;
    for (std::int64_t repeat = 0; repeat < op_.repeat; ++repeat) {
      for (const ListedOperand& block : trace_.list_of(op_)) {
        if (block.role == Role::Dst) continue;
        const auto clash = find_clash(written, footprint_of(op_, block), repeat);
        if (clash) return report_read_of_result(block.role, *clash);
      }
      for (const ListedOperand& block : trace_.list_of(op_)) {
        if (block.role == Role::Dst) mark_repeat(written, footprint_of(op_, block), repeat);
      }
    }
    return true;
  }

  bool check_kept_lanes(Role role) {
    const Footprint& src = step_[role];
    const std::int64_t lanes = src.repeats.body.span();
    auto bits = trace_.lane_choices.at(step_.ref()).begin();
    Bytes end = op_[Role::Dst].address;
    RepeatMap written;
    for (std::int64_t repeat = 0; repeat < src.repeats.count; ++repeat, bits += lanes) {
      if (const auto clash = find_clash(written, src, repeat)) {
        return report_read_of_result(role, *clash);
      }
      const Bytes begin = end;
      end += size_of(element_type(op_)) * std::count(bits, bits + lanes, 1);
      if (begin < end) written.assign({begin, end}, repeat);
    }
    return true;
  }

  bool check_disjoint(Role role) {
    RepeatMap written;
    step_.for_each_run({.role = Role::Dst}, [&](ByteRange run) { written.assign(run, 0); });
    std::optional<ByteRange> shared;
    for (const Access& access : step_.accesses()) {
      if (access.role != role) continue;
      step_.for_each_in(written, access,
                        [&](ByteRange part, std::int64_t) { shared = shared.value_or(part); });
    }
    return !shared || report(Code::Overlap, "write the result to another buffer", [&] {
      return fmt::format("dst of {} may not overlap {}, but both hold {}", name(),
                         name_of(op_.opcode, role), describe_shared(*shared));
    });
  }

  void check_self_overwrite() {
    const auto clash = clash_across_repeats(dst_, dst_);
    if (!clash) return;
    const char* fix = op_[Role::Dst].repeat_stride == 0
                          ? "the destination's repeat stride is 0; if it was meant to be 256 or "
                            "more, it has wrapped: issue the repeats one by one, or use Copy"
                          : "raise the destination's repeat stride, or narrow the mask";
    report(Code::SelfOverwrite, fix, [&] {
      return fmt::format(
          "repeat {} of {} overwrites {}, which repeat {} wrote and nothing has read", clash->user,
          name(), describe_shared(clash->bytes), clash->writer);
    });
  }

  bool report_partial(Role role, const Clash& clash) {
    return report(Code::Overlap, "make the two coincide exactly, or write to another buffer", [&] {
      return fmt::format("in repeat {} of {}, dst partly overlaps {}, at {}", clash.user, name(),
                         name_of(op_.opcode, role), describe_shared(clash.bytes));
    });
  }

  bool report_read_of_result(Role role, const Clash& clash) {
    const char* fix = could_accumulate(op_, role)
                          ? "only src1 may accumulate: put the running value there"
                          : "write to another buffer, or split the instruction at a barrier";
    return report(Code::Overlap, fix, [&] {
      return fmt::format("repeat {} of {} reads as {} {}, which repeat {} has written", clash.user,
                         name(), name_of(op_.opcode, role), describe_shared(clash.bytes),
                         clash.writer);
    });
  }

  template <class MakeMessage>
  bool report(Code code, const char* fix, MakeMessage&& message) {
    findings_.report(code, op_.site, SiteId::None, [&] {
      return diagnose(code, trace_, trace_.issued(step_.ref()), message(), fix);
    });
    return false;
  }

  [[nodiscard]] std::string_view name() const { return name_of(op_.opcode); }
  [[nodiscard]] std::string describe_shared(ByteRange bytes) const {
    return describe_bytes(trace_, Space::Ub, op_[Role::Dst].buffer, bytes);
  }

  const Trace& trace_;
  const Step& step_;
  const Op& op_;
  const Footprint& dst_;
  Findings& findings_;
};

}  // namespace

void check_overlap(const Trace& trace, const Step& step, Findings& findings) {
  if (step.pipe() == Pipe::V && !step.extent(Role::Dst).empty())
    OverlapCheck(trace, step, findings).run();
}

}  // namespace vusim::checking
