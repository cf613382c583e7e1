#include "tests/sim/check/random_program.h"

#include <fmt/core.h>

#include <random>
#include <vector>

#include "isa/table/geometry.h"

namespace vusim {
namespace {

class ProgramWriter {
 public:
  explicit ProgramWriter(const RandomProgram& wanted) : wanted_(wanted), random_(wanted.seed) {}

  std::string write() {
    line(fmt::format(".cores {}\n.in x ub f32[{}]\n.in g gm f32[512]", wanted_.cores,
                     2 * crowded_elements()));
    line("GetValue s0, x[1023]");
    if (wanted_.sparse) {
      write_sparse();
    } else {
      for (int count = 6 + below(24); count > 0; --count) statement();
    }
    while (!open_flags_.empty()) close_flag();
    line("ResetMask");
    return text_;
  }

 private:
  [[nodiscard]] int crowded_elements() const { return wanted_.sparse ? 24'000 : 512; }
  int below(int limit) { return static_cast<int>(random_() % limit); }
  template <std::size_t Count>
  const char* one_of(const char* const (&choices)[Count]) {
    return choices[below(Count)];
  }
  void line(const std::string& statement) { text_ += statement + "\n"; }
  std::string block() { return fmt::format("x[{}]", 8 * below(crowded_elements() / 8)); }
  std::string element() { return fmt::format("x[{}]", below(crowded_elements())); }
  std::string global() { return fmt::format("g[{} + {} * CORE]", below(64), 64 * below(3)); }

  // Arguments are drawn in braces, which fixes their order on every compiler.
  void instruction(const char* name, const std::vector<std::string>& arguments) {
    std::string statement = name;
    for (const std::string& argument : arguments) {
      statement += (&argument == &arguments.front() ? " " : ", ") + argument;
    }
    line(statement);
  }
  std::string key(const char* name, int value) { return fmt::format("{}={}", name, value); }

  // V runs on by itself for long stretches, so the other pipes ask about its distant past.
  void write_sparse() {
    for (int stretch = 0; stretch < 3; ++stretch) {
      const int barrier_odds = 1 + below(40);
      for (int count = below(70); count > 0; --count) {
        vector();
        if (below(barrier_odds) == 0) line("PipeBarrier V");
      }
      for (int count = below(3) * 8; count > 0; --count) statement();
    }
  }

  void statement() {
    constexpr int kKinds = 12;
    const int kind = below(kKinds);
    if (kind < 3) return vector();
    if (kind < 5) return transfer();
    if (kind == 5) return scalar();
    if (kind == 6) return mask();
    if (kind < 9) return open_flag();
    if (kind == 9) return close_flag();
    if (wanted_.cores > 1 && below(3) == 0) return line("SyncAll");
    instruction("PipeBarrier", {one_of({"V", "V", "V", "MTE2", "MTE3", "ALL"})});
  }

  void vector() {
    const std::string repeat = key("repeat", 1 + below(2));
    switch (below(4)) {
      case 0:
        return instruction("Add", {block(), block(), block(), repeat, key("src0_blk", below(3))});
      case 1:
        return instruction(one_of({"Muls", "Axpy"}),
                           {block(), block(), "3", repeat, key("dst_blk", 1 + below(2))});
      case 2:
        return instruction(one_of({"BlockReduceSum", "PairReduceSum"}), {block(), block(), repeat});
      default:
        return instruction("WholeReduceSum", {element(), block(), repeat, key("dst_rep", 3)});
    }
  }

  void transfer() {
    const std::string bytes = key("bytes", 4 * (1 + below(24)));
    const std::string bursts = key("bursts", 1 + below(2));
    switch (below(4)) {
      case 0:
        return instruction("DataCopyPad", {global(), block(), bytes, bursts, "dst_gap=12"});
      case 1:  // in integers, whose sum is the same in any order
        return instruction("DataCopy.i32", {"g[384]", block(), "bytes=32",
                                            one_of({"atomic=add", "atomic=add", "atomic=max"})});
      default:
        return instruction("DataCopyPad", {block(), global(), bytes, bursts, "dst_gap=32"});
    }
  }

  void scalar() {
    if (below(2) == 0) return instruction("GetValue", {"s0", element()});
    instruction("SetValue", {element(), "s0"});
  }

  void mask() {
    if (below(2) == 0) return instruction("SetVectorMask", {std::to_string(1 + below(64))});
    instruction("SetVectorMask", {"0", std::to_string(random_())});
  }

  void open_flag() {
    const int from = below(kPipeCount);
    const int to = (from + 1 + below(kPipeCount - 1)) % static_cast<int>(kPipeCount);
    const std::string flag = fmt::format("{}_{}, {}", name_of(kPipes[from]), name_of(kPipes[to]),
                                         flags_opened_++ % kFlagIds);
    const bool wait_first = wanted_.waits_first && kPipes[to] != Pipe::S && below(3) == 0;
    line((wait_first ? "WaitFlag " : "SetFlag ") + flag);
    open_flags_.push_back((wait_first ? "SetFlag " : "WaitFlag ") + flag);
    if (below(2) == 0) close_flag();
  }

  void close_flag() {
    if (open_flags_.empty()) return;
    const auto chosen = open_flags_.begin() + below(static_cast<int>(open_flags_.size()));
    line(*chosen);
    open_flags_.erase(chosen);
  }

  RandomProgram wanted_;
  std::mt19937 random_;
  std::string text_;
  std::vector<std::string> open_flags_;  // the other halves, still to be written
  int flags_opened_ = 0;
};

}  // namespace

std::string random_program(const RandomProgram& wanted) { return ProgramWriter(wanted).write(); }

}  // namespace vusim
