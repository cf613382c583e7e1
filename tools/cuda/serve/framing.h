// The protocol's framing: statements in, reply lines out, each with its raw bytes.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cuda/serve/text.h"

namespace vusim::reference {

// One line of a request. Fields are taken out as they are understood, so that none is overlooked.
class Statement {
 public:
  Statement() = default;
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;

  std::string_view name() const { return name_; }
  // The words after the name that are not fields.
  std::vector<std::string_view> take_words() { return std::exchange(words_, {}); }

  std::optional<std::string_view> take(std::string_view key);
  std::string_view require(std::string_view key);
  uint64_t take_unsigned(std::string_view key, uint64_t fallback, uint64_t highest = UINT64_MAX);
  bool take_flag(std::string_view key) { return take_unsigned(key, 0, 1) != 0; }
  // The `type` field, which must be of whole bytes.
  std::optional<Type> take_type();
  // The bytes of `raw=` or `values=`.
  Bytes take_data(std::optional<Type> type);

  // The first choice is the default.
  template <typename T, size_t N>
  T take_named(std::string_view key, const Named<T> (&choices)[N]) {
    return parse_named(choices, take(key).value_or(choices[0].name), key);
  }

  // Refuses the request if anything is left.
  void finish() const;

 private:
  friend class RequestReader;

  void split_line();

  std::string line_;
  std::string_view name_;
  std::vector<std::string_view> words_;
  std::vector<Named<std::string_view>> fields_;
  std::optional<Bytes> raw_;
};

class RequestReader {
 public:
  explicit RequestReader(std::FILE* input) : input_(input) {}

  // Reads a request's first line; false at the end of the input.
  bool begin(Statement& header);
  // False once the request's `end` has been read.
  bool next(Statement& statement);
  void skip_to_end();

 private:
  bool read_statement(Statement& statement);
  bool read_line(std::string& line);
  Bytes read_raw(std::string_view length);

  std::FILE* input_;
  bool inside_request_ = false;
};

// The results of a request, held back until it is known to have succeeded.
class Results {
 public:
  void add(const std::string& line) { text_.append(line).push_back('\n'); }

  template <typename T>
  void add_raw(const std::string& line, const std::vector<T>& items) {
    const size_t bytes = items.size() * sizeof(T);
    add(line + " raw=" + std::to_string(bytes));
    if (bytes != 0) text_.append(reinterpret_cast<const char*>(items.data()), bytes);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace vusim::reference
