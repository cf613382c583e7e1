// Every shipped kernel, in assembly and in C++, with one synchronisation taken out or one copy
// shortened. Whenever that can change the result, `check` must object.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <filesystem>
#include <random>

#include "isa/trace/data_cache.h"
#include "sim/check/checker.h"
#include "sim/run/execution.h"
#include "sim/run/workload.h"
#include "tests/sim/check/naive_checker.h"
#include "tests/support/temp_dir.h"
#include "tools/ascendc/workload/kernel_executor.h"

namespace vusim {
namespace {

constexpr int kMutantsOfEach = 12;
constexpr int kOrders = 12;

// Several tiles, rows and cores, in few enough operations for the naive checker.
const Params kSmall{{"N", std::int64_t{300}},    {"C", std::int64_t{300}},
                    {"R", std::int64_t{3}},      {"TILE", std::int64_t{128}},
                    {"NCORES", std::int64_t{2}}, {"BLOCKS", std::int64_t{2}}};

class Mutants : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    setenv("CXX", VUSIM_CXX, 1);
    setenv("VUSIM_MUTANT", folder().path("mutant").c_str(), 1);
  }

  static const TempDir& folder() {
    static const TempDir kFolder;
    return kFolder;
  }

  static void shorten_in_kernels(std::int64_t copy, std::int64_t elements) {
    folder().write("mutant", fmt::format("{} {}", copy, elements));
  }

  template <class Test>
  static void for_each_kernel(const Test& test) {
    const auto kernels =
        abi::kernel_executor({"--include", VUSIM_SOURCE_DIR "/tests/mutants/short_copy.inc"});
    std::set<std::string> paths;
    for (const std::string group : {"ascendc", "kernels", "rows", "sum", "sum256"}) {
      for (const auto& file :
           std::filesystem::recursive_directory_iterator(VUSIM_SOURCE_DIR "/programs/" + group)) {
        if (file.path().extension() == ".vasm") paths.insert(file.path());
      }
    }
    for (const std::string& path : paths) {
      SCOPED_TRACE(path);
      shorten_in_kernels(-1, 0);
      const Workload workload = workload_of(*parse_file(path), kernels);
      const Params params = path.find("sum256") != std::string::npos ? Params{} : kSmall;
      const Result original = workload.validate(params, {});
      ASSERT_TRUE(original.ok()) << original.diagnostics.front().message;
      test(workload, params, original);
    }
  }

  template <class Item>
  std::vector<Item> some_of(const std::vector<Item>& all) {
    std::vector<Item> chosen;
    std::sample(all.begin(), all.end(), std::back_inserter(chosen), kMutantsOfEach, random_);
    return chosen;
  }

  std::mt19937 random_{1};
};

template <class Edit>
void edit_op(Trace& trace, OpRef ref, const Edit& edit) {
  OpList edited;
  for (Op op : trace.cores[ref.core]) {
    if (edited.size() == ref.index) edit(op);
    edited.push_back(op);
  }
  trace.cores[ref.core] = std::move(edited);
}

// Each barrier alone, and each SetFlag with its WaitFlag.
std::vector<std::vector<OpRef>> synchronisations(const Trace& trace) {
  std::vector<std::vector<OpRef>> all;
  std::map<std::tuple<CoreIndex, std::size_t, bool>, std::deque<OpRef>> sets;
  trace.for_each_op([&](OpRef ref, const Op& op) {
    std::deque<OpRef>& waiting = sets[{ref.core, index_of(op.flag), op.inserted}];
    if (op.opcode == Opcode::PipeBarrier) all.push_back({ref});
    if (op.opcode == Opcode::SetFlag) waiting.push_back(ref);
    if (op.opcode != Opcode::WaitFlag) return;
    all.push_back({waiting.front(), ref});
    waiting.pop_front();
  });
  return all;
}

// Small whole numbers, on which the order of atomic additions makes no difference.
InitialData whole_numbers_for(const Result& result, std::mt19937& random) {
  InitialData data = result.inputs;
  for (std::size_t id = 0; id < data.size(); ++id) {
    const Buffer& buffer = result.program.trace.buffers[id];
    if (buffer.kind != BufferKind::Input || !is_float(buffer.type)) continue;
    Tensor tensor = *data[id];
    for (std::int64_t i = 0; i < tensor.size(); ++i) tensor.set_value(i, 1.0 + random() % 5);
    data[id] = std::make_shared<Tensor>(std::move(tensor));
  }
  return data;
}

// The outputs, and all that a kernel's C++ was given: the trace has what it made of that as
// constants.
using Outcome = std::pair<std::vector<TensorBytes>, std::map<OpRef, ElementBits>>;

Outcome outcome_of(Trace trace, const InitialData& data, const std::vector<OpRef>& order) {
  Outcome outcome;
  Machine machine(trace);
  load_buffers(machine, trace, data);
  for (const OpRef ref : order) {
    machine.execute(ref);
    if (trace[ref].result_registers[0] != kCppRegister) continue;
    outcome.second[ref] = machine.last_read(ref.core);
  }
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.kind == BufferKind::Output) outcome.first.push_back(machine.fetch(buffer).bytes);
  }
  return outcome;
}

bool order_matters(const Trace& trace, const InitialData& data, std::mt19937& random) {
  const NaiveChecker naive(trace);
  const Outcome first = outcome_of(trace, data, naive.random_order(random));
  for (int order = 1; order < kOrders; ++order) {
    if (outcome_of(trace, data, naive.random_order(random)) != first) return true;
  }
  return false;
}

// Values are computed in program order, so a kernel issues the same operations without a
// synchronisation as with it, and its trace can be edited in place of its source.
TEST_F(Mutants, WithoutOneSynchronisationAreReportedIfTheOrderMatters) {
  int unstable = 0;
  for_each_kernel([&](const Workload&, const Params&, const Result& original) {
    ASSERT_LT(original.instructions, 480);
    const InitialData data = whole_numbers_for(original, random_);
    for (const std::vector<OpRef>& removed : some_of(synchronisations(original.program.trace))) {
      Trace mutant = original.program.trace;
      for (const OpRef ref : removed) {
        edit_op(mutant, ref, [](Op& op) { op = make_op(Opcode::Discard); });
      }
      if (!order_matters(mutant, data, random_)) continue;
      ++unstable;
      const auto is_hazard = [](const Diagnostic& found) {
        return found.code == Code::MissingBarrier || found.code == Code::MissingFlag;
      };
      EXPECT_TRUE(std::ranges::any_of(check_trace(mutant).diagnostics, is_hazard))
          << "operation " << removed.front().index << " of core " << removed.front().core;
    }
  });
  EXPECT_GE(unstable, 50);
  RecordProperty("mutants", unstable);
}

bool outputs_differ(const Result& a, const Result& b) {
  const auto bytes = [](const BufferValues& buffer) { return buffer.values.bytes; };
  return !std::ranges::equal(a.buffers, b.buffers, {}, bytes, bytes);
}

// A kernel's C++ may compute with what a copy brings, so here the kernel itself runs again.
TEST_F(Mutants, WithOneShortCopyAreReportedIfTheResultDiffers) {
  int wrong = 0;
  for_each_kernel([&](Workload workload, const Params& params, const Result& original) {
    const Trace& trace = original.program.trace;
    std::vector<std::pair<OpRef, std::int64_t>> copies;
    trace.for_each_op([&](OpRef ref, const Op& op) {
      if (is_transfer(op.opcode)) copies.emplace_back(ref, std::ssize(copies));
    });
    const auto declare = workload.declare;
    for (const auto& copy : some_of(copies)) {
      const auto elements = static_cast<std::int64_t>(1 + random_() % 3);
      shorten_in_kernels(copy.second, elements);
      workload.declare = [&](const Params& point, AssemblyLimits limits) {
        Assembly assembly = declare(point, limits);
        if (trace.front_end == FrontEnd::Cpp) return assembly;
        edit_op(assembly.program.trace, copy.first, [&](Op& op) {
          const Bytes unit =
              op.opcode == Opcode::DataCopy ? kBlockBytes : size_of(element_type(op));
          op.burst.bytes -= std::min<std::int64_t>(op.burst.bytes, unit.count() * elements);
        });
        return assembly;
      };
      const Result mutant = workload.validate(params, {});
      if (!outputs_differ(mutant, original)) continue;
      ++wrong;
      EXPECT_FALSE(mutant.ok()) << "copy " << copy.second << " without " << elements;
    }
  });
  EXPECT_GE(wrong, 30);
  RecordProperty("mutants", wrong);
}

}  // namespace
}  // namespace vusim
