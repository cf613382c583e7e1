#include "tools/crosscheck/first_difference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/run/execution.h"
#include "tools/crosscheck/replay_statement.h"

namespace vusim::crosscheck {
namespace {

// As the protocol lays it out.
struct LoggedWrite {
  std::uint32_t instruction;
  std::uint32_t size;
  std::uint64_t lane;
  std::int64_t address;
  ElementBits bits;
};

bool within_ulps(const Op& op, ElementBits a, ElementBits b) {
  const bool transcendental =
      op.opcode == Opcode::Exp || op.opcode == Opcode::Ln || op.opcode == Opcode::Rsqrt;
  const bool numbers = !std::isnan(decode(element_type(op), a) - decode(element_type(op), b));
  return transcendental && numbers && std::max(a, b) - std::min(a, b) <= kTranscendentalUlps;
}

class Lockstep {
 public:
  Lockstep(Connection& cuda, Result& result, const ReplayScript& script)
      : cuda_(cuda),
        result_(result),
        script_(script),
        trace_(result.program.trace),
        machine_(trace_) {
    load_buffers(machine_, trace_, result.inputs);
  }

  Verdict run() {
    fetch_log();
    trace_.for_each_op([&](OpRef ref, const Op& op) {
      if (verdict_.mismatch || !verdict_.reply.ok()) return;
      const std::optional<std::uint64_t> read = execute_and_read(machine_, ref, op);
      if (!is_replayed(op)) return;
      if (step_ == logged_until_) fetch_log();
      if (verdict_.reply.ok()) compare_step(ref, op, read);
      ++step_;
    });
    // The two ended differently, so something must account for that.
    if (verdict_.reply.ok() && !verdict_.mismatch && !took_last_bit_) verdict_.reply.reject();
    return std::move(verdict_);
  }

 private:
  // The log comes in parts, each of whole instructions.
  void fetch_log() {
    Reply& reply = verdict_.reply;
    reply =
        cuda_.ask(replay_request(result_, script_, fmt::format("trace=raw trace_from={}", step_)));
    if (!reply.ok()) return;
    for (ReplyLine& line : reply.lines) {
      if (line.word == "value") reads_[line.numbers["instruction"]] = line.numbers["bits"];
      if (line.word != "trace") continue;
      logged_until_ = line.numbers["next"];
      log_.resize(line.payload.size() / sizeof(LoggedWrite));
      std::ranges::copy_n(line.payload.begin(), std::ssize(log_) * sizeof(LoggedWrite),
                          std::as_writable_bytes(std::span(log_)).begin());
      next_write_ = 0;
    }
    if (logged_until_ <= step_) reply.reject();
  }

  void compare_step(OpRef ref, const Op& op, std::optional<std::uint64_t> read) {
    if (machine_.scalar_bits(ref) != script_.steps[step_].scalar) {
      verdict_.reply.status = Reply::Status::NotChecked;
      verdict_.reply.message = "a scalar operand depends on a transcendental result's last bit";
      return;
    }
    if (read && *read != reads_[step_]) {
      return differ(ref,
                    fmt::format("it reads {:#x} in the simulator and {:#x}", *read, reads_[step_]));
    }
    std::vector<ByteRange> written;
    for (; next_write_ < log_.size() && log_[next_write_].instruction == step_; ++next_write_) {
      const LoggedWrite& write = log_[next_write_];
      const Bytes address{write.address};
      const ByteRange bytes{address, address + Bytes{write.size}};
      if (write.size > sizeof write.bits ||
          !ByteRange{Bytes{0}, capacity_of(op[Role::Dst].space)}.contains(bytes)) {
        return verdict_.reply.reject();
      }
      written.push_back(bytes);
    }
    compare_writes(ref, op, std::span(log_).subspan(next_write_ - written.size(), written.size()));
    if (!verdict_.mismatch) check_coverage(ref, op, std::move(written));
  }

  void compare_writes(OpRef ref, const Op& op, std::span<const LoggedWrite> writes) {
    // With a repeat stride of 0 a later repeat overwrites an earlier one, and only it can be seen.
    std::map<std::int64_t, const LoggedWrite*> last;
    for (const LoggedWrite& write : writes) last[write.address] = &write;
    for (const LoggedWrite& write : writes) {
      if (last[write.address] != &write) continue;
      const Space space = op[Role::Dst].space;
      ElementBits bits = 0;
      const auto bytes = std::as_writable_bytes(std::span(&bits, 1)).first(write.size);
      machine_.read(ref.core, space, Bytes{write.address}, bytes);
      if (bits == write.bits) continue;
      if (!within_ulps(op, bits, write.bits)) {
        verdict_.agreement.error =
            std::abs(decode(op[Role::Dst].type, bits) - decode(op[Role::Dst].type, write.bits));
        return differ(
            ref, fmt::format("lane {} leaves {:#x} at {} address {} in the simulator and {:#x}",
                             write.lane, bits, name_of(space), write.address, write.bits));
      }
      bits = write.bits;
      took_last_bit_ = true;
      machine_.write(ref.core, space, Bytes{write.address}, bytes);
    }
  }

  void check_coverage(OpRef ref, const Op& op, std::vector<ByteRange> written) {
    if (!has_operand(op.opcode, Role::Dst)) return;
    std::ranges::sort(written, {}, &ByteRange::begin);
    const Footprint footprint = footprint_of(op, Role::Dst);
    for (std::int64_t repeat = 0; repeat < footprint.repeats.count; ++repeat) {
      footprint.repeats.lanes(repeat).for_each([&](std::int64_t lane) {
        const Bytes address = footprint.address(repeat, lane);
        const auto after = std::ranges::upper_bound(written, address, {}, &ByteRange::begin);
        if (verdict_.mismatch || (after != written.begin() && address < std::prev(after)->end))
          return;
        differ(ref,
               fmt::format("lane {} of repeat {} writes {} address {} in the simulator and nothing",
                           lane, repeat, name_of(footprint.space), address.count()));
      });
    }
  }

  void differ(OpRef ref, const std::string& how) {
    verdict_.agreement.ok = false;
    verdict_.agreement.mismatches = 1;
    verdict_.mismatch = diagnose(
        Code::Mismatch, trace_, trace_.issued(ref),
        fmt::format("the CUDA replay ({}) first differs at this {}: {} in the replay",
                    verdict_.reply.on_gpu ? "GPU" : "host", name_of(trace_[ref].opcode), how),
        "this is a fault in vusim or vusim-cuda, not in the program; please report it");
  }

  Connection& cuda_;
  Result& result_;
  const ReplayScript& script_;
  Trace& trace_;
  Machine machine_;
  Verdict verdict_;
  bool took_last_bit_ = false;
  std::uint64_t step_ = 0;
  std::uint64_t logged_until_ = 0;
  std::vector<LoggedWrite> log_;
  std::size_t next_write_ = 0;
  std::map<std::uint64_t, std::uint64_t> reads_;
};

}  // namespace

Verdict find_first_difference(Connection& cuda, Result& result, const ReplayScript& script) {
  return Lockstep(cuda, result, script).run();
}

}  // namespace vusim::crosscheck
