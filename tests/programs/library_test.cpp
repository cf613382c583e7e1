// Every program of the library, over shapes at the edges of blocks, repeats, tiles and the UB.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "tests/support/run_program.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Integers = std::vector<std::int64_t>;

struct Axis {
  std::string name;
  std::vector<ParamValue> values;
};

Axis axis(std::string name, const Integers& values) {
  return {std::move(name), {values.begin(), values.end()}};
}

// The larger ones are the most that some program admits, in f32 or f16.
const Axis kSizes = axis("N", {1,     2,     7,     8,     9,     63,    64,    65,    127,   129,
                               256,   511,   512,   513,   4095,  4096,  4097,  14336, 16320, 16385,
                               28672, 32641, 40960, 45056, 46080, 81920, 90112, 92160});
const Axis kTypes{"T", {DataType::F32, DataType::F16}};
const Axis kRows = axis("R", {1, 3, 9, 254, 255, 256, 511});
const Axis kColumns = axis("C", {1, 7, 64, 65, 129, 1000, 2040, 4080, 4096, 16384});
const Axis kLongSizes = axis("N", {1, 65, 4097, 70001});

struct Sweep {
  std::string program;
  std::vector<Axis> axes;
};

const std::vector<Sweep> kSweeps = {
    {"sum256/block_whole", {kSizes, axis("PASSES", {1, 3})}},
    {"sum256/three_block", {kSizes, axis("PASSES", {1, 3})}},
    {"sum256/two_whole", {kSizes, axis("PASSES", {1, 3})}},
    {"sum/chain", {kSizes, kTypes, axis("BLOCKS", {0, 1, 9})}},
    {"sum/fold", {kSizes, kTypes}},
    {"sum/accumulate", {kSizes, kTypes}},
    {"sum/double_buffer",
     {kLongSizes, kTypes, axis("TILE", {128, 4096}), axis("BUFFERS", {1, 2, 4})}},
    {"sum/cores_workspace", {kLongSizes, kTypes, axis("NCORES", {1, 2, 47})}},
    {"sum/cores_atomic", {kLongSizes, kTypes, axis("NCORES", {1, 2, 47})}},
    {"rows/sum", {kRows, kColumns, kTypes}},
    {"rows/max", {kRows, kColumns, kTypes}},
    {"kernels/softmax", {kRows, kColumns, kTypes}},
    {"kernels/rms_norm", {kSizes, kTypes}},
    {"kernels/argmax", {kSizes, kTypes}},
    {"kernels/top_k", {kSizes, kTypes}},
};

std::vector<Params> product(const std::vector<Axis>& axes) {
  std::vector<Params> points{{}};
  for (const Axis& next : axes) {
    std::vector<Params> longer;
    for (const Params& point : points) {
      for (const ParamValue& value : next.values) {
        longer.push_back(point);
        longer.back().push_back({next.name, value});
      }
    }
    points = std::move(longer);
  }
  return points;
}

void expect_right_and_silent(const Result& result) {
  std::string shape = result.program.name;
  for (const Param& param : result.program.params) {
    shape += " -D " + param.name + "=" + to_string(param.value);
  }
  EXPECT_THAT(codes_at_lines(result.diagnostics), IsEmpty()) << shape;
  ASSERT_EQ(result.checks.size(), 1U) << shape;
  EXPECT_TRUE(result.checks[0].agreement.ok) << shape;
}

TEST(Library, IsRightAndSilentOnEveryShapeThatItAdmits) {
  for (const Sweep& sweep : kSweeps) {
    const Expected<Source> source =
        parse_file(VUSIM_SOURCE_DIR "/programs/" + sweep.program + ".vasm");
    expect_right_and_silent(simulate(assemble_parsed(source, {})));
    int admitted = 0;
    for (const Params& point : product(sweep.axes)) {
      const Result result = simulate(assemble_parsed(source, point));
      if (!result.ran && result.diagnostics.at(0).code == Code::Require) continue;
      ++admitted;
      expect_right_and_silent(result);
    }
    EXPECT_GE(admitted, 20) << sweep.program;
  }
}

TEST(Library, HasNoProgramThatIsUntestedOrUnlisted) {
  const std::string readme = file_content(VUSIM_SOURCE_DIR "/programs/README.md");
  std::set<std::string> swept;
  std::set<std::string> found;
  for (const Sweep& sweep : kSweeps) {
    swept.insert(sweep.program);
    EXPECT_THAT(readme, HasSubstr("(" + sweep.program + ".vasm)"));
    const std::string folder = std::filesystem::path(sweep.program).parent_path();
    for (const auto& file :
         std::filesystem::directory_iterator(VUSIM_SOURCE_DIR "/programs/" + folder)) {
      found.insert(folder + "/" + file.path().stem().string());
    }
  }
  EXPECT_EQ(found, swept);
}

Cycles cycles_of(const std::string& program, const Params& params) {
  const Result result = simulate(assemble_shipped(program, params));
  EXPECT_TRUE(result.ok()) << program;
  return result.timing.cycles;
}

TEST(Library, RanksTheThreeSumsAsTheVendorDoes) {
  for (const std::int64_t passes : {1, 100}) {
    const Params params{{"PASSES", passes}};
    const Cycles two_whole = cycles_of("sum256/two_whole.vasm", params);
    EXPECT_LT(cycles_of("sum256/block_whole.vasm", params).count(), two_whole.count());
    EXPECT_LT(two_whole.count(), cycles_of("sum256/three_block.vasm", params).count());
  }
}

TEST(Library, ASecondBufferOverlapsCopiesWithArithmetic) {
  const Cycles single = cycles_of("sum/double_buffer.vasm", {{"BUFFERS", std::int64_t{1}}});
  const Cycles twin = cycles_of("sum/double_buffer.vasm", {{"BUFFERS", std::int64_t{2}}});
  EXPECT_LT(twin.count(), single.count() * 3 / 4);
}

TEST(Library, ArgmaxTakesTheFirstOfATieOrTheFirstNan) {
  constexpr std::int64_t kSize = 20001;  // two runs of whole repeats, and a tail
  for (const double best : {1.0, std::numeric_limits<double>::quiet_NaN()}) {
    Tensor x = Tensor::zeros(DataType::F32, {1, kSize});
    x.set_value(5, 0.5);
    for (const std::int64_t index : {17000, 17001, 20000}) x.set_value(index, best);
    const Result result = simulate(assemble_shipped("kernels/argmax.vasm", {{"N", kSize}}),
                                   {.inputs = {{"x", std::make_shared<Tensor>(x)}}});
    EXPECT_TRUE(result.ok());
    EXPECT_EQ(result.values_of("z")->value(0), 17000);
  }
}

TEST(Library, TopKGivesTheLargestValuesAndTheFirstOfEqualOnes) {
  constexpr std::int64_t kSize = 700;
  Tensor x = Tensor::zeros(DataType::F32, {1, kSize});
  for (const std::int64_t index : {699, 31, 520}) x.set_value(index, 2);
  x.set_value(130, 3);
  const Result result =
      simulate(assemble_shipped("kernels/top_k.vasm", {{"N", kSize}, {"K", std::int64_t{5}}}),
               {.inputs = {{"x", std::make_shared<Tensor>(x)}}});
  const std::array<std::pair<double, double>, 5> expected{
      {{3, 130}, {2, 31}, {2, 520}, {2, 699}, {0, 0}}};
  for (std::int64_t rank = 0; rank < std::ssize(expected); ++rank) {
    EXPECT_EQ(result.values_of("top")->value(rank), expected[rank].first);
    EXPECT_EQ(result.values_of("places")->value(rank), expected[rank].second);
  }
}

}  // namespace
}  // namespace vusim
