// Key 0 sums floats as they are, and key 1 widens halves first.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void row_mean(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                               GM_ADDR tiling) {
  GET_TILING_DATA(shape, tiling);
  GlobalTensor<DTYPE_X> xGm;
  GlobalTensor<float> yGm;
  xGm.SetGlobalBuffer((__gm__ DTYPE_X*)x);
  yGm.SetGlobalBuffer((__gm__ float*)y);
  const DataCopyExtParams oneRow(1, shape.columns * sizeof(DTYPE_X), 0, 0, 0);

  TPipe pipe;
  TQue<TPosition::VECIN, 1> rowQueue;
  TQue<TPosition::VECOUT, 1> meanQueue;
  TBuf<> wide;
  pipe.InitBuffer(rowQueue, 2, oneRow.blockLen);
  pipe.InitBuffer(meanQueue, 2, ONE_BLK_SIZE);
  pipe.InitBuffer(wide, shape.columns * sizeof(float));
  const LocalTensor<float> work = wide.Get<float>();

  const uint32_t first = GetBlockIdx() * shape.rows_per_core;
  for (uint32_t row = first; row < min(first + shape.rows_per_core, shape.rows); ++row) {
    LocalTensor<DTYPE_X> values = rowQueue.AllocTensor<DTYPE_X>();
    DataCopyPad(values, xGm[row * shape.columns], oneRow, {});
    rowQueue.EnQue(values);

    values = rowQueue.DeQue<DTYPE_X>();
    LocalTensor<float> mean = meanQueue.AllocTensor<float>();
#if TILING_KEY_VAR == 0
    ReduceSum(mean, values, work, shape.columns);
#else
    Cast(work, values, RoundMode::CAST_NONE, shape.columns);
    ReduceSum(mean, work, work, shape.columns);
#endif
    rowQueue.FreeTensor(values);
    Muls(mean, mean, shape.factor, 1);
    meanQueue.EnQue(mean);

    mean = meanQueue.DeQue<float>();
    DataCopyPad(yGm[row], mean, DataCopyExtParams(1, sizeof(float), 0, 0, 0));
    meanQueue.FreeTensor(mean);
  }
}
