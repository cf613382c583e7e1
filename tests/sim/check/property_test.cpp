#include <gmock/gmock.h>

#include <map>
#include <set>

#include "isa/trace/dataflow.h"
#include "sim/check/fix.h"
#include "sim/check/range_map.h"
#include "tests/sim/check/naive_checker.h"
#include "tests/sim/check/random_program.h"
#include "tests/sim/check/support.h"

namespace vusim {
namespace {

constexpr std::uint32_t kPrograms = 600;
constexpr int kOrders = 6;

// Calls `test(text, program)` for the random programs that do not deadlock.
template <class Test>
void for_random_programs(int most_cores, bool waits_first, Test&& test) {
  std::uint32_t tested = 0;
  for (std::uint32_t seed = 0; seed < kPrograms && !::testing::Test::HasFailure(); ++seed) {
    const std::string text =
        random_program({seed, 1 + static_cast<int>(seed % most_cores), waits_first});
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    Assembly assembly = assemble_text(text);
    if (has_errors(assembly.diagnostics)) {
      EXPECT_EQ(assembly.diagnostics.front().code, Code::Deadlock)
          << assembly.diagnostics.front().message;
      continue;
    }
    test(text, assembly.program);
    ++tested;
  }
  EXPECT_GT(tested, kPrograms / 2);
}

// Every core's `x`, and `g`.
std::vector<std::byte> bytes_after(Program& program, const std::vector<OpRef>& order) {
  Trace& trace = program.trace;
  Machine machine(trace);
  for (const DataSpec& spec : program.data) {
    machine.load(trace[spec.buffer], generate(spec, trace[spec.buffer], 1));
  }
  for (const OpRef ref : order) machine.execute(ref);
  std::vector<std::byte> bytes;
  for (CoreIndex core = 0; core < trace.cores.size(); ++core) {
    for (const Buffer& buffer : trace.buffers) {
      const Tensor values = machine.fetch(buffer, core);
      bytes.insert(bytes.end(), values.bytes.begin(), values.bytes.end());
    }
  }
  return bytes;
}

bool order_matters(Program& program) {
  const NaiveChecker naive(program.trace);
  std::mt19937 random(1);
  const std::vector<std::byte> first = bytes_after(program, naive.random_order(random));
  for (int order = 1; order < kOrders; ++order) {
    if (bytes_after(program, naive.random_order(random)) != first) return true;
  }
  return false;
}

Diagnostics hazards_of(const Trace& trace) { return hazards_in(check_trace(trace).diagnostics); }

Diagnostics check_text(std::string_view text) {
  Assembly assembly = assemble_text(text);
  if (has_errors(assembly.diagnostics)) return assembly.diagnostics;
  return check_trace(assembly.program.trace).diagnostics;
}

// The checker names only the nearest earlier access to each byte, so its pairs are some of the
// naive ones; but within a core it must object to the same lines, as gravely.
void expect_agreement(const Trace& trace) {
  using Verdicts = std::map<std::pair<Code, int>, bool>;
  const auto key = [](Code code, int line) {
    return std::pair(code, code == Code::CoreRace ? 0 : line);
  };
  Verdicts expected;
  std::set<std::tuple<Code, int, int>> pairs;
  for (const NaiveChecker::Race& race : NaiveChecker(trace).races()) {
    expected[key(race.code, race.line)] |= race.is_error;
    pairs.insert({race.code, race.line, race.related_line});
  }
  Verdicts found;
  for (const Diagnostic& hazard : hazards_of(trace)) {
    found[key(hazard.code, hazard.place.line)] |= hazard.severity == Severity::Error;
    EXPECT_TRUE(pairs.contains({hazard.code, hazard.place.line, hazard.related->line}))
        << summary(hazard);
  }
  EXPECT_EQ(found, expected);
}

TEST(RandomPrograms, AgreeWithTheNaiveChecker) {
  for_random_programs(3, true, [](const std::string&, Program& program) {
    expect_agreement(program.trace);
    expect_agreement(auto_sync(program.trace).trace);
  });
}

// So many accesses are in flight that the checker cannot get by with its list of recent ones.
TEST(RandomPrograms, AgreeWithTheNaiveCheckerWhenLong) {
  for (std::uint32_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    const std::string text = random_program({.seed = seed, .sparse = true});
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    const Assembly assembly = assemble_text(text);
    ASSERT_FALSE(has_errors(assembly.diagnostics)) << assembly.diagnostics.front().message;
    expect_agreement(assembly.program.trace);
  }
}

TEST(RandomPrograms, WhoseOrderMattersAreReported) {
  int unstable = 0;
  int clean = 0;
  for_random_programs(2, true, [&](const std::string&, Program& program) {
    const bool reported = !hazards_of(program.trace).empty();
    const bool matters = order_matters(program);
    EXPECT_TRUE(reported || !matters);
    unstable += matters ? 1 : 0;
    clean += reported ? 0 : 1;
  });
  EXPECT_GT(unstable, 100);
  EXPECT_GT(clean, 50);
}

TEST(RandomPrograms, OnceFixedGiveTheSameBytesInEveryOrder) {
  for_random_programs(1, false, [](const std::string& text, Program&) {
    const FixedProgram fixed = fix_program(text, "test.vasm", check_text);
    EXPECT_THAT(summaries(hazards_in(fixed.remaining)), ::testing::IsEmpty()) << fixed.text;
    Program program = assemble_text(fixed.text).program;
    EXPECT_FALSE(order_matters(program)) << fixed.text;
  });
}

TEST(RandomPrograms, AfterAutoSyncHaveHazardsOnlyWithTransfers) {
  for_random_programs(1, false, [](const std::string&, Program& program) {
    for (const Diagnostic& hazard : hazards_of(auto_sync(std::move(program.trace)).trace)) {
      EXPECT_THAT(hazard.message, ::testing::HasSubstr(" on MTE"));
      EXPECT_THAT(hazard.message, ::testing::Not(::testing::HasSubstr(" on S")));
    }
  });
}

TEST(RandomPrograms, NeedExactlyTheBarriersNotCalledRedundant) {
  for_random_programs(2, true, [](const std::string& text, Program& program) {
    const CheckReport report = check_trace(program.trace);
    std::vector<int> redundant;
    for (const SiteId site : report.redundant_barriers) {
      redundant.push_back(program.trace[site].line);
    }
    const std::string lean = without_lines(text, redundant);
    const Strings findings = summaries(report.diagnostics);
    EXPECT_EQ(summaries(check_text(lean)), findings);

    const Trace trace = assemble_text(lean).program.trace;
    trace.for_each_op([&](OpRef ref, const Op& op) {
      if (ref.core != 0 || op.opcode != Opcode::PipeBarrier || trails(trace, ref)) return;
      const int line = trace[op.site].line;
      EXPECT_NE(summaries(check_text(without_lines(lean, {line}))), findings) << "line " << line;
    });
  });
}

// The undefined bytes of one core's memories, followed one element at a time.
class NaiveGarbage {
 public:
  NaiveGarbage(const Trace& trace, ByteRange undefined) {
    mark({Role::Dst, Space::Ub, undefined}, true);
    bool in_register = false;
    trace.for_each_op([&](OpRef ref, const Op& op) {
      if (op.opcode == Opcode::GetValue) in_register = holds(scalar_operand(op, Role::Src0));
      if (op.opcode == Opcode::SetValue) mark(scalar_operand(op, Role::Dst), in_register);
      for_each_flow(trace, ref, [&](std::span<const Flow> flows) { follow(flows); });
    });
  }

  [[nodiscard]] bool holds(const Element& element) const {
    const auto next = bytes_.lower_bound({element.space, element.bytes.begin});
    return next != bytes_.end() && *next < std::pair(element.space, element.bytes.end);
  }

 private:
  static Element scalar_operand(const Op& op, Role role) {
    return {role, Space::Ub, footprint_of(op, role).extent()};
  }

  void follow(std::span<const Flow> flows) {
    std::vector<bool> spoilt;
    for (const Flow& flow : flows) {
      spoilt.push_back(std::any_of(flow.sources.begin(), flow.sources.end(),
                                   [&](const Element& source) { return holds(source); }));
    }
    for (std::size_t flow = 0; flow < flows.size(); ++flow) mark(flows[flow].result, spoilt[flow]);
  }

  void mark(const Element& element, bool undefined) {
    for (Bytes byte = element.bytes.begin; byte < element.bytes.end; byte += Bytes{1}) {
      if (undefined) {
        bytes_.insert({element.space, byte});
      } else {
        bytes_.erase({element.space, byte});
      }
    }
  }

  std::set<std::pair<Space, Bytes>> bytes_;
};

TEST(RandomPrograms, ReportGarbageExactlyWhereItEndsUp) {
  constexpr ByteRange kUndefined{Bytes{516}, Bytes{1300}};
  constexpr std::int64_t kWindow = 24;
  int moved = 0;
  std::mt19937 random(1);
  for_random_programs(1, true, [&](const std::string&, Program& program) {
    Trace& trace = program.trace;
    const NaiveGarbage naive(trace, kUndefined);
    const auto window = [](Space space, ByteRange bytes, BufferKind kind) {
      const std::int64_t size = bytes.size().count();
      return Buffer{"w",       kind, space, DataType::U8,
                    {1, size}, size, bytes, kind == BufferKind::Input};
    };
    trace.buffers[0].initialised = false;
    trace.buffers.push_back(window(Space::Ub, {Bytes{0}, kUndefined.begin}, BufferKind::Input));
    trace.buffers.push_back(window(Space::Ub, {kUndefined.end, kUbBytes}, BufferKind::Input));
    for (const Space space : {Space::Ub, Space::Ub, Space::Ub, Space::Ub, Space::Ub, Space::Gm}) {
      const Bytes begin{static_cast<std::int64_t>(random() % (space == Space::Ub ? 2400 : 400))};
      const ByteRange bytes{begin, begin + Bytes{kWindow}};
      trace.buffers.push_back(window(space, bytes, BufferKind::Output));
      const Diagnostics findings = check_trace(trace).diagnostics;
      const bool reported = std::any_of(findings.begin(), findings.end(), [](const Diagnostic& d) {
        return d.code == Code::Uninitialised;
      });
      EXPECT_EQ(reported, naive.holds({Role::Dst, space, bytes})) << begin.count();
      moved += reported && (space == Space::Gm || !kUndefined.overlaps(bytes)) ? 1 : 0;
      trace.buffers.pop_back();
    }
  });
  EXPECT_GT(moved, 50);
}

TEST(RangeMap, AgreesWithAnArray) {
  constexpr std::int64_t kSize = 4000;
  std::mt19937 random(1);
  const auto random_range = [&] {
    const std::int64_t begin = static_cast<std::int64_t>(random() % kSize);
    const std::int64_t longest = random() % 500 == 0 ? kSize : 4;
    const std::int64_t end = begin + static_cast<std::int64_t>(random() % longest);
    return ByteRange{Bytes{begin}, Bytes{std::min(end, kSize)}};
  };
  checking::RangeMap<int> map;
  std::vector<int> array(kSize);
  for (int step = 0; step < 50'000; ++step) {
    const ByteRange range = random_range();
    const int value = static_cast<int>(random() % 4);
    std::fill(array.begin() + range.begin.count(), array.begin() + range.end.count(), value);
    if (value == 0) {
      map.erase(range);
    } else {
      map.assign(range, value);
    }

    const ByteRange probe = random_range();
    std::vector<int> seen(probe.size().count());
    map.for_each(probe, [&](ByteRange part, int held) {
      std::fill_n(seen.begin() + (part.begin - probe.begin).count(), part.size().count(), held);
    });
    ASSERT_TRUE(std::equal(seen.begin(), seen.end(), array.begin() + probe.begin.count())) << step;
    ASSERT_EQ(map.find(probe) == nullptr,
              std::count(seen.begin(), seen.end(), 0) == std::ssize(seen));
  }
}

}  // namespace
}  // namespace vusim
