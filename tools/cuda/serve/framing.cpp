#include "tools/cuda/serve/framing.h"

#include <algorithm>
#include <new>

namespace vusim::reference {
namespace {

constexpr size_t kMaxLineBytes = size_t{16} << 20;
constexpr size_t kReadChunkBytes = size_t{64} << 20;

[[noreturn]] void lose_framing(std::string message) {
  throw Refusal{Refusal::Kind::LostFraming, std::move(message)};
}

}  // namespace

std::optional<std::string_view> Statement::take(std::string_view key) {
  const auto has_key = [key](const Named<std::string_view>& field) { return field.name == key; };
  const auto field = std::find_if(fields_.begin(), fields_.end(), has_key);
  if (field == fields_.end()) return std::nullopt;
  const std::string_view value = field->value;
  if (std::any_of(field + 1, fields_.end(), has_key)) {
    if (key == "raw") lose_framing("'raw' is given twice");
    fail(in_quotes(key) + " is given twice");
  }
  fields_.erase(field);
  return value;
}

std::string_view Statement::require(std::string_view key) {
  const std::optional<std::string_view> value = take(key);
  if (!value) fail(in_quotes(name_) + " needs " + std::string(key) + "=");
  return *value;
}

uint64_t Statement::take_unsigned(std::string_view key, uint64_t fallback, uint64_t highest) {
  const std::optional<std::string_view> value = take(key);
  return value ? parse_unsigned(*value, highest, key) : fallback;
}

std::optional<Type> Statement::take_type() {
  const std::optional<std::string_view> name = take("type");
  if (!name) return std::nullopt;
  const Type type = parse_type(*name);
  if (type == Type::I4) decline("only Cast takes i4; use u8 for its bytes");
  return type;
}

Bytes Statement::take_data(std::optional<Type> type) {
  const std::optional<std::string_view> values = take("values");
  if (values.has_value() == raw_.has_value())
    fail(in_quotes(name_) + " needs one of raw= and values=");
  if (raw_) return *std::exchange(raw_, std::nullopt);
  if (!type) fail("values= needs type=");
  return parse_values(*values, *type);
}

void Statement::finish() const {
  if (!words_.empty()) fail("expected key=value, not " + in_quotes(words_.front()));
  if (raw_) fail(in_quotes(name_) + " takes no raw bytes");
  if (!fields_.empty()) decline("unknown field " + in_quotes(fields_.front().name));
}

void Statement::split_line() {
  name_ = {};
  words_.clear();
  fields_.clear();
  raw_.reset();
  for (const std::string_view word : split(line_, ' ')) {
    if (word.empty()) continue;
    const size_t equals = word.find('=');
    if (name_.empty()) {
      name_ = word;
    } else if (equals == std::string_view::npos) {
      words_.push_back(word);
    } else {
      fields_.push_back({word.substr(0, equals), word.substr(equals + 1)});
    }
  }
}

bool RequestReader::begin(Statement& header) { return read_statement(header); }

bool RequestReader::next(Statement& statement) {
  if (inside_request_ && !read_statement(statement)) lose_framing("the input ends before 'end'");
  return inside_request_;
}

void RequestReader::skip_to_end() {
  Statement skipped;
  while (next(skipped)) {
  }
}

bool RequestReader::read_statement(Statement& statement) try {
  do {
    if (!read_line(statement.line_)) return false;
    statement.split_line();
  } while (statement.name_.empty() || statement.name_.front() == '#');
  if (const auto length = statement.take("raw")) statement.raw_ = read_raw(*length);
  inside_request_ = statement.name_ != "end";
  return true;
} catch (const std::bad_alloc&) {
  lose_framing("too little memory to read the request");
}

bool RequestReader::read_line(std::string& line) {
  line.clear();
  for (int c = getc_unlocked(input_); c != '\n'; c = getc_unlocked(input_)) {
    if (c == EOF) return !line.empty();
    if (line.size() == kMaxLineBytes) lose_framing("a line is longer than 16 MiB");
    line.push_back(c == '\r' || c == '\t' ? ' ' : static_cast<char>(c));
  }
  return true;
}

// In chunks, so that memory is claimed only for bytes that really come.
Bytes RequestReader::read_raw(std::string_view length) {
  const std::optional<uint64_t> total = to_unsigned(length);
  if (!total || *total > kMaxPayloadBytes) {
    lose_framing("raw must be a byte count of at most 4 GiB, not " + in_quotes(length));
  }
  Bytes bytes;
  while (bytes.size() < *total) {
    const size_t start = bytes.size();
    const size_t chunk = std::min<uint64_t>(*total - start, kReadChunkBytes);
    bytes.resize(start + chunk);
    if (std::fread(&bytes[start], 1, chunk, input_) != chunk) {
      lose_framing("the input ends inside raw bytes");
    }
  }
  return bytes;
}

}  // namespace vusim::reference
