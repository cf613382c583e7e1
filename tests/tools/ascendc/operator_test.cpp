// The host interface, by an operator whose tiling data tells what its tiling function was given.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/tools/ascendc/compiled.h"

namespace vusim {
namespace {

constexpr const char* kProbeHost = R"(#include "atvoss/elewise/elewise_tiling.h"
#include "graph/operator_reg.h"
#include "op_host/tiling_base_class.h"
#include "tiling/tiling_api.h"
#include "util/fp16.h"
namespace ge { REG_OP(Index).INPUT(x, TensorType({DT_FLOAT16})).OP_END_FACTORY_REG(Index) }
constexpr uint32_t ONE_BLK_SIZE = 7;  // a kernel's name, which host code may have for itself
using namespace AscendC;
ge::graphStatus later_chip(Ops::Base::ElewiseBaseTiling&);
ge::graphStatus is_supported(const ge::Operator& op, ge::AscendString&) {
  return op.GetInputDesc("x").GetShape().GetDimNum();
}
struct ForLaterChips { virtual ge::graphStatus Run(); };
BEGIN_TILING_DATA_DEF(Data)
TILING_DATA_FIELD_DEF(float, format) TILING_DATA_FIELD_DEF(float, scratch)
TILING_DATA_FIELD_DEF(float, first) TILING_DATA_FIELD_DEF(float, cores)
END_TILING_DATA_DEF
struct Steps : Ops::Base::TilingBaseClass {
  using TilingBaseClass::TilingBaseClass;
  ge::graphStatus GetShapeAttrsInfo() override { x = context_->GetInputTensor(0); return 0; }
  ge::graphStatus GetPlatformInfo() override { return context_->SetBlockDim(1); }
  bool IsCapable() override { return x->GetShapeSize() < 100; }
  ge::graphStatus DoOpTiling() override {
    if (later) return ForLaterChips().Run();
    data.SetDataPtr(context_->GetRawTilingData()->GetData());
    data.set_format(x->GetStorageFormat());
    return 0;
  }
  ge::graphStatus DoLibApiTiling() override {
    data.set_scratch(GetSoftMaxMinTmpSize(ge::Shape({1, 65}), 4, false) + ONE_BLK_SIZE);
    return 0;
  }
  ge::graphStatus GetWorkspaceSize() override { return 0; }
  ge::graphStatus PostTiling() override {
    context_->GetRawTilingData()->SetDataSize(data.GetDataSize());
    data.set_first(*x->GetData<Ops::Base::fp16_t>());
    data.set_cores(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
    return 0;
  }
  uint64_t GetTilingKey() const override { return 5; }
  const gert::Tensor* x;
  bool later = false;
  Data data;
};
struct Index : ops::OpDef {
  explicit Index(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT16}).Format({ge::FORMAT_NCDHW, ge::FORMAT_NHWC});
    Output("y").DataType({ge::DT_FLOAT}).InitValue({ops::ScalarType::FLOAT32, 9});
    AICore().SetCheckSupport(is_supported).SetTiling([](gert::TilingContext* context) {
      return Steps(context).DoTiling();
    });
  }
};
OP_ADD(Index);
)";

// The C library has two of its names too.
constexpr const char* kProbeKernel = R"(#include "kernel_operator.h"
constexpr int64_t INT_MAX = 4;
struct Told { float values[INT_MAX]; };
#ifdef __CCE_KT_TEST__
template <int kMode>
#else
extern "C"
#endif
__global__ void index(GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Told, told, tiling);
  if (TILING_KEY_IS(5)) memcpy(y, &told, sizeof told);
})";

TEST(Operator, ATilingClassSeesFormatsDataAndTheLibrarysSizes) {
  const TempDir work;
  for (const char* part : {"index/op_host", "index/op_kernel"})
    std::filesystem::create_directories(work.path(part));
  work.write("index/op_host/index.cpp", kProbeHost);
  work.write("index/op_kernel/index.cpp", kProbeKernel);
  const std::string program = work.write("p.vasm",
                                         ".param N = 2\n.in x gm f16[1, 2, 2, N] = fill(1.5)\n"
                                         ".out y gm f32[5]\n.operator \"index\", x, y\n");
  const ProcessOptions options{.environment = {"CXX=" VUSIM_CXX, "XDG_CACHE_HOME=" + work.path()}};
  const nlohmann::json run =
      nlohmann::json::parse(run_vusim({"run", program, "--json"}, options).out);
  // NHWC, the scratch of a row of 65 floats and 7, the data, the cores, and what the output starts
  // with.
  EXPECT_EQ(run.at("outputs").at("y"), nlohmann::json({1, (8 + 65) * 4 + 256 + 7, 1.5, 48, 9}))
      << run.at("diagnostics");
  EXPECT_THAT(run_vusim({"run", program, "-DN=25"}, options).err,
              testing::HasSubstr("refuses this shape"));
  work.write("index/op_kernel/index.cpp", "template <int kMode> __global__ void index() {}");
  EXPECT_THAT(run_vusim({"run", program}, options).err,
              testing::HasSubstr("no instance of index has the tiling key 5"));
}

}  // namespace
}  // namespace vusim
