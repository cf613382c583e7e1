// What the commands write, and what they leave behind when they fail or are interrupted.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/run_process.h"

namespace vusim {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Outputs : public testing::Test {
 protected:
  // A line of shell, in the test's folder.
  ProcessResult shell(const std::string& line) const {
    return run_process(
        {"sh", "-c", line},
        {.directory = dir.path(),
         .environment = {fmt::format("PATH={}:{}", VUSIM_BIN_DIR, std::getenv("PATH")),
                         "TMPDIR=" + temporary.path(), "XDG_CACHE_HOME=" + cache.path()}});
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(dir.path())) {
      files[entry.path().filename()] = file_content(entry.path());
    }
    return files;
  }

  // A compiler that needs no headers: it preprocesses to `text`, and then runs `script`.
  void write_compiler(const std::string& text, const std::string& script) const {
    dir.write("preprocessed", text);
    const std::string path = dir.write(
        "cxx",
        fmt::format("#!/bin/sh\nfor word; do [ \"$last\" = -o ] && out=$word; last=$word; done\n"
                    "case \"$*\" in *\\ -E\\ *) exec cp preprocessed \"$out\";; esac\n{}\n",
                    script));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  }

  TempDir dir;
  TempDir temporary;
  TempDir cache;
};

TEST_F(Outputs, NoneReplacesAnInputOrAnotherOutput) {
  dir.write("h.inc", ".in x ub f32[2]\n.out z ub f32[2]\nSetVectorMask 2\nAbs z, x\nResetMask\n");
  dir.write("p.vasm", ".include \"h.inc\"\n");
  dir.write("p.txt", ".include \"h.inc\"\n");
  dir.write("x.csv", "1,2\n");
  dir.write("lab.toml", "name = \"lab\"\n");
  dir.write("board.txt", "id,cycles,chip\np,90,lab.toml\n");
  dir.write("k.asc", "int main() {}\n");
  dir.write("k.inc", "\n");
  write_compiler("# 1 \"k.inc\"\nint main() {}\n", "echo made > \"$out\"");
  std::filesystem::create_symlink("x.csv", dir.path("link.csv"));
  const auto before = contents();
  for (const char* words : {
           "run p.txt --html ./p.txt",
           "run p.vasm --csv h.inc",
           "run p.vasm --in x=x.csv --csv link.csv",
           "run p.vasm --in x=x.csv --out z=x.csv",
           "run p.vasm --out z=o.csv --out x=\"$PWD\"/o.csv",
           "run p.vasm --out z=o.csv --csv o.csv",
           "run p.vasm --html page --trace page",
           "compare --html first.vasm p.vasm",
           "compare p.vasm --chip lab.toml --csv lab.toml",
           "check p.vasm --in x=x.csv --fix -o x.csv",
           "check p.vasm --fix -o h.inc",
           "plan sum f32 99 --chip lab.toml -o lab.toml",
           "plan sum f32 99 -o plan --html plan",
           "accuracy --measurements board.txt --html board.txt",
           "accuracy --measurements board.txt --html h.inc",
           "accuracy --measurements board.txt --fit -o lab.toml",
           "cc k.asc -o k.asc",
           "cc k.asc -o k.inc",
       }) {
    const ProcessResult run = shell(std::string("CXX=./cxx vusim ") + words);
    EXPECT_EQ(run.status, 2) << words;
    EXPECT_THAT(run.err, HasSubstr("would overwrite")) << words;
    EXPECT_EQ(contents(), before) << words;
  }
}

TEST_F(Outputs, AnEarlierOutputOrTheProgramToFixMayBeReplaced) {
  dir.write("p.vasm", ".in x ub f32[64]\nAbs x, x\nAbs x, x\n");
  EXPECT_EQ(shell("vusim check p.vasm --fix -o ./p.vasm").status, 0);
  EXPECT_THAT(file_content(dir.path("p.vasm")), HasSubstr("PipeBarrier"));
  dir.write("sum", "old");
  EXPECT_EQ(shell("vusim plan sum f32 64 -o sum").status, 0);
  EXPECT_EQ(shell("vusim run p.vasm --out x=/dev/stdout --csv /dev/stdout").status, 0);
}

TEST_F(Outputs, AReaderThatHasHadEnoughIsNoError) {
  dir.write("p.vasm", ".in x gm f32[100000]\n");
  for (const char* words :
       {"run p.vasm --out x=/dev/stdout", "run p.vasm --out x=/dev/stdout --csv /dev/stdout"}) {
    EXPECT_EQ(shell(fmt::format("{{ vusim {}; echo $? >&2; }} | head -n 1", words)).err, "0\n");
  }
}

TEST_F(Outputs, FindingsAreCappedWithACountOfTheRest) {
  std::string program = ".in x ub f32[64]\n";
  for (int line = 0; line < 201; ++line) program += "Abs x, x\n";
  dir.write("p.vasm", program);
  for (const char* command : {"run", "check", "compare"}) {
    const ProcessResult run = shell(fmt::format("vusim {} p.vasm", command));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, EndsWith("150 more missing-barrier errors are not listed\n")) << command;
    const nlohmann::json listed =
        nlohmann::json::parse(shell(fmt::format("vusim {} p.vasm --json", command)).out)
            .at("diagnostics");
    ASSERT_EQ(listed.size(), 50) << command;
    EXPECT_EQ(listed.back().at("omitted"), 150);
  }
}

TEST_F(Outputs, AChipsNameCannotBreakThePlanThatNamesIt) {
  dir.write("lab.toml", "name = \"lab\\nboard\"  # \xB0\xE5\n");
  EXPECT_THAT(shell("vusim plan sum f32 64 --chip lab.toml --emit vasm").out,
              HasSubstr("lab board"));
  dir.write("lab.toml", "name = \"#\xB0\xE5\"\n");
  EXPECT_THAT(shell("vusim plan sum f32 64 --chip lab.toml").err,
              HasSubstr("lab.toml:1: error: this text is not UTF-8"));
}

TEST_F(Outputs, AFailedLinkLeavesTheOlderApp) {
  dir.write("k.asc", "int main() {}\n");
  dir.write("app", "older");
  write_compiler("int main() {}\n",
                 "echo half > \"$out\"; case \"$*\" in *-pthread*) exit 1;; esac");
  EXPECT_EQ(shell("CXX=./cxx vusim cc k.asc -o app").status, 2);
  EXPECT_EQ(file_content(dir.path("app")), "older");
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
  EXPECT_THAT(shell("vusim cc -c k.asc k.asc -o k.o").err, HasSubstr("[input]"));
}

TEST_F(Outputs, AnInterruptLeavesNoCompilerAndNoTemporaryFile) {
  dir.write("k.asc", "__global__ void k() {}\n");
  dir.write("p.vasm", ".param N = 1\n.source \"k.asc\", \"-DN={N}\"\n.launch k()\n");
  dir.write("app", "older");
  write_compiler(
      "__kernel__ void k() {}\n",
      "touch \"$TMPDIR/pass.s\"\n(sleep 20; touch survived) &\nkill -$SIGNAL $VUSIM\nwait");
  const std::pair<const char*, int> cases[] = {{"cc k.asc -o app", SIGTERM},
                                               {"cc k.asc -o app", SIGHUP},
                                               {"run p.vasm", SIGTERM},
                                               {"check p.vasm -D N=1,2 -j 2", SIGTERM}};
  for (const auto& [words, signal] : cases) {
    // All that vusim starts inherits the pipe, so `cat` waits for the last of them.
    const ProcessResult run = shell(
        fmt::format("{{ CXX=./cxx SIGNAL={} sh -c 'VUSIM=$$ exec vusim {}' 9>&1; echo $?; }} | cat",
                    signal, words));
    EXPECT_EQ(run.out, fmt::format("{}\n", 128 + signal)) << words << run.err;
    EXPECT_FALSE(std::filesystem::exists(dir.path("survived"))) << words;
    EXPECT_TRUE(std::filesystem::is_empty(temporary.path())) << words;
    EXPECT_EQ(file_content(dir.path("app")), "older");
  }
}

TEST_F(Outputs, ASourceOrAHeaderInUtf16GetsOneError) {
  using std::string_view_literals::operator""sv;
  dir.write("wide.h", "i\0n\0t\0 \0x\0;\0\n\0"sv);
  dir.write("k.asc", "#include \"wide.h\"\nint main() {}\n");
  for (const char* source : {"k.asc", "wide.h"}) {
    EXPECT_THAT(shell(fmt::format("vusim cc {} -o app", source)).err,
                testing::StartsWith("wide.h: error: this source is UTF-16"));
  }
}

}  // namespace
}  // namespace vusim
