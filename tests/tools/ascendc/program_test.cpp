// Whole programs: the shipped kernels, a host program, and the command lines of `cc` and its apps.
#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "isa/io/data_file.h"
#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

nlohmann::json run_assembly(Words arguments) {
  arguments.insert(arguments.begin(), {"run", "--json"});
  return nlohmann::json::parse(run_vusim(arguments).out);
}

std::vector<double> numbers_in(const std::string& path) {
  std::istringstream text(file_content(path));
  std::vector<double> numbers;
  for (double number = 0; text >> number;) numbers.push_back(number);
  return numbers;
}

TEST(ShippedKernels, TheThreeSumsMatchTheirAssembly) {
  const App app({"programs/ascendc/sum256.asc", "--kernel", "block_whole", "--kernel", "two_whole",
                 "--kernel", "three_block"});
  for (Words arguments : {Words{"block_whole", "tmp=f32[32]"}, Words{"two_whole", "tmp=f32[4]"},
                          Words{"three_block", "t1=f32[32]", "t2=f32[4]"}}) {
    const nlohmann::json assembly = run_assembly({"sum256/" + arguments.front(), "--seed", "7"});
    arguments.insert(arguments.begin(),
                     {"x=f32[256]=random(-1,1)", "z=f32[1]", "--seed", "7", "--kernel"});
    const AppRun run = app.run(arguments, "--werror --set scalar.step=0");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.launch()["outputs"]["z"], assembly.at("outputs").at("z"));
    EXPECT_EQ(run.launch()["cycles"], assembly.at("cycles"));
    EXPECT_EQ(run.launch()["instructions"], assembly.at("instructions"));
  }
}

TEST(ShippedKernels, RowSumIsRightAndTheSameEveryTime) {
  const App app({"programs/ascendc/row_sum.asc"});
  const AppRun run = app.run({}, "--werror --vasm sum.vasm --html sum.html --trace sum.trace");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, "all row sums are right\n");
  EXPECT_THAT(run.err, AllOf(HasSubstr("on 8 cores"), HasSubstr("ReduceSum(sums[row]"),
                             HasSubstr("C++ on S")));
  EXPECT_EQ(app.run().report, run.report);
  EXPECT_THAT(file_content(app.folder.path("sum.html")), HasSubstr("xDevice"));
  EXPECT_THAT(file_content(app.folder.path("sum.trace")), HasSubstr("MTE2"));

  const nlohmann::json replay = run_assembly({app.folder.path("sum.vasm")});
  EXPECT_EQ(replay["ok"], true);
  const AppRun without_cpp = app.run(
      {},
      "--set scalar.step=0 --set scalar.view=0 --set scalar.queue_call=0 --set scalar.set_up=0");
  EXPECT_EQ(replay["cycles"], without_cpp.launch()["cycles"]);
}

TEST(ShippedKernels, SoftmaxMatchesItsFormula) {
  constexpr int kRows = 5;
  constexpr int kColumns = 203;
  const App app({"programs/ascendc/softmax.asc"});
  Tensor x = Tensor::zeros(DataType::F32, {kRows, kColumns, true});
  std::vector<double> sums(kRows);
  for (int index = 0; index < x.size(); ++index) {
    x.set_value(index, 100 + 4 * std::sin(index));
    sums[index / kColumns] += std::exp(x.value(index));
  }
  ASSERT_FALSE(write_npy(app.folder.path("x.npy"), x));
  const AppRun run = app.run({"--cores", "3", "--in", "x=x.npy", "y=f32[5,203]", "rows=5",
                              "columns=203", "--out", "y=y.txt"});
  EXPECT_EQ(run.status, 0) << run.err;
  const std::vector<double> y = numbers_in(app.folder.path("y.txt"));
  ASSERT_EQ(y.size(), x.size());
  for (int index = 0; index < x.size(); ++index) {
    EXPECT_NEAR(y[index] * sums[index / kColumns] / std::exp(x.value(index)), 1, 1e-5);
  }
}

const App& rms_norm_app() {
  static const App app({"programs/ascendc/rms_norm.asc"});
  return app;
}

TEST(ShippedKernels, RmsNormMatchesItsFormula) {
  const App& app = rms_norm_app();
  // Halves this large have squares that a half cannot hold.
  const AppRun run =
      app.run({"--cores", "2", "x=f16[3,2]={300,400,-6,8,0,0}", "gamma=f16[2]={1,2}", "y=f16[3,2]",
               "tiling=u32:3,2,f32:1e-6", "--out", "y=y.txt", "--werror"});
  EXPECT_EQ(run.status, 0) << run.err;
  const double unit = std::sqrt(2) / 5;
  EXPECT_THAT(
      numbers_in(app.folder.path("y.txt")),
      ::testing::Pointwise(::testing::DoubleNear(2e-3),
                           std::vector<double>{3 * unit, 8 * unit, -3 * unit, 8 * unit, 0, 0}));
}

TEST(KernelCommandLine, NamesAFileThatTheKernelReadsAsAnotherType) {
  const App& app = rms_norm_app();
  const auto run = [&](DataType type, Words more = {}) {
    EXPECT_FALSE(write_npy(app.folder.path("x.npy"), Tensor::zeros(type, {3, 2, true})));
    more.insert(more.end(), {"--in", "x=x.npy", "gamma=f16[2]={1,2}", "y=f16[3,2]",
                             "tiling=u32:3,2,f32:1e-6", "--werror"});
    return app.run(more);
  };
  const AppRun floats = run(DataType::F32);
  EXPECT_EQ(floats.status, 2);
  EXPECT_THAT(floats.err,
              AllOf(HasSubstr("x is given as f32, but the kernel reads its bytes as f16"),
                    HasSubstr("'x=f16[3, 2]'")));
  EXPECT_THAT(run(DataType::I64).err, HasSubstr("reads its bytes as f16 [lossy]"));
  EXPECT_EQ(run(DataType::F32, {"x=f16[3, 2]"}).status, 0);
  EXPECT_EQ(run(DataType::U16).status, 0);
  const AppRun generated = rms_norm_app().run(
      {"x=f32[8]=fill(1)", "gamma=f16[8]=fill(1)", "y=f16[8]", "tiling=u32:1,8,f32:1e-6"});
  EXPECT_THAT(generated.err, HasSubstr("reads its bytes as f16 [lossy]"));
  EXPECT_THAT(run(DataType::F16, {"--out", "y=x.npy"}).err, HasSubstr("would overwrite"));
}

TEST(KernelCommandLine, RefusesWhatDoesNotFitTheKernel) {
  const App& app = rms_norm_app();
  const std::pair<Words, const char*> cases[] = {
      {{}, "parameter tiling has no value"},
      {{"tilling=u32:1"}, "did you mean tiling?"},
      {{"tiling=u32:-1"}, "'-1' is no value of its type"},
      {{"tiling=i8:128"}, "'128' is no value of its type"},
      {{"tiling=1,2"}, "has no known type"},
      {{"tiling=f33[2]"}, "tiling=f33[2]: "},
      {{"tiling=" + std::string(90'000, 'f') + "[2]"}, "tiling=fff"},
      {{"--in", "tiling=absent.bin"}, "absent.bin"},
      {{"tiling=null", "--out", "z=z.bin"}, "no parameter 'z'"},
      {{"tiling=null", "--cores", "0"}, "--cores cannot be '0'"},
      {{"tiling=null", "--kernel", "other"}, "give --kernel one of rms_norm"},
  };
  for (const auto& [extra, phrase] : cases) {
    Words arguments{"x=f16[8]", "gamma=f16[8]", "y=f16[8]"};
    arguments.insert(arguments.end(), extra.begin(), extra.end());
    const AppRun run = app.run(arguments);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(phrase));
    EXPECT_EQ(run.report["ok"], false);
  }
  EXPECT_THAT(app.run({"--help"}).out, HasSubstr("Parameters of rms_norm:\n  x "));
  EXPECT_THAT(app.run({}, "--chips 910b").err,
              AllOf(HasSubstr("VUSIM_OPTIONS"), HasSubstr("did you mean --chip?")));
}

TEST(HostProgram, LaunchesInEveryWayAndSurvivesAFailedLaunch) {
  const std::string folder = kTestKernels;
  const App app({folder + "host.asc", folder + "tiled_kernel.asc", "--tiling",
                 folder + "host_tiling.inc", "-DFACTOR=3"});
  const AppRun good = app.run({}, "-q --csv lines.csv");
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.err, "");
  EXPECT_EQ(good.out,
            "block 0 of 2: 1.5\nblock 1 of 2: 1.5\n"
            "DumpTensor: desc=7, core=0, addr=0x0, data_type=f32, position=gm\n[18, 18]\n"
            "key 2: 42\n");
  ASSERT_EQ(good.report["launches"].size(), 5);
  EXPECT_EQ(good.launch(1)["program"], "kernels::scale<float, 3>");
  EXPECT_THAT(file_content(app.folder.path("lines.2.csv")), HasSubstr("Muls"));

  const AppRun bad = app.run({"fail"}, "-q");
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.err,
              AllOf(HasSubstr("a launch cannot have 0 blocks"),
                    HasSubstr("aclrtDestroyStream refuses a null argument"),
                    HasSubstr("points outside all device memory"),
                    HasSubstr("aclrtMemcpy touches 4096 bytes"), HasSubstr("belongs in a kernel")));
  EXPECT_EQ(bad.out, "the stream reports the fault once\n");
  EXPECT_EQ(bad.report["ok"], false);
}

TEST(Compiling, NamesWhatIsWrongAndWritesNothing) {
  const TempDir folder;
  const std::pair<const char*, const char*> cases[] = {
      {"#include \"kernel_operator.h\"\n__global__ void k() {\n  AscendC::Mmad();\n}\n",
       "k; $(x).asc:3: error: vusim has no AscendC::Mmad"},
      {"template <class T> __global__ void k(T) {}\n", "--kernel 'sum<float>'"},
      {"int main() {\n  k<<<1>>(2);\n}\n", ".asc:2: error: this launch cannot be read"},
  };
  for (const auto& [source, phrase] : cases) {
    const ProcessResult result =
        run_cc({folder.write("k; $(x).asc", source), "-o", folder.path("app")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(phrase));
    EXPECT_FALSE(std::filesystem::exists(folder.path("app")));
  }
  const std::string source = folder.write("main.asc", "int main() {}\n");
  EXPECT_THAT(run_cc({source, "-o", source}).err, HasSubstr("would overwrite a program"));
  EXPECT_THAT(run_cc({folder.path("absent.asc")}).err, HasSubstr("no such file"));
  EXPECT_THAT(run_vusim({"cc", source}, {.environment = {"CXX=" + folder.path("absent")}}).err,
              HasSubstr("cannot run the compiler"));
}

}  // namespace
}  // namespace vusim
