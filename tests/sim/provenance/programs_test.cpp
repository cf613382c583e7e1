// The shipped programs pass validation, and their mutants do not.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "tests/sim/provenance/support.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using testing::HasSubstr;

constexpr const char* kLibrary = VUSIM_SOURCE_DIR "/programs/";

Params sized(std::int64_t n, DataType type) {
  return {{"N", n}, {"C", n}, {"R", std::int64_t{3}}, {"T", type}, {"NCORES", std::int64_t{5}}};
}

Result validate_edited(const std::string& program, std::string_view from, std::string_view to,
                       const Params& params) {
  return validate(assemble_text(edited(file_content(kLibrary + program), from, to), params));
}

TEST(ValidateLibrary, EveryProgramPassesAtItsOwnShape) {
  int passed = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(kLibrary)) {
    const std::string path = file.path().string().substr(std::string_view(kLibrary).size());
    const bool is_faulty = path.starts_with("faults/") && !path.ends_with("-fixed.vasm");
    const bool is_for_mending =
        path.ends_with("/exercise.vasm") || path.starts_with("lessons/9-bugs/");
    if (!path.ends_with(".vasm") || is_faulty || path.starts_with("measured/") ||
        path.starts_with("ascendc/") || is_for_mending) {
      continue;
    }
    EXPECT_EQ(errors_of(validate(assemble_shipped(path))), "") << path;
    ++passed;
  }
  EXPECT_GE(passed, 40);
}

TEST(ValidateLibrary, RaisesNoFalseAlarmAtAwkwardShapes) {
  for (const char* program :
       {"sum/accumulate", "sum/chain", "sum/cores_atomic", "sum/cores_workspace",
        "sum/double_buffer", "sum/fold", "rows/max", "rows/sum", "kernels/argmax",
        "kernels/rms_norm", "kernels/softmax"}) {
    for (const DataType type : {DataType::F16, DataType::F32}) {
      for (const std::int64_t n : {1, 2, 9, 64, 129, 1000, 2039}) {
        EXPECT_EQ(
            errors_of(validate(assemble_shipped(program + std::string(".vasm"), sized(n, type)))),
            "")
            << program << " " << n << " " << name_of(type);
      }
    }
  }
}

TEST(ValidateLibrary, FindsOneHalfAmongMillionsThroughManyCores) {
  const Params shape{{"N", std::int64_t{4'000'001}}, {"T", DataType::F16}};
  for (const char* program : {"sum/cores_atomic.vasm", "sum/cores_workspace.vasm"}) {
    EXPECT_EQ(errors_of(validate(assemble_shipped(program, shape))), "");
    EXPECT_EQ(errors_of(validate_edited(program, "min(N,", "min(N - 1,", shape)),
              "mismatch: x[4000000] never reaches z\n");
    EXPECT_EQ(errors_of(validate_edited(program, "1) * SHARE", "1) * SHARE + (CORE == 0)", shape)),
              "mismatch: x[83456] reaches z twice\n");
  }
}

TEST(ValidateLibrary, FindsOneHalfMissingFromAnInnerReduction) {
  EXPECT_THAT(errors_of(validate_edited(
                  "kernels/rms_norm.vasm", "WholeReduceSum z, z, accumulate=1",
                  "SetVectorMask N - 1\nWholeReduceSum z, z, accumulate=1\nSetVectorMask N",
                  sized(20000, DataType::F16))),
              HasSubstr("x[19999] has the wrong effect on z"));
  EXPECT_THAT(
      errors_of(validate_edited("kernels/softmax.vasm", "SetVectorMask C",
                                "SetVectorMask C - 1 + take_max", sized(4000, DataType::F16))),
      HasSubstr("x[0, 3999] has the wrong effect on z; in all, 3 inputs"));
}

TEST(ValidateLibrary, FindsAnArgmaxThatSkipsOrMisnumbersItsTail) {
  const Params shape = sized(4099, DataType::F32);
  EXPECT_THAT(
      errors_of(validate_edited("kernels/argmax.vasm", "Mask N % E", "Mask N % E - 1", shape)),
      HasSubstr("x[4098] never reaches z"));
  EXPECT_THAT(errors_of(validate_edited("kernels/argmax.vasm", "first + s3", "s3", shape)),
              HasSubstr("x[4096] has the wrong effect on z"));
}

TEST(Validate, FindsAnArgmaxThatTakesTheLaterOfEqualRows) {
  const auto errors =
      [](const std::string& mode) {
        return errors_of(validate(assemble_text(R"(.in x ub f32[2, 64]
.buf row ub f32[64]
.buf keep ub u8[32]
.out z ub i32[64]
.expect z = argmax(x, axis=0)
Duplicate row, 0
Compare keep, x[0, 0], x[1, 0], mode=)" + mode + R"(
PipeBarrier V
SelectScalar row, keep, row, 1
PipeBarrier V
Cast z, row, round=rint
)"),
                                  {}));
      };
  EXPECT_THAT(errors("gt"), HasSubstr("on data with ties"));
  EXPECT_EQ(errors("ge"), "");
}

TEST(Validate, WarnsOfACastThatBiasesItsResults) {
  const auto findings = [](const std::string& mode) {
    return codes_at_lines(validate(assemble_text(R"(.in x ub f16[64] = random(0.5, 100)
.buf wide ub f32[64]
.out z ub f16[64]
.expect z = sqrt(x)
Cast wide, x
PipeBarrier V
Sqrt wide, wide
PipeBarrier V
Cast z, wide, round=)" + mode))
                              .diagnostics);
  };
  for (const char* mode : {"ceil", "floor", "trunc"}) {
    EXPECT_THAT(findings(mode), testing::ElementsAre("lossy@9")) << mode;
  }
  for (const char* mode : {"rint", "round", "odd"}) {
    EXPECT_THAT(findings(mode), testing::IsEmpty()) << mode;
  }
}

// As `--vasm` writes it: the kernel read x[0] = 2, and its C++ passed that on.
TEST(Validate, TriesNoOtherDataOnAnExportedLaunchsScalars) {
  const std::string exported = R"(.in x ub f32[64] = iota(2, 1)
.in w ub f32[64]
.out z ub f32[64]
.expect z = w * min(x)
GetValue s31, x
Muls z, w, 2.0
)";
  const Result result = validate(assemble_text(exported));
  EXPECT_EQ(errors_of(result), "");
  EXPECT_THAT(result.gaps, testing::ElementsAre(HasSubstr("scalars as constants")));
  EXPECT_NE(errors_of(validate(assemble_text(edited(exported, "2.0", "3.0")))), "");
}

struct Mutation {
  const char* program;
  const char* expression;  // a count or an offset, to which a small number is added
  std::int64_t step;
};

// Every one of these changes which elements are reduced. Hazards are left unchecked, and bytes that
// nothing wrote are 0, so only the values can give a mutant away.
TEST(ValidateLibrary, CatchesSeededSlipsInCountsAndOffsets) {
  const std::vector<Mutation> mutations{
      {"sum/fold.vasm", "SetVectorMask left - lower", -1},
      {"sum/fold.vasm", "Add x, x, x[lower", -16},
      {"sum/fold.vasm", ".set left = lower", -1},
      {"sum/chain.vasm", ".set left = N", -1},
      {"sum/cores_atomic.vasm", "SetVectorMask count", -1},
      {"sum/cores_atomic.vasm", ".for first = CORE * SHARE", 1},
      {"sum/cores_workspace.vasm", ".set end = min(N, (CORE + 1) * SHARE", 1},
      {"sum/cores_workspace.vasm", "SetVectorMask CORES", -1},
      {"rows/max.vasm", "SetVectorMask min(E, C - c)", -1},
      {"rows/max.vasm", "SetVectorMask min(E, C)", -1},
      {"kernels/argmax.vasm", "min(255, whole - r)", -1},
      {"kernels/softmax.vasm", "SetVectorMask PIECES", -1},
  };
  std::mt19937 random(4);
  for (const Mutation& mutation : mutations) {
    for (int trial = 0; trial < 6; ++trial) {
      const auto n = static_cast<std::int64_t>(1 + random() % 8) * 128 + 2600 +
                     static_cast<std::int64_t>(random() % 50);
      const std::string change =
          " + " + std::to_string(mutation.step * static_cast<std::int64_t>(1 + random() % 3));
      const std::string text = edited(file_content(kLibrary + std::string(mutation.program)),
                                      mutation.expression, mutation.expression + change);
      EXPECT_THAT(
          errors_of(validate(assemble_text(text, sized(n, DataType::F16)), {.check = false})),
          HasSubstr("mismatch: x["))
          << mutation.program << ": " << mutation.expression << change << " at " << n;
    }
  }
}

}  // namespace
}  // namespace vusim
