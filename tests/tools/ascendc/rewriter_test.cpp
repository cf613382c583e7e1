#include "tools/ascendc/driver/rewriter.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "tools/ascendc/driver/tiling_structs.h"

namespace vusim::cc {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string rewrite(std::string_view source) {
  const Expected<std::string> text = Rewriter(source).rewritten();
  return text ? *text : text.errors().front().message;
}

TEST(Rewriter, FindsWhereTheKernelsExpressionStarts) {
  for (const std::string kernel :
       {"k", "::k", "a::b::k<T, (1 > 0)>", "k<A<B<int>>>", "C<T>::template k<U>", "(*pointer)",
        "table[i + 1]", "self->kernel"}) {
    EXPECT_THAT(rewrite("if (x) f(); else " + kernel + "<<<n, 0, s>>>(x, y);"),
                AllOf(StartsWith("if (x) f(); else  ::vusim::abi::Launcher("),
                      HasSubstr("{ " + kernel + "(vusim_arguments...); }, n, 0, s)(x, y);")));
  }
}

TEST(Rewriter, FindsWhereTheConfigurationEnds) {
  for (const std::string blocks : {"n >> 1", "f(a>>>b)", "count<int>", "1'000"}) {
    EXPECT_THAT(rewrite("k<<<" + blocks + ">>>();"), HasSubstr("}, " + blocks + ")();"));
  }
}

TEST(Rewriter, LeavesEverythingElseAlone) {
  for (const std::string source :
       {"// k<<<1>>>(x)\n", "/* k<<<1>>>(x) */", "s = \"\\\" k<<<1>>>(x)\";",
        "s = R\"x(\")k<<<1>>>(y))x\";", "c = '\"'; s = \"k<<<1>>>(x)\";",
        "friend S& operator<<<T>(S&, T);", "A<B<C<int>>>(x);", "#pragma k<<<1>>>(x)\n", "s = R\"",
        "/* open"}) {
    EXPECT_EQ(rewrite(source), source);
  }
}

TEST(Rewriter, KeepsEveryLine) {
  const std::string source = "k<\nint><<<1,\n# 40 \"a.asc\"\n0>>>(\n\"a\\\"\",\n__null);\n";
  const std::string text = rewrite(source);
  EXPECT_EQ(std::ranges::count(text, '\n'), std::ranges::count(source, '\n'));
  EXPECT_THAT(text, HasSubstr("\nnullptr);"));
}

TEST(Rewriter, RefusesABrokenLaunchAtItsOwnLine) {
  for (const std::string launch : {"k<<<1>>(x);", "<<<1>>>(x);", "k<<<1>>>(x;", "k<<<"}) {
    const std::string source = "# 7 \"my \\\"k\\\".asc\"\n;\n" + launch;
    const Expected<std::string> text = Rewriter(source).rewritten();
    ASSERT_FALSE(text) << launch;
    EXPECT_EQ(text.errors().front().place.file, "my \"k\".asc");
    EXPECT_EQ(text.errors().front().place.line, 8);
  }
}

TEST(Rewriter, OffersTheKernelsThatCanBeCalled) {
  Rewriter rewriter(
      "__kernel__ void declared(int);\n"
      "template <class T> __kernel__ void generic(T x) {}\n"
      "namespace n { extern \"C\" __kernel__ __attribute__((a(1))) void plain(int a, float b) {{}} "
      "}\n"
      "struct S { int main(); };");
  EXPECT_FALSE(rewriter.defines_main());
  EXPECT_EQ(rewriter.offer_kernels().size(), 1);
  EXPECT_FALSE(rewriter.offer_function("declared"));
  EXPECT_TRUE(rewriter.offer_function("::generic<std::size_t>"));
  EXPECT_THAT(*rewriter.rewritten(),
              AllOf(HasSubstr("(&plain, \"plain\", \"int a, float b\""),
                    HasSubstr("(&::generic<std::size_t>, "), Not(HasSubstr("__kernel__"))));
}

TEST(TilingStructs, FollowTheHostsMacros) {
  const Expected<TilingStructs> structs = tiling_structs("t.h", R"(
    #include "register/tilingdata_base.h"
    constexpr int kCores = 50;
    BEGIN_TILING_DATA_DEF(Empty) END_TILING_DATA_DEF;
    REGISTER_TILING_DATA_CLASS(Op_900, Empty)
    BEGIN_TILING_DATA_DEF(Usual)
    TILING_DATA_FIELD_DEF(uint32_t, rows);  // TILING_DATA_FIELD_DEF(int, removed);
    TILING_DATA_FIELD_DEF_ARR(int64_t, kCores, starts);
    END_TILING_DATA_DEF;
    REGISTER_TILING_DATA_CLASS(Op, Usual))");
  ASSERT_TRUE(structs);
  EXPECT_EQ(structs->default_struct, "Usual");
  EXPECT_THAT(structs->code, AllOf(HasSubstr("uint32_t rows{};"), HasSubstr("int64_t starts[50];"),
                                   Not(HasSubstr("removed"))));
  EXPECT_FALSE(tiling_structs("t.h", "struct Plain {};"));
}

}  // namespace
}  // namespace vusim::cc
