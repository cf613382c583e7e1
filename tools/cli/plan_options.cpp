#include "tools/cli/plan_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/options/timeline_reports.h"
#include "tools/plan/formula/read_formula.h"

namespace vusim {
namespace {

constexpr Option kPlanWhat{
    .name = "WHAT",
    .help =
        "OP TYPE SHAPE, where OP is sum, max or min, TYPE is f16 or f32, and SHAPE is 4096 or "
        "64x1000; or 'NAME = FORMULA' and each input as 'NAME=TYPE[SHAPE]'. A size may be a range "
        "such as 64:4096:64",
    .repeats = true,
    .required = true};
constexpr Option kPlanAxis{
    "--axis", "0|1", "Reduce down the columns (0) or along the rows (default: the last axis)"};
constexpr Option kPlanPitch{"--pitch", "N", "Elements from the start of one row to the next"};
constexpr Option kPlanFrom{"--from", "ub|gm",
                           "The memory that holds the inputs and the output (default: ub)"};
constexpr Option kPlanCores{"--cores", "N", "Use up to N cores, with --from gm (default: 1)"};
constexpr Option kPlanScratch{"--scratch", "BYTES",
                              "The most Unified Buffer that the plan may take besides x and z"};
constexpr Option kPlanInPlace{"--in-place", "", "Let the plan overwrite x"};
constexpr Option kPlanAccumulate{"--accumulate", "f32", "Carry an f16 sum in f32; z is then f32"};
constexpr Option kPlanDeterministic{"--deterministic", "",
                                    "Do not add with atomics, whose order a chip leaves open"};
constexpr Option kPlanEmit{"--emit", "vasm|ascendc",
                           "Print the winner's code instead of the report"};
constexpr Option kPlanApi{"--api", "old|new",
                          "Ascend C's reduction names before CANN 9.1 (the default), or since"};
constexpr Option kPlanOutput =
    output_option("FILE", "Write the code to a file, and print the report", Writes::Code);
constexpr std::size_t kMostPlanShapes = 50'000;

std::optional<Diagnostic> read_shapes(PlanJob& job, const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  const bool matrix = cross != std::string::npos;
  const Expected<Sweep> sweep = parse_sweep(
      {"M=" + (matrix ? text.substr(0, cross) : "1"), "N=" + text.substr(matrix ? cross + 1 : 0)});
  const Diagnostic unreadable = usage_error(
      fmt::format("'{}' is not a shape", text),
      "write a length (4096), ROWSxCOLUMNS (64x1000) or a range FROM:TO:STEP (64:4096:64)");
  if (sweep ? sweep->size() > kMostPlanShapes : sweep.errors().front().code == Code::Limit) {
    return diagnose(Code::Limit, Place{},
                    fmt::format("'{}' has more than {} shapes", text, kMostPlanShapes),
                    "use a larger step, as in 64:65536:64");
  }
  // A second cross would otherwise pass as the start of a hexadecimal number.
  if (!sweep || text.find_last_of("xX") != cross) return unreadable;
  for (std::size_t index = 0; index < sweep->size(); ++index) {
    const Params point = sweep->point(index);
    const auto* rows = std::get_if<std::int64_t>(&point[0].value);
    const auto* columns = std::get_if<std::int64_t>(&point[1].value);
    if (rows == nullptr || columns == nullptr) return unreadable;
    job.shapes.push_back({*rows, *columns, matrix});
  }
  job.table = text.find_first_of(":,") != std::string::npos;
  return std::nullopt;
}

std::optional<Diagnostic> read_reduction(PlanJob& job, const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.values(kPlanWhat);
  if (words.size() != 3) {
    return usage_error(words.size() > 3
                           ? fmt::format("unexpected argument '{}'", words[3])
                           : fmt::format("{} is missing", words.size() == 1 ? "TYPE" : "SHAPE"),
                       "write OP TYPE SHAPE, as in sum f32 4096, or a formula in quotes, as in "
                       "'y = mean(x, axis=1)' 'x=f16[64,512]'");
  }
  const std::string& op_name = words[0];
  const std::string& type_name = words[1];
  const std::optional<ReduceOp> op = find_reduce_op(op_name);
  if (!op) {
    return usage_error(fmt::format("'{}' is not a reduction", op_name),
                       "use sum, max or min, or a formula, as in 'y = mean(x)' 'x=f32[4096]'");
  }
  const std::optional<DataType> type = find_data_type(type_name);
  if (!type) return usage_error(fmt::format("'{}' is not a type", type_name), "use f16 or f32");
  job.request.op = *op;
  job.request.type = *type;
  if (auto error = read_shapes(job, words[2])) return error;
  // A vector's only axis is its last, whatever it is called.
  job.request.axis = job.shapes.front().matrix && arguments.value(kPlanAxis) == "0" ? 0 : 1;
  return std::nullopt;
}

Diagnostics read_limits(PlanRequest& request, const Arguments& arguments) {
  const Expected<std::int64_t> pitch = arguments.integer(kPlanPitch, 1, 1);
  const Expected<std::int64_t> cores = arguments.integer(kPlanCores, 1, 1, request.chip.cores());
  const Expected<std::int64_t> scratch = arguments.integer(kPlanScratch, 0, 0);
  for (const auto* number : {&pitch, &cores, &scratch}) {
    if (!*number) return number->errors();
  }
  if (arguments.has(kPlanPitch)) request.pitch = *pitch;
  if (arguments.has(kPlanScratch)) request.scratch = Bytes{*scratch};
  request.cores = static_cast<int>(*cores);
  request.from = arguments.value(kPlanFrom) == "gm" ? Space::Gm : Space::Ub;
  request.in_place = arguments.has(kPlanInPlace);
  request.deterministic = arguments.has(kPlanDeterministic);
  request.accumulate_f32 = arguments.has(kPlanAccumulate);
  if (request.accumulate_f32 &&
      find_data_type(*arguments.value(kPlanAccumulate)) != DataType::F32) {
    return {usage_error("--accumulate takes only f32", "leave it out to accumulate in TYPE")};
  }
  return {};
}

Diagnostics read_formula(PlanJob& job, const Arguments& arguments) {
  if (arguments.has(kPlanAxis)) {
    return {usage_error("--axis is for OP TYPE SHAPE",
                        "write it in the formula, as in sum(x, axis=0)")};
  }
  const std::vector<std::string>& words = arguments.values(kPlanWhat);
  Expected<PlanRequest> request =
      plan::read_formula(job.request, words.front(), {words.begin() + 1, words.end()});
  if (!request) return request.errors();
  job.request = std::move(*request);
  job.shapes = {job.request.shape};
  return {};
}

bool names_cpp_file(std::string_view path) {
  return std::ranges::any_of(std::array{".h", ".hpp", ".cpp", ".cc", ".asc"},
                             [&](const char* ending) { return path.ends_with(ending); });
}

std::optional<Diagnostic> read_code_options(PlanJob& job, const Arguments& arguments) {
  job.output = arguments.value(kPlanOutput).value_or("");
  job.api = arguments.value(kPlanApi) == "new" ? plan::Api::New : plan::Api::Old;
  if (arguments.has(kPlanEmit) || arguments.has(kPlanOutput)) {
    const bool cpp = arguments.has(kPlanEmit) ? arguments.value(kPlanEmit) == "ascendc"
                                              : names_cpp_file(job.output);
    job.language = cpp ? plan::Language::Cpp : plan::Language::Vasm;
  }
  if (arguments.has(kPlanOutput) && job.output.empty()) {
    return usage_error("-o needs a file name", "give one, or leave out -o to print the code");
  }
  if (job.table && job.language) {
    return usage_error(
        "code is emitted for one shape at a time",
        "give one shape; or, for one kernel that takes the size at run time, a formula "
        "such as 'z = sum(x)' 'x=f32[64:4096:64]'");
  }
  return std::nullopt;
}

}  // namespace

Usage plan_usage() {
  return {
      "plan",
      "Find the fastest correct program for a reduction or a formula",
      "Searches chains of reduction stages with the timing model as the judge, proves the winner "
      "and prints it beside the runners-up, the vendor's rule and a lower bound.\n"
      "For OP TYPE SHAPE, the input is x, and the output z is dense, one-dimensional and in the "
      "same "
      "memory; a range gives a dispatch table.\n"
      "A formula is written as in .expect: elementwise work on up to four inputs, and sum, mean, "
      "var, "
      "max, min, argmax or argmin along one axis. The output has the first input's type unless it "
      "is "
      "declared too. A range gives one kernel that takes that size at run time.",
      {{"Arguments", {kPlanWhat}},
       {"The reduction",
        {kPlanAxis, kPlanPitch, kPlanFrom, kPlanCores, kPlanScratch, kPlanInPlace, kPlanAccumulate,
         kPlanDeterministic}},
       {"Code", {kPlanEmit, kPlanApi, kPlanOutput}},
       seed_options(),
       chip_options(),
       report_options({kCsvOption, kHtmlOption})},
      {"vusim plan sum f32 4096", "vusim plan max f32 64x1000 --in-place --emit ascendc",
       "vusim plan sum f16 64:4096:64", "vusim plan sum f32 1000000 --from gm --cores 48",
       "vusim plan 'y = max(abs(x), axis=1)' 'x=bf16[64,4096]' --from gm --cores 48"}};
}

Expected<PlanJob> read_plan_job(const Arguments& arguments) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  PlanJob job{.request = {.chip = settings->sim.chip, .seed = settings->sim.seed},
              .jobs = settings->jobs};
  if (Diagnostics errors = read_limits(job.request, arguments); !errors.empty()) return errors;
  if (arguments.values(kPlanWhat).front().find_first_of("=(") != std::string::npos) {
    if (Diagnostics errors = read_formula(job, arguments); !errors.empty()) return errors;
  } else if (std::optional<Diagnostic> error = read_reduction(job, arguments)) {
    return *error;
  }
  if (std::optional<Diagnostic> error = read_code_options(job, arguments)) return *error;
  return job;
}

}  // namespace vusim
