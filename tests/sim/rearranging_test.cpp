// Sorting, compaction, listed blocks and the compare register: values, faults and cycles.
#include "sim/chip/cost.h"
#include "tests/sim/value_table.h"

namespace vusim {
namespace {

std::string with_ramps(const std::string& result, const std::string& code) {
  return ".in x ub f32[256] = iota(0, 1)\n.in h ub f16[256] = iota(0, 1)\n"
         ".in b ub u8[512] = iota(0, 0.5)\n.in at ub u32[64] = iota(100, 1)\n"
         ".buf t ub f32[256]\n.buf u ub f32[256]\n.out z ub " +
         result + "\n" + code;
}

TEST(Rearranging, Values) {
  const std::string lists = ".in l ub f32[2, 8] = {9,0, 7,1, 5,2, 3,3,  8,4, 7,5, 1,6, 0,7}\n";
  expect_values({
      {"Sort32 puts the highest first",
       with_ramps("f32[32]", "Sort32 t, x, at\nGatherMaskFixed z, t, pattern=1"),
       {31, 30, 29}},
      {"with its index", with_ramps("u32[128]", "Sort32.f32 z, x[32], at"), {0x427C0000, 131}},
      {"a half's record", with_ramps("u16[128]", "Sort32.f16 z, h, at"), {0x4FC0, 0, 131, 0}},
      {"ties keep their order",
       with_ramps("u32[64]", "Duplicate t, 0\nSort32.f32 z, t, at"),
       {0, 100, 0, 101, 0, 102}},
      {"MrgSort takes the earlier list's tie",
       lists + with_ramps("f32[16]", "MrgSort z, l, 4, l[1, 0], 4"),
       {9, 0, 8, 4, 7, 1, 7, 5, 5, 2, 3, 3, 1, 6, 0, 7}},
      {"and may stop with a list",
       lists + with_ramps("f32[16] = fill(-1)", "MrgSort z, l, 2, l[1, 0], 4, stop=1"),
       {9, 0, 8, 4, 7, 1, -1}},
      {"which its counts tell",
       lists + with_ramps("i32[1]",
                          "MrgSort t, l, 2, l[1, 0], 4, stop=1\nGetMrgSortResult s0\n"
                          "SetValue z, s0"),
       {0x10002}},
      {"four lists repeat",
       with_ramps("f32[16]", "MrgSort z, x, 1, x[2], 1, x[4], 1, x[6], 1, repeat=2"),
       {6, 7, 4, 5, 2, 3, 0, 1, 14, 15}},
      {"GatherMask packs across repeats",
       with_ramps("f32[64]",
                  "SetMaskCount\nSetVectorMask 3\nDuplicate.u16 t, 5\n"
                  "GatherMask z, x, t, repeat=2, bits_rep=0"),
       {0, 2, 64, 66, 0}},
      {"and counts",
       with_ramps("i32[1]",
                  "SetMaskCount\nSetVectorMask 130\nGatherMaskFixed t, x, pattern=4\n"
                  "GetRsvdCnt s0\nSetValue z, s0"),
       {33}},
      {"in normal mode it has no mask",
       with_ramps("f32[64]", "SetVectorMask 0\nGatherMaskFixed z, x, pattern=6"),
       {3, 7, 11}},
      {"Gatherb",
       ".in o ub u32[8] = {64, 0, 0, 0, 0, 0, 0, 0}\n" + with_ramps("f32[64]", "Gatherb z, x, o"),
       {16, 17, 18, 19, 20, 21, 22, 23, 0}},
      {"halves transpose as a tile", with_ramps("f16[256]", "TransDataTo5HD z, h"), {0, 16, 32}},
      {"floats fill two blocks from each lane",
       with_ramps("f32[128]", "TransDataTo5HD z, x"),
       {0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 1}},
      {"bytes move half a block", with_ramps("u8[512]", "TransDataTo5HD z, b, high=src"), {8, 24}},
      {"a lone repeat starts one stride on",
       with_ramps("f32[128]", "TransDataTo5HD z, x, src_rep=1"),
       {8, 16}},
      {"lanes that are off compare as 0",
       with_ramps("u8[16]", "SetVectorMask 12\nCompareToRegister x, x, mode=eq\nGetCmpMask z"),
       {255, 15, 0}},
  });
}

TEST(Rearranging, Findings) {
  const std::string head =
      ".in x ub f32[256]\n.in at ub u32[64] = iota(0, 32)\n.buf t ub f32[256]\n.buf u ub f32[256]\n"
      ".buf few ub f32[8]\n.out z ub f32[8] = fill(0)\n";
  const std::string out = "|PipeBarrier V|DataCopy z, t, bytes=32";
  const std::pair<std::string, std::string> cases[] = {
      {"Sort32 u, x, at|MrgSort t, x, 8, u, 8", "missing-barrier"},
      {"Sort32 u, x, at|MrgSort t, x, 8, u[64], 0", ""},
      {"TransDataTo5HD t, x, dst_blk=2|Abs u, t[16], src_blk=2", "missing-barrier"},
      {"TransDataTo5HD t, x, dst_blk=2|Abs u, t[8], src_blk=2", ""},
      {"GatherMask t, x, at|GetRsvdCnt s0", "missing-flag"},
      {"CompareToRegister x, x|SelectByRegister t, x, x", "missing-barrier"},
      {"Gatherb t, x, at|Abs x, u", "missing-barrier"},
      {"MrgSort x, x[32], 8, x[16], 8", "overlap"},
      {"TransDataTo5HD x, x", ""},
      {"TransDataTo5HD x, x, repeat=2, src_rep=1, dst_rep=16", "overlap"},
      {"GatherMaskFixed x, x, pattern=1, repeat=4", ""},
      {"GatherMaskFixed x[64], x, pattern=1, repeat=2", "overlap"},
      {"GatherMask x[64], x, at, repeat=2, bits_rep=0", "overlap"},
      {"GatherMask few, x, x, repeat=4, bits_rep=0", "out-of-bounds"},
      {"GatherMaskFixed few, x, pattern=1", "out-of-bounds"},
      {"MrgSort t, x, 8, few, 5", "out-of-bounds"},
      {"MrgSort t, x, 8, x[17], 8", "misaligned"},
      {"GatherMaskFixed t[3], x, pattern=1", "misaligned"},
      {"GatherMaskFixed t, x, pattern=0", "range"},
      {"MrgSort t, x, 8, x[16], 8, repeat=2", "range"},
      {"MrgSort t, x, 8", "syntax"},
      {"TransDataTo5HD t, x, t[8], x[8]", "syntax"},
      // One unwritten score could be the highest, but an unwritten index stays with its score.
      {"DataCopy u, x, bytes=96|PipeBarrier V|Sort32 t, u, at" + out, "uninitialised"},
      {"Sort32 t, x, u|PipeBarrier V|GatherMaskFixed t, t, pattern=1" + out, ""},
      {"Sort32 t, x, u" + out, "uninitialised"},
      {"MrgSort t, x, 8, u, 1" + out, "uninitialised"},
      {"SelectByRegister t, x, x" + out, "uninitialised"},
      {"Compare u, x, x|PipeBarrier V|SetCmpMask u|PipeBarrier V|SelectByRegister t, x, x" + out,
       ""},
      {"AddRelu.i32 t, x, x", "unportable"},
      {"Transpose.bf16 t, x", "unportable"},
      {"SetVectorMask 100|Abs t, x|ResetMask", "unportable"},
      {"SetVectorMask 100|Abs.f16 t, x|ResetMask", ""},
  };
  for (const auto& [lines, expected] : cases) {
    std::string text = head + lines;
    std::ranges::replace(text, '|', '\n');
    std::string found;
    for (const Diagnostic& diagnostic : run_text(text).diagnostics) {
      if (diagnostic.code != Code::BankConflict) found += info(diagnostic.code).name;
    }
    EXPECT_EQ(found, expected) << lines;
  }
}

TEST(Rearranging, WorksAtThePublishedRates) {
  const std::pair<std::string, std::int64_t> cases[] = {
      {"Sort32.f32 ub+8192, ub+0, ub+4096, repeat=32", 1024 / 2},
      {"MrgSort.f16 ub+8192, ub+0, 1000, ub+0, 24", 1024 / 2},
      {"GatherMaskFixed.f32 ub+8192, ub+0, pattern=1, repeat=16", 1024 / 32},
      {"GatherMask.f16 ub+8192, ub+0, ub+4096, repeat=8", 1024 / 64},
      {"Gatherb.u32 ub+8192, ub+0, ub+4096, repeat=16", 1024 / 21},
      {"TransDataTo5HD.u8 ub+8192, ub+0, repeat=4", 1024 / 256},
      {"TransDataTo5HD.f32 ub+8192, ub+0, repeat=8", 1024 / 64},
  };
  for (const auto& [line, cycles] : cases) {
    const Op op = assemble_text(line).program.trace.cores.at(0)[0];
    EXPECT_EQ(cost_of(op, default_chip().figures()).working.count(), cycles) << line;
  }
}

TEST(Rearranging, AMacroWithTheNameOfANewerInstructionStillMeansTheMacro) {
  expect_values({{"called above its definition",
                  with_ramps("f32[64]", "add_relu z\n.macro add_relu to\nAddRelu to, x, x\n.end"),
                  {0, 2, 4}}});
}

}  // namespace
}  // namespace vusim
