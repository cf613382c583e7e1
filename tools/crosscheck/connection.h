// One running `vusim-cuda serve`, spoken to as tools/cuda/PROTOCOL.md says.
#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <vector>
#include "sim/process/process.h"

namespace vusim::crosscheck {

// Builds a request's text, with any raw payloads in it.
class Request {
 public:
  explicit Request(std::string_view header) : text_("vusim-cuda 1 ") { add(header); }

  void add(std::string_view statement);
  void add(std::string_view statement, std::span<const std::byte> payload);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

struct ReplyLine {
  std::string word;
  std::map<std::string, std::uint64_t> numbers;  // its `key=value` fields that are integers
  std::vector<std::byte> payload;
};

struct Reply {
  enum class Status : std::uint8_t { Ok, NotChecked, Failed };

  Status status = Status::Failed;
  bool on_gpu = false;
  std::string device;
  std::string message;  // why it is not Ok
  std::vector<ReplyLine> lines;

  [[nodiscard]] bool ok() const { return status == Status::Ok; }
  // Marks a reply that lacks what was asked for.
  void reject();
};

class Connection {
 public:
  // `program` is looked up on the PATH unless it has a slash. It is started by the first request.
  explicit Connection(std::string program) : program_(std::move(program)) {}
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // Once the program is missing or has died, every reply is Failed and says so.
  Reply ask(const Request& request);

 private:
  void start();
  bool send(std::string_view bytes);
  bool receive(Reply& reply);
  bool read_line(std::string& line);
  // Gives how the program ended.
  std::string stop();

  std::string program_;
  Child process_;
  std::FILE* socket_ = nullptr;
  std::string failure_;
};

// VUSIM_CUDA if that is set, else the `vusim-cuda` beside this program, else the one on the PATH.
std::string find_cuda_program();

}  // namespace vusim::crosscheck
