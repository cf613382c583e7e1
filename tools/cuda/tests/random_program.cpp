#include "tools/cuda/tests/random_program.h"

#include <random>
#include <vector>

#include "tools/cuda/serve/text.h"

namespace vusim::reference {
namespace {

constexpr unsigned kRandomBytes = 8192;
// Valid offsets for Gatherb lie beyond all that a program writes.
constexpr unsigned kOffsetsAt = 4 * kRandomBytes;
constexpr unsigned kOffsets = 32;

// Instructions that share their types, each type as DESTINATION<SOURCE or one name for both.
struct Kind {
  const char* names;
  const char* types;
};

constexpr Kind kKinds[] = {
    {"PairReduceSum BlockReduceSum BlockReduceMax BlockReduceMin", "f16 f32"},
    {"WholeReduceSum WholeReduceMax WholeReduceMin", "f16 f32"},
    {"Add Sub Mul Max Min Adds Muls Maxs Mins AddRelu SubRelu", "f16 f32 i16 i32"},
    {"Div FusedMulAdd Abs Exp Ln Sqrt Rsqrt Reciprocal Relu LeakyRelu", "f16 f32"},
    {"MulAddDst Axpy", "f16 f32 f32<f16"},
    {"And Or Not ShiftLeft ShiftRight Transpose", "i16 u16"},
    {"Duplicate Brcb Copy Compare CompareScalar Select SelectScalar", "f16 f32"},
    {"CompareToRegister SelectByRegister GetCmpMask SetCmpMask", "f16 f32"},
    {"Gatherb GatherMask GatherMaskFixed GetRsvdCnt", "u16 f32"},
    {"TransDataTo5HD", "u8 f16 i32"},
    {"Sort32 MrgSort GetMrgSortResult", "f16 f32"},
    {"DataCopy DataCopyPad SetValue GetValue GetAccVal GetReduceMaxMinCount", "i8 f16 f32"},
    {"Cast", "f16<f32 bf16<f32 f32 i16<f32 i32<f32 i64<f32 f32<f16 i16<f16 i32<f16 i8<f16 u8<f16"},
    {"Cast", "i4<f16 f32<bf16 i32<bf16 f16<i4 f16<u8 f16<i16 f32<i32 f16<i32 f32<i64 i32<i64"},
};

class ProgramWriter {
 public:
  explicit ProgramWriter(uint64_t seed) : random_(seed) {}

  std::string write(int instructions) {
    text_ = "vusim-cuda 1 replay\nwrite at=ub:0 raw=" + std::to_string(kRandomBytes) + "\n";
    for (unsigned i = 0; i < kRandomBytes; ++i) text_ += static_cast<char>(random_());
    text_ += "write type=u32 at=ub:" + std::to_string(kOffsetsAt);
    add_list("values", kOffsets, kBlockBytes, kRandomBytes / 2);
    text_ += '\n';
    for (int i = 0; i < instructions; ++i) add_instruction();
    return text_ + "read at=ub:0 bytes=" + std::to_string(2 * kRandomBytes) + "\nend\n";
  }

 private:
  uint64_t below(uint64_t end) { return random_() % end; }

  std::string_view pick(std::string_view words) {
    const std::vector<std::string_view> choices = split(words, ' ');
    return choices[below(choices.size())];
  }

  void add(const char* key, std::string_view value) {
    text_.append(" ").append(key).append("=").append(value);
  }
  void add(const char* key, uint64_t value) { add(key, std::to_string(value)); }

  // Multiples of `unit` below `end`.
  void add_list(const char* key, uint64_t count, uint64_t unit, uint64_t end) {
    add(key, below(end / unit) * unit);
    while (--count != 0) text_.append(",").append(std::to_string(below(end / unit) * unit));
  }

  void add_lists(std::string_view name) {
    if (name == "TransDataTo5HD") {
      add_list("dst_list", kListedBlocks, kBlockBytes, kRandomBytes / 2);
      add_list("src_list", kListedBlocks, kBlockBytes, kRandomBytes / 2);
    } else if (name == "MrgSort") {
      const uint64_t lists = 2 + below(3);
      add_list("src_list", lists, 8, kRandomBytes / 2);
      add_list("lengths", lists, 1, 20);
    }
  }

  void add_operand(const char* key, std::string_view type, unsigned least_block_stride) {
    add(key, "ub:" + std::to_string(below(kRandomBytes / 2 / kBlockBytes) * kBlockBytes));
    text_.append(":").append(type).append(":").append(
        std::to_string(least_block_stride + below(3)));
    text_.append(":").append(std::to_string(below(10)));
  }

  void add_instruction() {
    const Kind& kind = kKinds[below(std::size(kKinds))];
    const std::string_view name = pick(kind.names);
    const std::vector<std::string_view> types = split(pick(kind.types), '<');
    text_ += name;
    add_operand("dst", types.front(), 1);
    for (const char* key : {"src0", "bits"}) add_operand(key, types.back(), 0);
    if (name == "Gatherb") {
      add("src1", "ub:" + std::to_string(kOffsetsAt) + ":u32");
    } else {
      add_operand("src1", types.back(), 0);
    }
    add_lists(name);
    const bool counter = below(2) == 0;
    add("mask_mode", counter ? "counter" : "normal");
    add("mask_lo", counter ? below(300) : random_());
    add("mask_hi", random_());
    add("scalar", name.starts_with("Shift") ? below(17) : random_());
    add("repeat", below(5));
    for (const char* key :
         {"saturate", "accumulate", "round_shift", "reuse_bits", "left", "stop"}) {
      add(key, below(2));
    }
    add("order", pick("value_index index_value value index"));
    add("round", pick("rint floor ceil round trunc"));
    add("compare", pick("lt le gt ge eq ne"));
    add("high", pick("none src dst both"));
    add("pattern", 1 + below(7));
    add("bytes", below(8) * kBlockBytes);
    add("bursts", below(4));
    text_ += '\n';
  }

  std::mt19937_64 random_;
  std::string text_;
};

}  // namespace

std::string random_replay_request(uint64_t seed, int instructions) {
  return ProgramWriter(seed).write(instructions);
}

}  // namespace vusim::reference
