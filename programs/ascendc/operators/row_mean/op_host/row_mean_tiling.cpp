// Shares the rows among the cores. A row must fit the Unified Buffer twice, and once more as
// floats.
#include "row_mean_tiling.h"

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

static ge::graphStatus tile_row_mean(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const int64_t longest = ub_bytes / (4 * sizeof(float));

  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
  const int64_t rows = shape.GetShapeSize() / columns;
  OP_CHECK_IF(columns > longest, OP_LOGE(context, "a row may have %ld elements", longest),
              return ge::GRAPH_FAILED);
  const int64_t rows_per_core = Ops::Base::CeilDiv<int64_t>(rows, platform.GetCoreNumAiv());

  RowMeanTiling tiling;
  tiling.set_rows(rows);
  tiling.set_columns(columns);
  tiling.set_rows_per_core(rows_per_core);
  tiling.set_factor(*context->GetAttrs()->GetFloat(0) / columns);
  gert::TilingData* data = context->GetRawTilingData();
  tiling.SaveToBuffer(data->GetData(), data->GetCapacity());
  data->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(Ops::Base::CeilDiv(rows, rows_per_core));
  context->SetTilingKey(context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT ? 0 : 1);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(RowMean).Tiling(tile_row_mean);

}  // namespace optiling
