// Emitted Ascend C, compiled by `vusim cc`, gives its plan's bits and cycles, and no finding.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "sim/report/text.h"
#include "tests/support/run_process.h"
#include "tests/tools/plan/requests.h"
#include "tools/plan/code/ascendc_calls.h"

namespace vusim {
namespace {

constexpr std::string_view kHostProgram = R"(
#include <cstdio>
#include "kernel_operator.h"
#include "tikicpulib.h"

uint8_t* load(const char* path, size_t bytes) {
  auto* memory = static_cast<uint8_t*>(AscendC::GmAlloc(bytes));
  FILE* file = fopen(path, "rb");
  fread(memory, 1, bytes, file);
  fclose(file);
  return memory;
}

void save(const char* path, const uint8_t* memory, size_t bytes) {
  FILE* file = fopen(path, "wb");
  fwrite(memory, 1, bytes, file);
  fclose(file);
}
)";

// Between them, these use every kind of call that the emitter has.
std::vector<PlanRequest> emitted_requests() {
  PlanRequest by_workspace = from_gm(matrix_request(ReduceOp::Sum, DataType::F16, 3001, 30, 0), 7);
  by_workspace.deterministic = true;
  return {row_request(ReduceOp::Sum, DataType::F32, 256),
          row_request(ReduceOp::Sum, DataType::F16, 200),
          row_request(ReduceOp::Min, DataType::F16, 20001),
          with_scratch(matrix_request(ReduceOp::Sum, DataType::F32, 3, 1000, 1), 0),
          widened(with_scratch(row_request(ReduceOp::Sum, DataType::F16, 9001), 4096)),
          matrix_request(ReduceOp::Max, DataType::F32, 2500, 5, 1),
          matrix_request(ReduceOp::Max, DataType::F32, 600, 80, 1),
          in_place(matrix_request(ReduceOp::Sum, DataType::F32, 97, 101, 0)),
          from_gm(row_request(ReduceOp::Max, DataType::F16, 300'001), 5),
          from_gm(matrix_request(ReduceOp::Sum, DataType::F32, 1001, 75, 1), 3),
          from_gm(matrix_request(ReduceOp::Min, DataType::F32, 20'001, 3, 0), 2),
          by_workspace};
}

// A tensor for each buffer, where the plan wants it, and the call.
std::string call_of(const PlanAnswer& answer, std::string_view before, std::string_view after) {
  std::string text = "  using namespace AscendC;\n";
  std::vector<std::string> names;
  for (const Buffer& buffer : answer.winner().plan.buffers) {
    names.push_back(buffer.name);
    const std::string type = plan::cpp_type(buffer.type);
    const std::int64_t elements = buffer.bytes.size() / size_of(buffer.type);
    if (buffer.space == Space::Ub) {
      text += fmt::format("  LocalTensor<{}> {}(TPosition::VECCALC, {}, {});\n", type, buffer.name,
                          buffer.bytes.begin.count(), elements);
    }
    if (buffer.space == Space::Gm || buffer.kind != BufferKind::Scratch) {
      text += fmt::format(
          "  GlobalTensor<{0}> {1}{2};\n  {1}{2}.SetGlobalBuffer((__gm__ {0}*){1}_address, {3});\n",
          type, buffer.name, buffer.space == Space::Ub ? "_gm" : "", elements);
    }
  }
  std::swap(names[0], names[1]);
  return fmt::format("{}{}  {}({});\n{}", text, before, plan::function_name(answer.request),
                     join(names, ", "), after);
}

// Two launches: the function alone, for its cycles, and with its data, for its bits.
std::string launches_of(const PlanAnswer& answer, std::size_t index, plan::Api api) {
  const plan::Plan& plan = answer.winner().plan;
  constexpr std::string_view kKernel =
      "__global__ __aicore__ void {}(GM_ADDR x_address, GM_ADDR z_address, "
      "GM_ADDR workspace_address) {{\n{}}}\n";
  std::string text = fmt::format("namespace case{} {{\n", index);
  text += emit_ascendc(plan, answer.request, api);
  text += fmt::format(kKernel, "alone", call_of(answer, "", ""));
  std::string whole = "with_data";
  if (answer.request.from == Space::Ub) {
    text += fmt::format(kKernel, whole,
                        call_of(answer, "DataCopy(x, x_gm, x.GetSize()); PipeBarrier<PIPE_ALL>();",
                                "PipeBarrier<PIPE_ALL>(); DataCopy(z_gm, z, z.GetSize());"));
  } else {
    whole = plan::function_name(answer.request) + "_Kernel";
  }
  const bool three = answer.request.from == Space::Ub || plan.buffers[2].name == "workspace";
  return text + fmt::format(R"(void launch() {{
  uint8_t* x = load("x{0}.bin", {1});
  auto* z = static_cast<uint8_t*>(AscendC::GmAlloc({2}));
  auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(65536));
  ICPU_RUN_KF(alone, {3}, x, z, workspace);
  for (int byte = 0; byte < {2}; ++byte) z[byte] = 0x55;
  ICPU_RUN_KF({4}, {3}, x, z{5});
  save("z{0}.bin", z, {6});
}}
}}
)",
                            index, plan.buffers[0].bytes.size().count(),
                            plan.buffers[1].bytes.size().count(), plan.cores, whole,
                            three ? ", workspace" : "", plan.buffers[1].row(0).size().count());
}

std::string as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// x as it lies in memory, with padding that would spoil any result that it reached.
std::string padded_input(const Result& run) {
  const Buffer& x = run.program.trace.buffers.front();
  const std::string dense = as_text(run.inputs.front()->bytes);
  const auto row = static_cast<std::size_t>(x.row(0).size().count());
  std::string memory(x.bytes.size().count(), '\xFF');
  for (std::int64_t index = 0; index < x.shape.rows; ++index) {
    memory.replace(x.row(index).begin.count(), row, dense, index * row, row);
  }
  return memory;
}

void expect_the_plans_bits_and_cycles(plan::Api api) {
  const TempDir folder;
  std::vector<Result> runs;
  std::string source(kHostProgram);
  std::string main = "int main() {\n";
  for (const PlanRequest& request : emitted_requests()) {
    const PlanAnswer answer = answer_to(request);
    const std::size_t index = runs.size();
    runs.push_back(run_text(answer.winner().source));
    folder.write(fmt::format("x{}.bin", index), padded_input(runs.back()));
    source += launches_of(answer, index, api);
    main += fmt::format("  case{}::launch();\n", index);
  }
  EXPECT_NE(source.find("// allow bank-conflict"), std::string::npos);
  folder.write("plans.cpp", source + main + "}\n");
  const ProcessResult built = run_vusim({"cc", "plans.cpp", "-o", "plans"}, {folder.path()});
  ASSERT_EQ(built.status, 0) << built.err;
  // The launches that are only timed read an x that nothing has loaded.
  const ProcessResult ran = run_process(
      {folder.path("plans")}, {folder.path(),
                               {"VUSIM_OPTIONS=--json-file runs.json --allow uninitialised "
                                "--set scalar.step=0 --set scalar.view=0"}});
  ASSERT_EQ(ran.status, 0) << ran.err;

  const auto launches =
      nlohmann::json::parse(file_content(folder.path("runs.json"))).at("launches");
  for (std::size_t index = 0; index < runs.size(); ++index) {
    SCOPED_TRACE(describe(emitted_requests()[index]));
    EXPECT_EQ(launches.at(2 * index).at("cycles"), runs[index].timing.cycles.count());
    EXPECT_EQ(launches.at(2 * index).at("instructions"), runs[index].instructions);
    EXPECT_EQ(launches.at(2 * index).at("diagnostics").dump(), "[]");
    EXPECT_TRUE(file_content(folder.path(fmt::format("z{}.bin", index))) ==
                as_text(runs[index].values_of("z")->bytes));
  }
}

TEST(PlanAscendC, OldNamesGiveThePlansBitsAndCycles) {
  expect_the_plans_bits_and_cycles(plan::Api::Old);
}

TEST(PlanAscendC, NewNamesGiveThePlansBitsAndCycles) {
  expect_the_plans_bits_and_cycles(plan::Api::New);
}

}  // namespace
}  // namespace vusim
