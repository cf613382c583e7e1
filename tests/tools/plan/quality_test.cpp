// The planner against baselines that are written here as programs and share no code with it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/chip/figures.h"
#include "tests/tools/plan/requests.h"
#include "tools/plan/search/candidates.h"

namespace vusim {
namespace {

constexpr std::array kFloatTypes{DataType::F32, DataType::F16};

// Each baseline reduces x at address 0. Its scratch comes after x, in the other bank groups.
class Baseline {
 public:
  Baseline(DataType type, std::int64_t length, std::string_view kind = "Sum")
      : type_(name_of(type)),
        kind_(kind),
        size_(size_of(type).count()),
        lanes_(256 / size_),
        left_(length),
        scratch_(align_up(length * size_, 512) + 256) {}

  [[nodiscard]] std::int64_t left() const { return left_; }
  [[nodiscard]] std::int64_t lanes() const { return lanes_; }

  Baseline& block() { return reduce("Block", lanes_ / 8, ""); }
  Baseline& whole() { return reduce("Whole", lanes_, kind_ == "Sum" ? "" : ", order=value"); }

  Baseline& wholes() {
    do whole();
    while (left_ > 1);
    return *this;
  }

  // Halves down to one repeat. Unless in place, the first half goes to scratch.
  Baseline& fold(bool in_place) {
    while (left_ > lanes_) {
      const std::int64_t kept = align_up(ceil_div(left_, 2), lanes_ / 8);
      const std::int64_t target = in_place ? at_ : scratch_;
      issue(target == at_ ? left_ - kept : kept,
            fmt::format("{} ub+{}, ub+{}, ub+{}", combine(), target, at_, at_ + kept * size_));
      at_ = target;
      left_ = kept;
    }
    return *this;
  }

  // Onto one repeat, which is the first of x, or else scratch that starts as the first two.
  Baseline& accumulate(bool in_place) {
    std::int64_t done = lanes_;
    if (!in_place) {
      issue(lanes_, fmt::format("{} ub+{}, ub+0, ub+256", combine(), scratch_));
      at_ = scratch_;
      done += lanes_;
    }
    if (left_ > done) {
      issue(left_ - done, fmt::format("{0} ub+{1}, ub+{2}, ub+{1}, dst_rep=0, src1_rep=0",
                                      combine(), at_, done * size_));
    }
    left_ = lanes_;
    return *this;
  }

  [[nodiscard]] std::int64_t cycles() const {
    const Result result = run_text(text_ + "SetMaskNorm\nResetMask\n", {.check = false});
    EXPECT_TRUE(result.ran) << diagnostics_text(result.diagnostics);
    return result.timing.cycles.count();
  }

 private:
  [[nodiscard]] std::string combine() const {
    return fmt::format("{}.{}", kind_ == "Sum" ? "Add" : kind_, type_);
  }

  Baseline& reduce(std::string_view family, std::int64_t group, std::string_view keys) {
    issue(left_,
          fmt::format("{}Reduce{}.{} ub+{}, ub+{}{}", family, kind_, type_, scratch_, at_, keys));
    at_ = scratch_;
    left_ = ceil_div(left_, group);
    return *this;
  }

  void issue(std::int64_t count, const std::string& instruction) {
    text_ += text_.empty() ? "SetMaskCount\n" : "PipeBarrier V\n";
    text_ += fmt::format("SetVectorMask {}\n{}\n", count, instruction);
  }

  std::string_view type_;
  std::string_view kind_;
  std::int64_t size_;
  std::int64_t lanes_;
  std::int64_t left_;
  std::int64_t scratch_;
  std::int64_t at_ = 0;
  std::string text_;
};

std::int64_t best_chain(const Baseline& start) {
  std::int64_t best = INT64_MAX;
  for (const Baseline& next : {Baseline(start).block(), Baseline(start).whole()}) {
    best = std::min(best, next.left() == 1 ? next.cycles() : best_chain(next));
  }
  return best;
}

std::int64_t vendor_rule(DataType type, std::int64_t length) {
  Baseline start(type, length);
  const std::int64_t lanes = start.lanes();
  if (length <= lanes) return start.whole().cycles();
  if (length <= lanes * lanes / 8) return start.block().whole().cycles();
  if (length <= lanes * lanes) return start.whole().whole().cycles();
  return std::min(Baseline(start).wholes().cycles(), start.fold(false).whole().cycles());
}

// From 64 to 30,000, evenly on a log scale.
std::vector<std::int64_t> log_sizes(int count) {
  std::vector<std::int64_t> sizes;
  for (int index = 0; index < count; ++index) {
    sizes.push_back(std::llround(64 * std::pow(30000.0 / 64, index / (count - 1.0))));
  }
  return sizes;
}

void expect_no_slower_than_simple_ways(const PlanRequest& request, std::string_view kind) {
  SCOPED_TRACE(describe(request));
  const Baseline start(request.type, request.shape.columns, kind);
  const std::int64_t intact = planned_cycles(request);
  const std::int64_t overwriting = planned_cycles(in_place(request));
  EXPECT_LE(intact, best_chain(start));
  EXPECT_LE(overwriting, best_chain(start));
  EXPECT_LE(overwriting, best_chain(Baseline(start).fold(true)));
  if (start.left() < 2 * start.lanes()) return;
  EXPECT_LE(intact, best_chain(Baseline(start).accumulate(false)));
  EXPECT_LE(overwriting, best_chain(Baseline(start).accumulate(true)));
}

TEST(PlanQuality, IsNoSlowerThanChainsAccumulationOrFolding) {
  std::vector<std::int64_t> sizes = log_sizes(14);
  sizes.insert(sizes.end(), {1, 2, 8, 9, 63, 65, 128, 129, 256, 512, 1024, 4096, 16320, 16384});
  for (const DataType type : kFloatTypes) {
    for (const std::int64_t length : sizes) {
      expect_no_slower_than_simple_ways(row_request(ReduceOp::Sum, type, length), "Sum");
      expect_no_slower_than_simple_ways(row_request(ReduceOp::Max, type, length), "Max");
    }
  }
}

// Accumulates the row, as far as it has whole slices, into `width` elements of scratch.
std::int64_t narrow_accumulation(std::int64_t length, std::int64_t width) {
  const std::string text =
      fmt::format(R"(.set slices = {0} / {1} - 2
SetVectorMask {1}
Max.f32 ub+{2}, ub+0, ub+{3}
.for pass = 0, ceil_div(slices, 255)
  PipeBarrier V
  Max.f32 ub+{2}, ub+(2 + 255 * pass) * {3}, ub+{2}, repeat=min(255, slices - 255 * pass), {4}
.end
PipeBarrier V
WholeReduceMax.f32 ub+{2}, ub+{2}, order=value
ResetMask
)",
                  length, width, align_up(length * 4, 32), width * 4,
                  fmt::format("dst_rep=0, src0_rep={}, src1_rep=0", width / 8));
  const Result result = run_text(text, {.check = false});
  EXPECT_TRUE(result.ran) << diagnostics_text(result.diagnostics);
  return result.timing.cycles.count();
}

TEST(PlanQuality, AccumulatesInLessThanARepeatOfScratch) {
  constexpr std::int64_t kRaggedEnd = 40;
  for (const std::int64_t width : {8, 24, 56}) {
    const std::int64_t by_hand = narrow_accumulation(6001, width) + kRaggedEnd;
    const PlanRequest row = row_request(ReduceOp::Max, DataType::F32, 6001);
    EXPECT_LE(planned_cycles(with_scratch(row, width * 4)), by_hand) << width;
    const PlanRequest rows = matrix_request(ReduceOp::Max, DataType::F32, 3, 6001, 1);
    EXPECT_LE(planned_cycles(with_scratch(rows, 3 * width * 4)), 3 * by_hand) << width;
  }
  const PlanRequest halves = widened(row_request(ReduceOp::Sum, DataType::F16, 6001));
  EXPECT_LE(planned_cycles(with_scratch(halves, 64)), 2 * narrow_accumulation(6001, 16));
}

TEST(PlanQuality, LosesNothingByLeaveToOverwrite) {
  for (const PlanRequest& request : {matrix_request(ReduceOp::Max, DataType::F32, 164, 121, 0),
                                     matrix_request(ReduceOp::Max, DataType::F16, 6, 4027, 0)}) {
    EXPECT_LE(planned_cycles(in_place(request)), planned_cycles(request)) << describe(request);
  }
}

TEST(PlanQuality, GainsOverTheVendorsRuleInTheGeometricMean) {
  const std::vector<std::int64_t> sizes = log_sizes(40);
  for (const DataType type : kFloatTypes) {
    double logarithms = 0;
    for (const std::int64_t length : sizes) {
      const std::int64_t ours = planned_cycles(row_request(ReduceOp::Sum, type, length));
      logarithms += std::log(cycle_ratio(Cycles{vendor_rule(type, length)}, Cycles{ours}));
    }
    const double gain = std::exp(logarithms / static_cast<double>(sizes.size()));
    RecordProperty(std::string(name_of(type)), std::to_string(gain));
    EXPECT_GE(gain, 1.6) << name_of(type);
  }
}

TEST(PlanQuality, ShowsTheVendorsRuleAsAProgramWouldRunIt) {
  for (const DataType type : kFloatTypes) {
    for (const std::int64_t length : {40, 256, 513, 2048, 4096}) {
      const PlanAnswer answer = answer_to(row_request(ReduceOp::Sum, type, length));
      EXPECT_EQ(answer.vendor.value().plan.cycles.count(), vendor_rule(type, length)) << length;
    }
  }
}

TEST(PlanQuality, BeatsTheTunedRowMaxima) {
  const std::vector<Shape> shapes{{511, 8}, {127, 64}, {16, 1024}, {255, 24}, {64, 240}, {31, 528}};
  for (const Shape& shape : shapes) {
    Cycles best{INT64_MAX};
    for (const std::string_view library : {"pto", "tilelang", "vendor"}) {
      const std::string file =
          fmt::format("measured/rowmax-{}-{}x{}.vasm", library, shape.rows, shape.columns);
      const Result result = simulate(assemble_shipped(file), {.check = false, .auto_sync = true});
      ASSERT_TRUE(result.ran) << file;
      best = std::min(best, result.timing.cycles);
    }
    const PlanRequest request =
        in_place(matrix_request(ReduceOp::Max, DataType::F32, shape.rows, shape.columns, 1));
    EXPECT_LE(planned_cycles(request), best.count()) << describe(request);
  }
}

TEST(PlanQuality, ComesCloseToTheBandwidthOnAllCores) {
  constexpr std::int64_t kBytes = std::int64_t{256} << 20;
  const PlanRequest request = from_gm(row_request(ReduceOp::Sum, DataType::F32, kBytes / 4), 48);
  const double limit = kBytes / request.chip.figures().gm.bandwidth.value;
  const auto cycles =
      static_cast<double>(plan::find_candidates(request, 0).plans.at(0).cycles.count());
  EXPECT_GT(cycles, limit);
  EXPECT_LT(cycles, 1.1 * limit);
}

TEST(PlanQuality, LoadsNarrowColumnsAsFastAsOneRow) {
  const PlanRequest columns = matrix_request(ReduceOp::Sum, DataType::F32, 100'000, 3, 0);
  const std::int64_t flat =
      planned_cycles(from_gm(row_request(ReduceOp::Sum, DataType::F32, 300'000), 1));
  EXPECT_LT(planned_cycles(from_gm(columns, 1)), flat + flat / 8);
}

}  // namespace
}  // namespace vusim
