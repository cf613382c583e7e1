// Seeded random requests. Each plan is run again from its text, on data whose result is exact.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/tools/plan/requests.h"

namespace vusim {
namespace {

class RandomRequests {
 public:
  explicit RandomRequests(std::uint64_t seed) : random_(seed) {}

  PlanRequest next(Space from) {
    PlanRequest request{.op = pick({ReduceOp::Sum, ReduceOp::Sum, ReduceOp::Max, ReduceOp::Min}),
                        .type = pick({DataType::F16, DataType::F32}),
                        .from = from};
    const std::int64_t block = kBlockBytes / size_of(request.type);
    const std::int64_t most = (kUbBytes / kBlockBytes - 1) * block * (from == Space::Gm ? 3 : 1);
    request.shape = {1, size(block, most)};
    if (!one_in(3)) {
      const std::int64_t columns = size(block, most / 4);
      const std::int64_t padded = from == Space::Ub ? align_up(columns, block) : columns;
      if (one_in(4)) request.pitch = padded + (from == Space::Ub ? block : 1) * pick({1, 3, 32});
      const std::int64_t row = align_up(request.pitch.value_or(padded), block);
      request.shape = {size(1, (most - row) / (row + 2)), columns, true};
      request.axis = pick({0, 1});
    }
    request.in_place = one_in(3);
    request.accumulate_f32 = one_in(4);
    request.deterministic = one_in(3);
    if (from == Space::Gm) request.cores = pick({1, 2, 7, 48});
    if (one_in(4)) {
      request.scratch = Bytes{from == Space::Ub ? pick({0, 96, 256, 4096}) : pick({4096, 20000})};
    }
    return request;
  }

 private:
  template <class T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[random_() % values.size()];
  }
  bool one_in(std::uint64_t count) { return random_() % count == 0; }

  // At or next to an edge: a block, some number of repeats, or the most that fits.
  std::int64_t size(std::int64_t block, std::int64_t most) {
    const std::int64_t unit = pick<std::int64_t>({1, block, block * kBlocksPerRepeat});
    const std::int64_t edge = one_in(10) ? most : unit * pick({1, 2, 8, 64, 128, 255, 256});
    const std::int64_t near = edge > most ? static_cast<std::int64_t>(random_() % most) : edge;
    return std::clamp<std::int64_t>(near + pick({-1, 0, 1}), 1, most);
  }

  std::mt19937_64 random_;
};

struct KnownData {
  std::shared_ptr<Tensor> x;
  std::vector<double> z;
};

// Small integers. A sum has so few that are not 0 that it is exact in any order, even in f16.
KnownData known_data(const PlanRequest& request) {
  KnownData data{std::make_shared<Tensor>(Tensor::zeros(request.type, request.shape))};
  std::mt19937_64 random(request.shape.elements());
  const auto sparseness = static_cast<std::uint64_t>(ceil_div(request.depth(), 400));
  for (std::int64_t result = 0; result < request.results(); ++result) {
    std::vector<double> values;
    for (std::int64_t step = 0; step < request.depth(); ++step) {
      // Maxima are negative and minima positive, so that a stray 0 shows.
      auto value =
          static_cast<double>(random() % 2000 + 1) * (request.op == ReduceOp::Max ? -1 : 1);
      if (request.op == ReduceOp::Sum) value = random() % sparseness == 0 ? 1 + step % 2 : 0;
      values.push_back(value);
      data.x->set_value(
          request.axis == 1 ? result * request.depth() + step : step * request.results() + result,
          value);
    }
    data.z.push_back(request.op == ReduceOp::Sum   ? std::reduce(values.begin(), values.end())
                     : request.op == ReduceOp::Max ? std::ranges::max(values)
                                                   : std::ranges::min(values));
  }
  return data;
}

void expect_sound(const PlanAnswer& answer) {
  const PlanRequest& request = answer.request;
  const ProvedPlan& winner = answer.winner();
  SCOPED_TRACE(winner.source);
  const KnownData data = known_data(request);
  const Result result = run_text(winner.source, {.inputs = {{"x", data.x}}, .keep = {"x"}});
  ASSERT_EQ(diagnostics_text(result.diagnostics), "");
  EXPECT_EQ(result.timing.cycles, winner.plan.cycles);
  EXPECT_GE(winner.plan.cycles, answer.lower_bound);
  EXPECT_LE(std::ssize(result.program.trace.cores), request.cores);
  EXPECT_LE(winner.plan.scratch(), request.scratch.value_or(kUbBytes));
  EXPECT_LT(std::ranges::count(winner.source, '\n'), 200);
  EXPECT_TRUE(request.in_place || result.values_of("x")->bytes == data.x->bytes);
  for (std::int64_t index = 0; index < request.results(); ++index) {
    ASSERT_EQ(result.values_of("z")->value(index), data.z[index]) << index;
  }
}

// Gives how many of the requests had a plan. The others must be refused for want of room.
int expect_sound_plans(Space from, int count, std::uint64_t seed) {
  RandomRequests requests(seed);
  int planned = 0;
  for (int index = 0; index < count; ++index) {
    const PlanRequest request = requests.next(from);
    SCOPED_TRACE(fmt::format("seed {}, request {}: {}", seed, index, describe(request)));
    const Expected<PlanAnswer> answer = make_plan(request, PlanDetail::Winner);
    if (answer) {
      expect_sound(*answer);
      ++planned;
    } else {
      EXPECT_EQ(answer.errors().front().code, Code::Limit) << diagnostics_text(answer.errors());
    }
  }
  return planned;
}

TEST(PlanProperty, PlansInTheUnifiedBufferAreSound) {
  EXPECT_GE(expect_sound_plans(Space::Ub, 400, 1), 360);
}

TEST(PlanProperty, PlansFromGlobalMemoryAreSound) {
  EXPECT_EQ(expect_sound_plans(Space::Gm, 100, 2), 100);
}

TEST(PlanProperty, NarrowColumnsThatLoadFlatAreSound) {
  PlanRequest by_workspace = from_gm(matrix_request(ReduceOp::Sum, DataType::F32, 40'001, 3, 0), 3);
  by_workspace.deterministic = true;
  for (const PlanRequest& request :
       {by_workspace, from_gm(matrix_request(ReduceOp::Max, DataType::F16, 20'011, 5, 0), 1),
        widened(from_gm(matrix_request(ReduceOp::Sum, DataType::F16, 30'001, 2, 0), 2))}) {
    const PlanAnswer answer = answer_to(request);
    EXPECT_NE(answer.winner().plan.name.find("Regroup"), std::string::npos) << describe(request);
    expect_sound(answer);
  }
}

// Its last barrier once ordered nothing, since the stages' own kept the batches apart.
TEST(PlanProperty, BatchesHaveOnlyTheBarriersThatTheyNeed) {
  expect_sound(
      answer_to(matrix_request(ReduceOp::Max, DataType::F32, 256, 173, 1), PlanDetail::Ranking));
}

}  // namespace
}  // namespace vusim
