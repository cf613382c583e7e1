// What the planner says: its refusals, its explanations and its proof.
#include <gmock/gmock.h>

#include "tests/tools/plan/requests.h"
#include "tools/plan/code/emit.h"
#include "tools/plan/report/plan_text.h"
#include "tools/plan/search/proof.h"

namespace vusim {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

PlanRequest sum_of(std::int64_t length, DataType type = DataType::F32) {
  return row_request(ReduceOp::Sum, type, length);
}

PlanRequest with_pitch(PlanRequest request, std::int64_t pitch) {
  request.pitch = pitch;
  return request;
}

TEST(PlanAnswer, RefusesWithAFix) {
  struct Case {
    PlanRequest request;
    Code code;
    std::string_view fix;
  };
  const PlanRequest rows = matrix_request(ReduceOp::Max, DataType::F32, 4, 100, 1);
  PlanRequest two_cores = sum_of(64);
  two_cores.cores = 2;
  const std::vector<Case> cases{
      {sum_of(64, DataType::I32), Code::Input, "f16 or f32"},
      {sum_of(0), Code::Input, "1 or more"},
      {two_cores, Code::Input, "--from gm"},
      {from_gm(sum_of(64), 49), Code::Input, "1 to 48"},
      {with_pitch(sum_of(64), 64), Code::Input, "leave out --pitch"},
      {with_pitch(rows, 96), Code::Input, "start of the next"},
      {with_pitch(rows, 101), Code::Input, "--pitch 104"},
      {sum_of(49145), Code::Limit, "up to 49144 elements"},
      {matrix_request(ReduceOp::Sum, DataType::F32, 100, 1000, 1), Code::Limit, "49 such rows"},
      {with_scratch(rows, 0), Code::Limit, "--scratch 32, or --in-place"},
      {row_request(ReduceOp::Max, DataType::F32, 49144), Code::Limit, "--in-place, or --from gm"},
      {with_scratch(from_gm(sum_of(5000), 1), 16), Code::Limit, "--scratch 128"},
      {from_gm(sum_of(INT64_MAX), 1), Code::Limit, "16 GiB"},
  };
  for (const Case& next : cases) {
    const Expected<PlanAnswer> answer = make_plan(next.request);
    ASSERT_FALSE(answer) << next.fix;
    EXPECT_EQ(answer.errors().front().code, next.code) << next.fix;
    EXPECT_THAT(answer.errors().front().fix, HasSubstr(next.fix));
  }
}

TEST(PlanAnswer, SumsAFullBufferInTheAccumulatorRegister) {
  EXPECT_EQ(answer_to(sum_of(49144)).winner().plan.name, "Register");
}

TEST(PlanAnswer, RanksTheCandidatesBesideTheRuleAndTheBound) {
  const PlanAnswer answer = answer_to(sum_of(4096), PlanDetail::Explained);
  ASSERT_EQ(answer.candidates.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(answer.candidates, {},
                                     [](const ProvedPlan& next) { return next.plan.cycles; }));
  // The head, 4095 elements removed at 64 a cycle, and an Add's latency.
  EXPECT_EQ(answer.lower_bound, Cycles{7 + 64 + 18});
  EXPECT_THAT(plan_text(answer), HasSubstr("vendor's rule (Whole x2)"));
}

TEST(PlanAnswer, ShowsWhatAccumulatingInF32CostsAndGains) {
  const PlanAnswer answer = answer_to(sum_of(20000, DataType::F16), PlanDetail::Explained);
  const ProvedPlan& wide = answer.other_accumulation.value();
  EXPECT_GT(wide.plan.cycles, answer.winner().plan.cycles);
  EXPECT_LT(wide.error.value() * 100, answer.winner().error.value());
  EXPECT_THAT(wide.source, HasSubstr(".out z ub f32[1]"));
  EXPECT_THAT(plan_text(answer), HasSubstr("With --accumulate f32"));
}

TEST(PlanAnswer, SaysWhenTheWinRestsOnAnAssumption) {
  const PlanAnswer answer = answer_to(sum_of(100), PlanDetail::Explained);
  ASSERT_FALSE(answer.sensitivities.empty());
  const Sensitivity& change = answer.sensitivities.front();
  PlanRequest other = answer.request;
  other.chip = *other.chip.with(change.parameter, change.other);
  EXPECT_LE(planned_cycles(other), change.rival_cycles.count());
  EXPECT_LT(change.rival_cycles, change.our_cycles);
  EXPECT_THAT(plan_text(answer), HasSubstr("The win depends on " + change.parameter));
}

TEST(PlanAnswer, FollowsTheChip) {
  PlanRequest request = sum_of(256);
  EXPECT_EQ(answer_to(request).winner().plan.name, "Block + Whole");
  request.chip = *request.chip.with("rate.block_reduce_f32", 50);
  EXPECT_THAT(answer_to(request).winner().plan.name, Not(HasSubstr("Block")));
}

TEST(PlanAnswer, AvoidsAtomicSumsOnRequest) {
  PlanRequest request = from_gm(sum_of(300'000), 48);
  request.chip = *request.chip.with("l2.write_turn", 0);
  EXPECT_THAT(answer_to(request).winner().source, HasSubstr("atomic=add"));
  request.deterministic = true;
  EXPECT_THAT(answer_to(request).winner().source, HasSubstr(".buf workspace gm"));
}

TEST(PlanAnswer, SaysWhatEachCoreTakes) {
  EXPECT_THAT(plan_text(answer_to(from_gm(sum_of(131'072), 2))),
              HasSubstr("each core takes up to 65,536 elements\n"));
  const PlanRequest rows = matrix_request(ReduceOp::Max, DataType::F32, 6, 9000, 1);
  EXPECT_THAT(plan_text(answer_to(from_gm(rows, 2))),
              HasSubstr("each core takes up to 3 rows by 9,000 columns\n"));
}

TEST(PlanAnswer, SaysWhyTheVendorsRuleIsLeftOut) {
  const auto text = [](const PlanRequest& request) { return plan_text(answer_to(request)); };
  EXPECT_THAT(text(matrix_request(ReduceOp::Sum, DataType::F32, 4, 8, 0)),
              HasSubstr("left out: it reduces rows, not columns."));
  EXPECT_THAT(text(widened(sum_of(64, DataType::F16))), HasSubstr("in a wider type."));
  EXPECT_THAT(text(with_scratch(sum_of(4096), 0)), HasSubstr("more scratch than there is."));
}

TEST(PlanAnswer, LeavesOutWhatItsBudgetCannotProve) {
  const PlanRequest request = from_gm(sum_of(100'000, DataType::F16), 2);
  const PlanAnswer full = answer_to(request, PlanDetail::Explained);
  EXPECT_TRUE(full.candidates.size() > 1 && full.vendor && full.other_accumulation);
  EXPECT_THAT(plan_text(full), Not(HasSubstr("at this size")));

  const PlanAnswer bare = *make_plan(request, PlanDetail::Explained, 0);
  EXPECT_EQ(bare.winner().source, full.winner().source);
  EXPECT_FALSE(bare.candidates.size() > 1 || bare.vendor || bare.other_accumulation);
  EXPECT_THAT(plan_text(bare), HasSubstr("The runners-up are left out: proving them"));
  EXPECT_THAT(plan_text(bare), HasSubstr("The vendor's rule is left out: proving it"));
  EXPECT_THAT(plan_text(bare), HasSubstr("plan again with --accumulate f32"));
}

TEST(PlanAnswer, RunsALargeInputOnlyWithinItsBudget) {
  PlanRequest request = from_gm(matrix_request(ReduceOp::Sum, DataType::F32, 3, 100, 0), 1);
  request.pitch = 1'000'000;
  EXPECT_TRUE(answer_to(request).winner().error);
  const PlanAnswer bare = *make_plan(request, PlanDetail::Winner, 0);
  EXPECT_FALSE(bare.winner().error);
  EXPECT_THAT(plan_text(bare), HasSubstr("proved from the trace alone"));
}

TEST(PlanAnswer, GroupsADispatchTableByWinner) {
  std::vector<DispatchPoint> points;
  for (const std::int64_t length : {32, 64, 256}) {
    points.push_back(dispatch_point(answer_to(sum_of(length))));
  }
  EXPECT_EQ(dispatch_ranges(points).size(), 2);
  EXPECT_THAT(dispatch_text("", points), HasSubstr("32 to 64  Whole"));
  EXPECT_THAT(dispatch_csv(points), HasSubstr("1,256,Block + Whole,74,92,128"));
}

TEST(PlanProof, RejectsAPlanWithoutItsBarrier) {
  const PlanRequest request = sum_of(256);
  plan::Plan broken = answer_to(request).winner().plan;
  std::erase_if(broken.body, [](const plan::Statement& next) {
    return next.kind == plan::Statement::Kind::Call && next.call.op.opcode == Opcode::PipeBarrier;
  });
  const Expected<plan::Proof> proof = plan::prove(broken, request, plan::Evidence::Audit);
  ASSERT_FALSE(proof);
  EXPECT_EQ(proof.errors().front().code, Code::MissingBarrier);
}

TEST(PlanProof, RejectsALostElementOnAnyEvidence) {
  const PlanRequest request = sum_of(50);
  plan::Plan broken = answer_to(request).winner().plan;
  for (plan::Statement& next : broken.body) {
    if (next.call.argument.is(50)) next.call.argument = 49;
  }
  for (const auto evidence : {plan::Evidence::Trace, plan::Evidence::Run, plan::Evidence::Audit}) {
    const Expected<plan::Proof> proof = plan::prove(broken, request, evidence);
    ASSERT_FALSE(proof);
    EXPECT_EQ(proof.errors().front().code, Code::Mismatch);
  }
}

TEST(PlanProof, CoversMoreDataThanARunCouldLoad) {
  PlanRequest request = from_gm(matrix_request(ReduceOp::Sum, DataType::F32, 3, 100, 0), 2);
  request.pitch = 1'200'000'000;
  const PlanAnswer answer = answer_to(request);
  EXPECT_FALSE(answer.winner().error);
  EXPECT_THAT(plan_text(answer), HasSubstr("proved from the trace alone"));
}

TEST(PlanExpr, FoldsConstantsAndBracketsOnlyWhereItMust) {
  const plan::Expr i = plan::Expr::variable("i");
  EXPECT_EQ((i * 1 + 0 * i + plan::Expr{2} * 3).text(plan::Language::Vasm), "i + 6");
  EXPECT_EQ((8 - (i - 1) * 2 - (i + 1)).text(plan::Language::Vasm), "8 - (i - 1) * 2 - (i + 1)");
  EXPECT_EQ((4 * (i / 3)).evaluate({{"i", 8}}), 8);
  EXPECT_EQ((4 * (i / 3)).text(plan::Language::Cpp), "4 * (i / 3)");
  EXPECT_EQ(smaller(i, 5).text(plan::Language::Cpp), "(i < 5 ? i : 5)");
}

}  // namespace
}  // namespace vusim
