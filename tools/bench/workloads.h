// The programs that the benchmarks run.
#pragma once

namespace vusim::bench {

// Row sums of MIB MiB in global memory, in double-buffered tiles of 32 KiB.
inline constexpr const char* kStreamingRowSums = R"(
.param T = f32
.param MIB = 64
.param C = 1
.param EXPECT = 0
.cores C
.set E = 256 / sizeof(T)
.set COLUMNS = E * E / 8
.set TILE_ROWS = 32768 / sizeof(T) / COLUMNS
.set TILES = MIB * 32 / C
.in  x      gm T[C * TILES * TILE_ROWS, COLUMNS]
.out z      gm T[C * TILES * TILE_ROWS]
.buf tile   ub T[2, TILE_ROWS * COLUMNS]
.buf blocks ub T[TILE_ROWS * E]
.buf sums   ub T[TILE_ROWS]
.if EXPECT
  .expect z = sum(x, axis=1)
.end
SetMaskCount
.for t = 0, TILES
  .if t >= 2
    WaitFlag V_MTE2, t % 2
  .end
  DataCopy tile[t % 2, 0], x[(CORE * TILES + t) * TILE_ROWS, 0], bytes=32768
  SetFlag  MTE2_V, t % 2
  WaitFlag MTE2_V, t % 2
  SetVectorMask TILE_ROWS * COLUMNS
  BlockReduceSum blocks, tile[t % 2, 0]
  .if t + 2 < TILES
    SetFlag V_MTE2, t % 2
  .end
  PipeBarrier V
  SetVectorMask TILE_ROWS * E
  .if t > 0
    WaitFlag MTE3_V, 0
  .end
  WholeReduceSum sums, blocks
  SetFlag  V_MTE3, 0
  WaitFlag V_MTE3, 0
  DataCopyPad z[(CORE * TILES + t) * TILE_ROWS], sums, bytes=TILE_ROWS * sizeof(T)
  .if t + 1 < TILES
    SetFlag MTE3_V, 0
    PipeBarrier V
  .end
.end
SetMaskNorm
ResetMask
)";

// N instructions on each of C cores: dependent one-repeat Adds, each followed by its barrier.
// They read ROWS rows in turn. A trace stores a recurring operation once; 750 rows are too many for
// that, which is the worst case.
inline constexpr const char* kSmallInstructions = R"(
.param N = 1000000
.param C = 1
.param ROWS = 64
.cores C
.in  x ub f32[ROWS, 64]
.out z ub f32[64] = fill(0)
.for i = 0, N / 2
  Add z, x[i % ROWS, 0], z
  PipeBarrier V
.end
)";

// Block + Whole over N floats; the parameter LOW changes the data, to make a sweep long.
inline constexpr const char* kSmallSum = R"(
.param N = 256
.param LOW = 0
.in  x   ub f32[N] = random(LOW, LOW + 1)
.buf tmp ub f32[ceil_div(N, 8)]
.out z   ub f32[1]
.expect z = sum(x)
SetMaskCount
SetVectorMask N
BlockReduceSum tmp, x
PipeBarrier V
SetVectorMask ceil_div(N, 8)
WholeReduceSum z, tmp
PipeBarrier V
SetMaskNorm
ResetMask
)";

}  // namespace vusim::bench
