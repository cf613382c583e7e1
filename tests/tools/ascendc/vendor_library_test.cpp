// --vendor-library, with a made-up checkout in the vendor's layout whose Lgamma only scales.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

using ::testing::HasSubstr;

class Checkout {
 public:
  explicit Checkout(int factor) {
    add("include/basic_api/kernel_tensor.h",
        "#ifndef THEIR_TENSOR\n#define THEIR_TENSOR\n#error not replaced\n#endif\n");
    add("impl/basic_api/utils/kernel_utils_struct_confusion_pad.h", "");
    add("impl/basic_api/utils/kernel_utils_struct_norm_sort.h", "");
    add("include/adv_api/math/lgamma_tilingdata.h",
        "BEGIN_TILING_DATA_DEF(LgammaTiling) TILING_DATA_FIELD_DEF(float, factor); "
        "END_TILING_DATA_DEF;");
    add("include/adv_api/kernel_api.h", R"(
#include "../basic_api/kernel_tensor.h"
namespace AscendC {
struct SoftMaxShapeInfo {};  // would clash with that of vusim's library
inline void Lgamma(const LocalTensor<float>& x, LgammaTiling tiling) { Muls(x, x, tiling.factor, 8); }
})");
    add("include/adv_api/tiling_api.h", "void LgammaTilingFunc(LgammaTiling&);\n");
    add("impl/adv_api/tiling/math/lgamma.cpp",
        "int GetLgammaTmpSize();\n"
        "void LgammaTilingFunc(LgammaTiling& tiling) { tiling.factor = GetLgammaTmpSize(); }\n");
    add("impl/adv_api/tiling/math/size.cpp",
        "int32_t GetLgammaTmpSize() { return " + std::to_string(factor) + "; }\n");
    add("impl/adv_api/tiling/math/unused.cpp", "void GetSinTmpSize() { not compiled }\n");
  }

  TempDir folder;

 private:
  void add(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(folder.path(name)).parent_path());
    folder.write(name, text);
  }
};

constexpr const char* kScalingKernel = R"(#include "kernel_operator.h"
#ifdef VUSIM_VENDOR_LIBRARY
#include "include/adv_api/tiling_api.h"
#endif
using namespace AscendC;
__global__ __vector__ void scale(GlobalTensor<float> z) {
  const LocalTensor<float> x(TPosition::VECCALC, 0, 8);
  Duplicate(x, 1.0F, 8);
  LgammaTiling tiling;
  LgammaTilingFunc(tiling);
  Lgamma(x, tiling);
  PipeBarrier<PIPE_ALL>();
  DataCopy(z, x, 8);
})";

TEST(VendorLibrary, RunsTheCheckoutsCallsAndHostFunctions) {
  const Checkout twice(2);
  const Checkout thrice(3);
  const TempDir work;
  const ProcessOptions options{.environment = {"CXX=" VUSIM_CXX, "XDG_CACHE_HOME=" + work.path(),
                                               "VUSIM_VENDOR_LIBRARY=" + twice.folder.path()}};
  const std::string kernel = work.write("k.asc", kScalingKernel);
  const ProcessResult by_variable =
      run_vusim({"run", kernel, "z=f32[8]", "--expect", "z=2"}, options);
  EXPECT_EQ(by_variable.status, 0) << by_variable.err;
  // The option overrides the variable, and what was compiled for that is not used again.
  const ProcessResult by_option = run_vusim(
      {"run", kernel, "z=f32[8]", "--expect", "z=3", "--vendor-library", thrice.folder.path()},
      options);
  EXPECT_EQ(by_option.status, 0) << by_option.err;
}

TEST(VendorLibrary, AnOperatorsTilingCallsTheCheckoutsHostFunctions) {
  const Checkout thrice(3);
  const TempDir work;
  for (const char* part : {"tan/op_host", "tan/op_kernel"})
    std::filesystem::create_directories(work.path(part));
  work.write("tan/op_host/tan.cpp", R"(#include "tiling/tiling_api.h"
struct Tan : ops::OpDef {
  explicit Tan(const char* name) : OpDef(name) {
    Output("z").DataType({ge::DT_FLOAT});
    AICore().SetTiling([](gert::TilingContext* context) {
      LgammaTilingFunc(*context->GetTilingData<LgammaTiling>());
      return context->SetBlockDim(1);
    });
  }
};
OP_ADD(Tan);)");
  work.write("tan/op_kernel/tan.cpp", R"(#include "kernel_operator.h"
static_assert(INT_MAX == 0x7FFFFFFF);
__global__ void tan(GM_ADDR z, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(LgammaTiling, data, tiling);
  *reinterpret_cast<float*>(z) = data.factor;
})");
  const ProcessResult run = run_vusim(
      {"run", work.write("p.vasm", ".out z gm f32[1]\n.expect z = 3\n.operator \"tan\", z\n"),
       "--vendor-library", thrice.folder.path()},
      {.environment = {"CXX=" VUSIM_CXX, "XDG_CACHE_HOME=" + work.path()}});
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST(VendorLibrary, ErrorsNameTheOption) {
  const TempDir work;
  const std::string kernel = work.write("k.asc", kScalingKernel);
  const ProcessResult without = run_cc({kernel, "-o", work.path("app")});
  EXPECT_NE(without.status, 0);
  EXPECT_THAT(without.err, HasSubstr("k.asc:11: error: vusim has no AscendC::Lgamma "));
  EXPECT_THAT(without.err, HasSubstr("give --vendor-library"));
  const ProcessResult wrong = run_cc({kernel, "--vendor-library", work.path()});
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("no checkout of asc-devkit"));
}

}  // namespace
}  // namespace vusim
