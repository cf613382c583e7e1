// Formulas: any schedule of any formula is right, and what is out of scope is refused with a cause.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "sim/run/validate.h"
#include "tests/support/run_process.h"
#include "tests/tools/plan/requests.h"
#include "tools/plan/code/emit.h"
#include "tools/plan/formula/read_formula.h"
#include "tools/plan/formula/tiled_plan.h"
#include "tools/plan/report/plan_text.h"

namespace vusim {
namespace {

using Tensors = std::vector<std::string>;

constexpr const char* kRmsNorm = "y = x / sqrt(mean(x * x, axis=1) + 1e-6) * g";

PlanRequest formula_request(const std::string& equation, const Tensors& tensors, int gm_cores) {
  const PlanRequest options = gm_cores > 0 ? from_gm({}, gm_cores) : PlanRequest{};
  const Expected<PlanRequest> request = plan::read_formula(options, equation, tensors);
  if (!request) throw std::runtime_error(equation + ": " + diagnostics_text(request.errors()));
  return *request;
}

class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : random_(seed) {}

  std::int64_t up_to(std::int64_t most) { return 1 + static_cast<std::int64_t>(random_() % most); }
  std::string one_of(const std::vector<std::string>& words) {
    return words[random_() % words.size()];
  }

  PlanRequest request() {
    const bool in_ub = up_to(4) == 1;
    const bool short_rows = in_ub || up_to(2) == 1;
    std::vector<std::int64_t> shape{up_to(short_rows ? 40 : 6), up_to(short_rows ? 140 : 1400)};
    // Round sizes allow dense tiles, and groups that are all alike.
    if (up_to(2) == 1) shape = {align_up(shape[0], 6), align_up(shape[1], 8)};
    if (!in_ub && up_to(3) == 1) shape.insert(shape.begin(), up_to(3));
    axis_ = up_to(std::ssize(shape)) - 1;
    const std::string equation = fmt::format("y = {}", term(3));
    Tensors tensors;
    for (const std::string name : {"X", "V", "W"}) {
      std::vector<std::int64_t> own = shape;
      for (std::int64_t& size : own) size = name != "X" && up_to(3) == 1 ? 1 : size;
      // What would have to be loaded an element at a time is out of scope.
      if (own.size() == 3 && own[2] == 1) own[1] = 1;
      if (equation.find(name) == std::string::npos) continue;
      tensors.push_back(
          fmt::format("{}={}{}", name, one_of({"f16", "bf16", "f32"}), bracketed(own)));
    }
    return formula_request(equation, tensors, in_ub ? 0 : 48);
  }

  plan::Schedule schedule(const plan::Task& task) {
    const plan::Frame& frame = task.frame;
    const std::int64_t grain = plan::row_grain(task.formula());
    const auto size = [&](std::int64_t most, bool columns) {
      const bool on_blocks = columns || task.request.from == Space::Ub;
      return up_to(3) == 1 ? most : std::min(most, align_up(up_to(most), on_blocks ? grain : 1));
    };
    plan::Schedule chosen{.results = size(frame.kept().most, !frame.along_rows),
                          .load_slots = static_cast<int>(up_to(2)),
                          .store_slots = static_cast<int>(up_to(2))};
    if (task.request.from == Space::Gm) {
      const std::int64_t groups = plan::most_groups(frame, chosen.results);
      if (groups <= 12) chosen.parts = up_to(3);
      chosen.teams = chosen.parts > 1 ? groups : up_to(std::min<std::int64_t>(groups, 3));
    }
    chosen.chunk = size(plan::longest_part(task.formula(), frame, chosen.parts), frame.along_rows);
    return chosen;
  }

 private:
  // The first input is in every term but the leaves on the right.
  std::string term(int depth) {
    if (depth == 0) return "X";
    const std::string left = term(depth - 1);
    const std::string right = up_to(4) == 1 ? term(depth - 1) : one_of({"X", "V", "W", "0.25"});
    const std::string reduction = one_of({"sum", "mean", "max", "min", "var", "argmax", "argmin"});
    const bool reduces = up_to(2) == 1 && (!reduction.starts_with("arg") || depth == 1);
    const std::string operand =
        reduces ? fmt::format("{}({}, axis={})", reduction, left, axis_) : left;
    if (reduces && up_to(2) == 1 && depth == 3) return operand;
    const std::string form =
        one_of({"({0} + {1})", "({1} - {0})", "({0} * {1})", "({0} / sqrt(1 + abs({1})))",
                "minimum({0}, {1})", "where({1} > 0, {0}, {1})", "({0} + ({1} <= X))",
                "(tanh({0}) - {1})", "(erf({1}) * {0})"});
    // A second reduction needs the axis back.
    return fmt::format(fmt::runtime(form), reduces ? fmt::format("({} - X)", operand) : operand,
                       right);
  }

  std::mt19937 random_;
  std::int64_t axis_ = 0;
};

TEST(PlanFormula, AnyScheduleOfAnyFormulaPassesCheck) {
  const char* more = std::getenv("VUSIM_FORMULA_SEEDS");
  int planned = 0;
  for (unsigned seed = 0; seed < (more != nullptr ? std::stoul(more) : 120); ++seed) {
    RandomFormulas random(seed);
    const plan::Task task(random.request());
    const std::optional<plan::Plan> plan = plan::tiled_plan(task, random.schedule(task));
    if (!plan) continue;
    ++planned;
    const std::string text = emit_vasm(*plan, task.request);
    // As in the planner's own proof: a part's first position is meant to be rounded down.
    const Result result = validate(
        assemble(*parse_text("plan.vasm", text)),
        {.allowed = {Code::BankConflict, Code::RedundantBarrier, Code::ShortBursts,
                     Code::UnalignedRows, Code::ContendedLine, Code::Overflow, Code::Lossy}});
    ASSERT_EQ(diagnostics_text(result.diagnostics), "") << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(planned, 40);
}

TEST(PlanFormula, DenseRowsAreOneBurstAndACoreWritesItsResultsOnce) {
  for (const char* reduction : {"sum", "argmax"}) {
    const plan::Task task(
        formula_request(fmt::format("y = {}(x, axis=1)", reduction), {"x=f16[20,72]"}, 3));
    for (const std::int64_t results : {1, 4}) {
      const plan::Schedule schedule{.teams = 3, .results = results, .chunk = 72};
      const std::string text = emit_vasm(plan::tiled_plan(task, schedule).value(), task.request);
      const Result result = validate(assemble(*parse_text("plan.vasm", text)));
      ASSERT_TRUE(result.ok()) << diagnostics_text(result.diagnostics) << text;
      int stores = 0;
      result.program.trace.for_each_op([&](OpRef, const Op& op) {
        if (!is_transfer(op.opcode)) return;
        stores += static_cast<int>(pipe_of(op) == Pipe::Mte3);
        EXPECT_TRUE(pipe_of(op) != Pipe::Mte2 || op.repeat == 1) << text;
      });
      EXPECT_EQ(stores, 3) << text;
    }
  }
}

TEST(PlanFormula, GivesTheOutputItsTypeAndShape) {
  const std::vector<std::tuple<std::string, Tensors, std::string>> cases{
      {"y = sum(x, axis=1)", {"x=bf16[4,5,6]"}, ".out y gm bf16[4, 6]"},
      {"y = argmin(x, axis=0)", {"x=f16[4,5]"}, ".out y gm i32[5]"},
      {"y = mean(x)", {"x=f16[4,5]", "y=f32[1]"}, ".out y gm f32[1]"},
      {"y = max(x, axis=1)", {"x=f16[4,5]", "y=f16[4,1]"}, ".out y gm f16[4, 1]"},
      {"y = x - max(x, axis=1)", {"x=f32[4,1]"}, ".out y gm f32[4, 1]"},
      {"turn = round(tile * 127 / max(abs(tile), axis=1))",
       {"tile=f16[4,50]", "turn=i8[4,50]"},
       ".out turn gm i8[4, 50]"},
  };
  for (const auto& next : cases) {
    EXPECT_THAT(answer_to(formula_request(std::get<0>(next), std::get<1>(next), 2)).winner().source,
                testing::HasSubstr(std::get<2>(next)));
  }
}

TEST(PlanFormula, SaysWhereATypeIsTooNarrow) {
  const ProcessResult sum = run_vusim({"plan", "y = sum(abs(a - b))", "a=f16[131072]",
                                       "b=f16[131072]", "--from", "gm", "--cores", "4"});
  EXPECT_EQ(sum.status, 0) << sum.err;
  EXPECT_THAT(sum.out, testing::HasSubstr("can overflow its f16 output"));
  EXPECT_THAT(run_vusim({"plan", "y = max(x)", "x=i32[40]"}).out, testing::HasSubstr("16,777,216"));
  EXPECT_THAT(run_vusim({"plan", "y = argmax(x)", "x=f32[40]"}).out,
              testing::Not(testing::HasSubstr("16,777,216")));
}

TEST(PlanFormula, SaysWhichPartIsOutOfScope) {
  const std::vector<std::tuple<std::string, Tensors, std::string>> cases{
      {"y = cumsum(x, axis=1)", {"x=f32[4,5]"}, "cumsum is outside the planner's scope"},
      {"y = x - max(x, axis=0) - max(x, axis=1)",
       {"x=f32[4,5]"},
       "along axis -2 and also along axis -1"},
      {"y = sum(x, axis=(0, 2))", {"x=f32[4,5,6]"}, "they are no neighbours"},
      {"y = sum(x * w)", {"x=f32[4,8]", "w=f32[8]"}, "'w' broadcasts along only some"},
      {"y = rsqrt(x)", {"x=f32[4]"}, "1 / sqrt(x)"},
      {"y = sum(x, axis=1, keepdims=True)", {"x=f32[4,8]"}, "keepdims"},
      {"y = sum(x * w, axis=0)", {"x=f32[4,5,6]", "w=f32[4,5,1]"}, "single elements of 'w'"},
      {"y = sum(x * w)", {"x=f32[4]"}, "'w'"},
      {"y = sum(x)", {"x=f32[4]", "w=f32[4]"}, "does not read 'w'"},
      {"y = x + w", {"x=f32[4,5]", "w=f32[4]"}, "do not match"},
      {"y = x + w", {"x=f32[8:64:8]", "w=f32[64]"}, "another size"},
      {"y = x) + (x", {"x=f32[4]"}, "syntax"},
      {"y = x\n.include \"f\"", {"x=f32[4]"}, "on one line"},
      {"sum(x)", {"x=f32[4]"}, "'NAME = FORMULA'"},
      {"y = sum(x)", {}, "one to 4 inputs"},
      {"y = sum(x)", {"x=f64[4]"}, "use f16, bf16 or f32"},
      {"y = sum(x)", {"x=f32[4,0]"}, "each 1 or more"},
      {"y = sum(x, axis=1)", {"x=f32[4,5]", "y=f32[5]"}, "which has the shape [4]"},
      {"y = x / 2", {"x=f32[4]", "y=i8[4]"}, "can give fractions"},
      {"y = argmax(x)", {"x=f32[20000000]"}, "16,777,216"},
      {"y = sum(x)", {"x=f32[4000000000,4000000000,4000000000]"}, "global memory"},
  };
  for (const auto& next : cases) {
    const Expected<PlanRequest> request =
        plan::read_formula(from_gm({}, 1), std::get<0>(next), std::get<1>(next));
    ASSERT_FALSE(request) << std::get<0>(next);
    EXPECT_THAT(diagnostics_text(request.errors()), testing::HasSubstr(std::get<2>(next)));
  }
}

TEST(PlanFormula, ABareReductionIsNoSlowerThanItsOwnRequest) {
  EXPECT_LE(planned_cycles(formula_request("work = sum(a)", {"a=f32[4096]"}, 0)),
            planned_cycles(row_request(ReduceOp::Sum, DataType::F32, 4096)));
  EXPECT_LE(planned_cycles(formula_request("z = min(x, axis=0)", {"x=f32[20001,3]"}, 2)),
            planned_cycles(from_gm(matrix_request(ReduceOp::Min, DataType::F32, 20'001, 3, 0), 2)));
}

TEST(PlanFormula, ALargePlanIsNearItsBoundAndSaysWhereItWasChecked) {
  const PlanAnswer answer =
      answer_to(formula_request(kRmsNorm, {"x=f16[1024,4096]", "g=f16[4096]"}, 48));
  const double ratio = cycle_ratio(answer.winner().plan.cycles, answer.lower_bound);
  EXPECT_GT(ratio, 1);
  EXPECT_LT(ratio, 1.4);
  EXPECT_LT(answer.winner().checked_shape.value().rows, 1024);
  EXPECT_THAT(plan_text(answer), testing::HasSubstr("too large to run on data"));
}

TEST(PlanFormula, OneKernelTakesARangeOfSizesAndThoseBetweenThem) {
  const TempDir folder;
  const ProcessResult planned =
      run_vusim({"plan", "y = where(x > 0, x, 0) / max(abs(x * g), axis=1) + argmax(x, axis=1)",
                 "x=bf16[2,10:30010:15000]", "g=f32[10:30010:15000]", "--from", "gm", "--cores",
                 "4", "-o", "k.asc", "--json"},
                {folder.path()});
  ASSERT_EQ(planned.status, 0) << planned.out;
  EXPECT_GT(nlohmann::json::parse(planned.out).at("dispatch").size(), 1);
  const ProcessResult checked = run_vusim(
      {"check", "k.launch.vasm", "-D", "N=10,11,777,10011,30010", "--werror"}, {folder.path()});
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
}

}  // namespace
}  // namespace vusim
