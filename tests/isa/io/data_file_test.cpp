#include "isa/io/data_file.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/support/temp_dir.h"

namespace vusim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Shape kTwoByThree{2, 3, true};
constexpr Shape kSix{1, 6, false};

Buffer buffer_of(Shape shape, DataType type = DataType::F32) {
  return {.name = "x", .type = type, .shape = shape};
}

std::vector<double> numbers_of(const Expected<LoadedData>& data) {
  if (!data) {
    ADD_FAILURE() << data.errors().front().message;
    return {};
  }
  std::vector<double> numbers;
  for (std::int64_t index = 0; index < data->values.size(); ++index) {
    numbers.push_back(data->values.value(index));
  }
  return numbers;
}

// The message and the notes.
std::string refusal_of(const Expected<LoadedData>& data) {
  if (data) return "accepted";
  std::string text = data.errors().front().message;
  for (const std::string& note : data.errors().front().notes) text += "; " + note;
  return text;
}

template <class Element>
std::string bytes_of(std::initializer_list<Element> elements, bool big_endian = false) {
  std::string bytes;
  for (const Element& element : elements) {
    std::string one(reinterpret_cast<const char*>(&element), sizeof element);
    if (big_endian) std::ranges::reverse(one);
    bytes += one;
  }
  return bytes;
}

std::string npy_of(const std::string& type, const std::string& shape, const std::string& data,
                   const std::string& fortran = "False") {
  const std::string dict =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return std::string(kNpySignature) +
         std::string{'\1', '\0', static_cast<char>(dict.size()), '\0'} + dict + data;
}

TEST(TextData, ReadsTheFormsThatPeopleSave) {
  for (const char* text : {
           "1.5,2,3\n4,5,-6\n",
           "\uFEFF1.5\t2\t3\r\n4\t5\t-6",
           "  1.5   2 3\n\n4 5 -6\n\n",
           "1.5\uFF0C2\uFF0C3\n4\uFF0C5\uFF0C-6\n",
           "1,5;2;3\n4;5;-6\n",
           "\"1,5\",2,3\n4,5,-6\n",
           "Results of run 7\n\na,b,c\n1.5,2,3,\n,,\n4,5,-6,\n",
           "# saved by numpy\n1.5e+00 2 3 4 5 -6\n",
           "1.5\n2\n3\n4\n5\n-6\n",
           "[[1.5, 2, 3],\n [4, 5, -6]]\n",
           "[[ 1.5  2.\n   3. ]\n [ 4.   5.\n  -6. ]]\n",
           "[[1.5 2 3] [ 4 5 -6]]",
           "2024 results; final\n1.5,2,3\n4,5,-6\n",
           "\xCA\xFD\xBE\xDD\n1.5,2,3\n4,5,-6\n",
       }) {
    for (const Shape& shape : {kTwoByThree, kSix}) {
      const Expected<LoadedData> data = parse_data("x.csv", text, buffer_of(shape));
      EXPECT_THAT(numbers_of(data), ElementsAre(1.5, 2, 3, 4, 5, -6)) << text;
    }
  }
}

TEST(TextData, NamesTheCauseOfARefusal) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "holds 0 values, but x is f32[2, 3], which has 6 elements"},
      {"1,2,3,4,5", "holds 5 values"},
      {"1,2\n3,4\n5,6\n", "6 values in 3 rows of 2"},
      {"1,2\n3,4,5,6\n", "unequal length"},
      {"1,2,3\n4,x,6\n", "'x' is not a number"},
      {"1,2,3\n4,,6\n", "missing"},
      {"1,234;2;3\n4;5;6\n", "ambiguous"},
      {"1,5;2.500;3\n4;5;6\n", "has a point"},
      {"1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n", "decimal commas"},
      {"0,1,2\n1,2,3\n4,5,6\n", "column numbers"},
      {"l\n2\n3\n4\n5\n6\n", "taken as a heading"},
      {"a,b,c\nN/A,2,3\n4,5,6\n", "'N/A' is not a number"},
      {"1,2,3\n#DIV/0!,5,6\n", "'#DIV/0!' is not a number"},
      {",2,3\n4,5,6\n", "missing"},
      {"[[1\n 2]\n [3\n 4]\n [5\n 6]]", "6 values in 3 rows of 2"},
      {"[run] 7\n1,2\n3,4\n5,6\n", "6 values in 3 rows of 2"},
      {"[1 2 ... 5 6]", "`print` left out"},
      {"1\xA3\xAC"
       "2\xA3\xAC"
       "3\n",
       "GBK"},
      {"1,2,3\n4,5,6\xB0\n", "not UTF-8"},
      {"1.5f\n1\n2\n3\n4\n5\n6\n", "'1.5f' is not a number"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal_of(parse_data("x.txt", text, buffer_of(kTwoByThree))), HasSubstr(cause));
  }
}

TEST(TextData, WarnsOfMoreThanRounding) {
  const auto warns = [](const char* text, DataType type) {
    return !parse_text_data("x.txt", text, buffer_of({1, 1}, type))->warnings.empty();
  };
  EXPECT_FALSE(warns("0.1", DataType::F16));
  EXPECT_FALSE(warns("nan", DataType::F16));
  EXPECT_FALSE(warns("-128", DataType::I8));
  EXPECT_TRUE(warns("70000", DataType::F16));
  EXPECT_TRUE(warns("1e-12", DataType::F16));
  EXPECT_TRUE(warns("128", DataType::I8));
  EXPECT_TRUE(warns("1.5", DataType::I32));
}

TEST(TextData, KeepsAllSixtyFourBitsOfAnInteger) {
  const Buffer one = buffer_of({1, 1}, DataType::I64);
  const std::pair<std::string, std::int64_t> cases[] = {
      {"9007199254740993", 9007199254740993},
      {"9007199254740993.0", 9007199254740993},
      {"-9223372036854775807", -INT64_MAX},
      {"0x7FFFFFFFFFFFFFFF", INT64_MAX},
      {npy_of("<u8", "(1,)", bytes_of<std::uint64_t>({9007199254740993})), 9007199254740993}};
  for (const auto& [file, number] : cases) {
    const Expected<LoadedData> data = parse_data("x.csv", file, one);
    ASSERT_TRUE(data) << file;
    EXPECT_EQ(data->values.bits(0), static_cast<ElementBits>(number)) << file;
    EXPECT_TRUE(data->warnings.empty()) << file;
  }
  EXPECT_THAT(parse_data("x.csv", "9223372036854775808", one)->warnings.at(0).message,
              HasSubstr("is 9223372036854775807"));
}

TEST(DataFile, IntegersThatMayBeAFloatsBitsAreRefused) {
  const auto read = [](const std::string& file, DataType type) {
    return parse_data("x.csv", file, buffer_of({1, 2}, type));
  };
  for (const char* code : {"<u2", "<i2"}) {
    const std::string bits = npy_of(code, "(2,)", bytes_of<std::uint16_t>({0, 0x4000}));
    EXPECT_THAT(refusal_of(read(bits, DataType::Bf16)), HasSubstr("or the bits of 2"));
    EXPECT_THAT(refusal_of(read(bits, DataType::F16)), HasSubstr("or the bits of 2"));
    EXPECT_THAT(numbers_of(read(bits, DataType::F32)), ElementsAre(0, 0x4000));
    const std::string small = npy_of(code, "(2,)", bytes_of<std::uint16_t>({3, 2048}));
    EXPECT_THAT(numbers_of(read(small, DataType::F16)), ElementsAre(3, 2048));
  }
  EXPECT_THAT(refusal_of(read("0x3f80 0x4000", DataType::Bf16)), HasSubstr("or the bits"));
}

TEST(Npy, ConvertsWidthByteOrderAndLayout) {
  for (const std::string& file : {
           npy_of("<f4", "(2, 3)", bytes_of<float>({1, 2, 3, 4, 5, 6})),
           npy_of("<f4", "(6,)", bytes_of<float>({1, 2, 3, 4, 5, 6})),
           npy_of(">f4", "(1, 2, 3)", bytes_of<float>({1, 2, 3, 4, 5, 6}, true)),
           npy_of(">f8", "(2L, 3L)", bytes_of<double>({1, 4, 2, 5, 3, 6}, true), "True"),
           npy_of("<i8", "(2, 3)", bytes_of<std::int64_t>({1, 2, 3, 4, 5, 6})),
           npy_of("<f2", "(2, 3)",
                  bytes_of<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600})),
       }) {
    const Expected<LoadedData> data = parse_data("x.npy", file, buffer_of(kTwoByThree));
    ASSERT_THAT(numbers_of(data), ElementsAre(1, 2, 3, 4, 5, 6)) << file;
    EXPECT_TRUE(data->warnings.empty());
  }
}

TEST(Npy, WarnsWhenAValueChanges) {
  const Expected<LoadedData> data =
      parse_npy("x.npy", npy_of("<f8", "(2,)", bytes_of<double>({0.5, 0.1})), buffer_of({1, 2}));
  ASSERT_THAT(numbers_of(data), ElementsAre(0.5, 0.1F));
  EXPECT_EQ(data->warnings.at(0).code, Code::Lossy);
  EXPECT_THAT(data->warnings.at(0).message, HasSubstr("1 of the 2 values of x; element 1 was 0.1"));
}

TEST(Npy, NamesTheCauseOfARefusal) {
  const std::string six(24, '\0');
  const std::pair<std::string, const char*> cases[] = {
      {npy_of("<f4", "(3, 2)", six), "6 values in shape (3, 2), but x is f32[2, 3]"},
      {npy_of("<f4", "(5,)", six), "5 values in shape (5,)"},
      {npy_of("<f4", "(4611686018427387904, 4)", six), "but x is"},
      {npy_of("<f4", "(-6,)", six), "lacks"},
      {npy_of("<f4", "(6,)", "short"), "24 bytes of data, and 5 follow"},
      {npy_of("<c8", "(6,)", six), "'<c8'"},
      {npy_of("|O", "(6,)", six), "'|O'"},
      {"PK\3\4", "archive"},
      {"1,2,3,4,5,6", "signature"},
  };
  for (const auto& [file, cause] : cases) {
    EXPECT_THAT(refusal_of(parse_data("x.npy", file, buffer_of(kTwoByThree))), HasSubstr(cause));
  }
}

std::string saved(const std::string& name, const Tensor& values) {
  const TempDir dir;
  EXPECT_FALSE(write_data_file(dir.path(name), values));
  return file_content(dir.path(name));
}

TEST(Npy, ALargeFileIsReadStraightIntoItsTensor) {
  Tensor values = Tensor::zeros(DataType::F16, {1001, 1003, true});
  for (std::int64_t index = 0; index < values.size(); ++index) values.set_bits(index, index);
  const std::string whole = saved("x.npy", values);
  const TempDir dir;
  const Expected<DataFile> file = read_data_file(dir.write("x.npy", whole), "x");
  ASSERT_TRUE(file && file->array);
  EXPECT_EQ(file->array->shape, values.shape);
  EXPECT_TRUE(file->array->bytes == values.bytes);
  const Expected<DataFile> cut =
      read_data_file(dir.write("cut.npy", whole.substr(0, whole.size() - 2)), "x");
  EXPECT_THAT(refusal_of(parse_data("cut.npy", cut->bytes, buffer_of(values.shape, DataType::F16))),
              HasSubstr("header promises"));
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string file = saved("x.npy", Tensor::zeros(DataType::F32, kSix));
  for (std::size_t length = 0; length < file.size(); ++length) {
    EXPECT_FALSE(parse_npy("x.npy", file.substr(0, length), buffer_of(kSix))) << length;
  }
}

TEST(Npy, WritesTheHeaderThatNumPyWrites) {
  const std::string file = saved("x.npy", Tensor::zeros(DataType::F16, kTwoByThree));
  EXPECT_THAT(file, HasSubstr("{'descr': '<f2', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_EQ(file.size(), 128 + 12);
  EXPECT_EQ(file[127], '\n');
}

TEST(DataFile, RawBytesMustFitExactly) {
  EXPECT_THAT(refusal_of(parse_data("x.bin", std::string(20, '\0'), buffer_of(kSix))),
              HasSubstr("20 bytes, but x is f32[6], which has 6 elements in 24 bytes"));
  EXPECT_THAT(refusal_of(parse_data("x.xlsx", "1", buffer_of(kSix))), HasSubstr("format"));
}

TEST(DataFile, EveryTypeSurvivesEveryFormat) {
  for (const DataType type : kDataTypes) {
    if (type == DataType::I4 || type == DataType::I64) continue;
    Tensor values = Tensor::zeros(type, kTwoByThree);
    std::int64_t index = 0;
    for (const double number : {0.1, -0.0, largest(type), -largest(type), HUGE_VAL, 1e-7}) {
      values.set_value(index++, number);
    }
    for (const char* path : {"x.npy", "x.bin", "x.txt", "X.CSV", "x.tsv"}) {
      const std::string bytes = saved(path, values);
      const Expected<LoadedData> data = parse_data(path, bytes, buffer_of(kTwoByThree, type));
      ASSERT_TRUE(data) << name_of(type) << ' ' << path;
      EXPECT_EQ(data->values.bytes, values.bytes) << name_of(type) << ' ' << path;
      EXPECT_TRUE(data->warnings.empty());
    }
  }
}

TEST(NpyLayout, KeepsEveryDimension) {
  const std::string file = npy_of("<f8", "(2, 2, 2)", bytes_of<double>({1, 2, 3, 4, 5, 6, 7, 8}));
  const Expected<Tensor> layout = npy_layout("x.npy", file);
  ASSERT_TRUE(layout);
  EXPECT_EQ(type_and_shape(layout->type, layout->shape), "f32[2, 2, 2]");
  const Expected<LoadedData> data = parse_data("x.npy", file, buffer_of(layout->shape));
  ASSERT_TRUE(data);
  EXPECT_EQ(data->values.value(5), 6);
}

}  // namespace
}  // namespace vusim
