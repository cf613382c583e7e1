#include "isa/io/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include "isa/io/delimited.h"
#include "isa/io/scratch_folder.h"
#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using std::string_view_literals::operator""sv;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(DecodeText, GivesCleanUtf8HoweverTheFileWasSaved) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", ""},
      {"a\tb\n", "a\tb\n"},
      {"\uFEFFa\r\nb\rc", "a\nb\nc"},
      {"a\u00A0b\u3000c\u200Bd", "a b cd"},
      {"\xFF\xFEx\0\r\0\n\0\x8C\x54"sv, "x\n\u548C"},
      {"\xFE\xFF\0x\0\n\x54\x8C"sv, "x\n\u548C"},
      {"x\0y\0"sv, "xy"},
      {"\0x\0y"sv, "xy"},
      {"; caf\xE9\nx", "; caf\xE9\nx"},
  };
  for (const auto& [bytes, expected] : cases) {
    const Expected<std::string> text = decode_text("f", bytes);
    ASSERT_TRUE(text) << expected;
    EXPECT_EQ(*text, expected);
  }
}

TEST(DecodeText, HasRoomForTextThatGrows) {
  std::string utf16 = "\xFF\xFE";
  std::string utf8;
  for (int count = 0; count < 1000; ++count) {
    utf16 += "\x8C\x54";
    utf8 += "\u548C";
  }
  EXPECT_EQ(*decode_text("f", utf16), utf8);
}

TEST(DecodeText, NamesTheLineOfBrokenUtf16) {
  for (const std::string_view bytes : {"\xFF\xFEx\0\n\0y"sv, "\xFF\xFEx\0\n\0\0\xD8y\0"sv}) {
    const Diagnostic error = decode_text("f", bytes).errors().at(0);
    EXPECT_THAT(error.message, HasSubstr("UTF-16"));
    EXPECT_EQ(error.place.line, 2);
  }
}

TEST(IsUtf8, TellsItFromOtherEncodings) {
  EXPECT_TRUE(is_utf8("a\u77ED\U0001F600"));
  for (const char* text : {"\xB6\xCC", "caf\xE9", "\xC0\x80", "\xED\xA0\x80"}) {
    EXPECT_FALSE(is_utf8(text)) << text;
  }
}

TEST(DecodeText, RefusesBinaryData) {
  EXPECT_THAT(decode_text("f", "ELF\0\0\0"sv).errors().at(0).message, HasSubstr("zero bytes"));
}

TEST(ReadFile, NamesTheCauseOfAFailure) {
  const TempDir dir;
  const std::string path = dir.write("five", "12345");
  EXPECT_EQ(*read_file(path, Bytes{5}), "12345");
  EXPECT_EQ(read_file(path, Bytes{4}).errors().at(0).code, Code::Limit);
  EXPECT_EQ(read_file("/dev/zero", Bytes{1 << 20}).errors().at(0).code, Code::Limit);
  EXPECT_THAT(read_text_file(dir.path("none")).errors().at(0).message, HasSubstr("No such file"));
  EXPECT_THAT(read_text_file(dir.path()).errors().at(0).message, HasSubstr("directory"));
}

TEST(WriteFile, ReplacesAFileAndKeepsItsPermissions) {
  const TempDir dir;
  const std::string path = dir.write("out", "the old, longer content");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  EXPECT_FALSE(write_file(path, "new"));
  EXPECT_EQ(file_content(path), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
}

TEST(WriteFile, WritesThroughALinkEvenIfItsTargetIsNew) {
  const TempDir dir;
  std::filesystem::create_symlink("target", dir.path("link"));
  for (const char* content : {"first", "second"}) {
    EXPECT_FALSE(write_file(dir.path("link"), content));
    EXPECT_TRUE(std::filesystem::is_symlink(dir.path("link")));
    EXPECT_EQ(file_content(dir.path("target")), content);
  }
}

TEST(WriteFile, NamesTheCauseOfAFailure) {
  const TempDir dir;
  std::filesystem::create_symlink("loop", dir.path("loop"));
  const std::pair<std::string, std::string> cases[] = {{dir.path(), "directory"},
                                                       {dir.path("none/out"), "No such file"},
                                                       {dir.path("loop"), "symbolic links"},
                                                       {"/dev/full", "No space"},
                                                       {"", "no name"}};
  for (const auto& [path, cause] : cases) {
    const std::optional<Diagnostic> error = write_file(path, "text");
    ASSERT_TRUE(error) << path;
    EXPECT_THAT(error->message, HasSubstr(cause));
  }
}

TEST(WriteFile, AnInterruptLeavesTheOldFileAndNothingElse) {
  const TempDir dir;
  const std::string path = dir.write("out", "old");
  const auto write_when_interrupted = [&](int signal) {
    std::signal(signal, SIG_DFL);
    setenv("TMPDIR", dir.path().c_str(), 1);
    const ScratchFolder scratch("test");
    std::ignore = write_file(scratch.path() / "part", "text");
    std::raise(signal);
    std::ignore = write_file(path, "new");
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(write_when_interrupted(signal), testing::KilledBySignal(signal), "");
    EXPECT_EQ(file_content(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
  }
}

// Each row as its fields joined by `/`.
std::vector<std::string> rows_of(std::string_view text) {
  std::vector<std::string> rows;
  DelimitedReader reader("t.csv", text);
  for (TextRow row; reader.next(row);) {
    rows.emplace_back();
    for (const TextField& field : row) rows.back() += field.text + "/";
    rows.back().pop_back();
  }
  return rows;
}

TEST(DelimitedReader, FindsTheSeparator) {
  EXPECT_THAT(rows_of("a, b c\n1,2"), ElementsAre("a/b c", "1/2"));
  EXPECT_THAT(rows_of("1,5;2,5\n"), ElementsAre("1,5/2,5"));
  EXPECT_THAT(rows_of("a b\t\tc\n"), ElementsAre("a b//c"));
  EXPECT_THAT(rows_of("  1   2 \n3\t4\n5 6"), ElementsAre("1/2", "3/4", "5/6"));
  EXPECT_THAT(rows_of("sep=;\na,b\nc,d;e\n"), ElementsAre("a,b", "c,d/e"));
}

TEST(DelimitedReader, SkipsWhatHoldsNothingAndReadsQuotes) {
  EXPECT_THAT(rows_of("# a; b; c\n\n,,\n1,2,,\n  \n"), ElementsAre("1/2"));
  EXPECT_THAT(rows_of("\"a,\"\"b\"\"\",\"c\nd\"\n1,2"), ElementsAre("a,\"b\"/c\nd", "1/2"));
}

TEST(DelimitedReader, AStrayQuoteSwallowsNoRow) {
  EXPECT_THAT(rows_of("5\" disk,1\n\"fast\" path,2\n\"x\",3"),
              ElementsAre("5\" disk/1", "\"fast\" path/2", "x/3"));
}

TEST(DelimitedReader, TheHeadingDecidesTheSeparator) {
  DelimitedReader reader("t.csv", "Board; of May\nid,note\na,this; that\n");
  TextRow row;
  ASSERT_TRUE(reader.find_heading(row, [](const TextRow& found) { return found[0].text == "id"; }));
  ASSERT_TRUE(reader.next(row));
  EXPECT_EQ(row.at(1).text, "this; that");
  EXPECT_EQ(row.at(1).line, 3);
  EXPECT_EQ(row.at(1).column, 3);
}

TEST(DelimitedReader, PointsAtAnOpenQuote) {
  DelimitedReader reader("t.csv", "1,2\n\n3,\"4\n");
  TextRow row;
  EXPECT_TRUE(reader.next(row));
  EXPECT_FALSE(reader.next(row));
  ASSERT_TRUE(reader.error());
  EXPECT_EQ(reader.error()->place.line, 3);
  EXPECT_EQ(reader.error()->place.column, 3);
  EXPECT_EQ(reader.error()->place.text, "3,\"4");
}

TEST(ParseReal, TakesWholeNumbersOnly) {
  EXPECT_EQ(parse_real("+1.5E2"), 150);
  EXPECT_EQ(parse_real("\u2212.5"), -0.5);
  EXPECT_EQ(parse_real("0x10"), 16);
  EXPECT_EQ(parse_real("-1e999"), -std::numeric_limits<double>::infinity());
  EXPECT_EQ(parse_real("1e-999"), 0);
  for (const char* text : {"", "-", "--1", "1.5x", "1 2", "0x", "1,5", "50%"}) {
    EXPECT_FALSE(parse_real(text)) << text;
  }
}

}  // namespace
}  // namespace vusim
