#include "tools/crosscheck/connection.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

namespace vusim::crosscheck {
namespace {

constexpr std::string_view kProgramName = "vusim-cuda";
constexpr std::string_view kReplyStart = "vusim-cuda 1 ";
constexpr std::size_t kLongestReplyLine = 1 << 16;
constexpr std::uint64_t kLargestPayload = std::uint64_t{4} << 30;

ReplyLine parse_reply_line(const std::string& text) {
  ReplyLine line;
  std::istringstream words(text);
  words >> line.word;
  for (std::string field; words >> field;) {
    const std::size_t equals = field.find('=');
    if (equals == std::string::npos) continue;
    line.numbers[field.substr(0, equals)] = std::strtoull(field.c_str() + equals + 1, nullptr, 0);
  }
  return line;
}

}  // namespace

void Request::add(std::string_view statement) { (text_ += statement) += '\n'; }

void Request::add(std::string_view statement, std::span<const std::byte> payload) {
  add(fmt::format("{} raw={}", statement, payload.size()));
  text_.append(reinterpret_cast<const char*>(payload.data()), payload.size());
}

void Reply::reject() {
  status = Status::Failed;
  message = "vusim-cuda's reply does not fit the request";
}

Connection::~Connection() {
  if (socket_ != nullptr) stop();
}

// A socket rather than pipes, because a write to it can be told not to raise SIGPIPE.
void Connection::start() {
  std::array<int, 2> ends{};
  int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
  if (error == 0) {
    process_ =
        start_process({program_, "serve"}, {{ends[1], STDIN_FILENO}, {ends[1], STDOUT_FILENO}});
    error = process_.error;
    close(ends[1]);
    if (error != 0) close(ends[0]);
  }
  if (error == 0) {
    socket_ = fdopen(ends[0], "r");
  } else {
    failure_ = fmt::format("cannot start {}: {}", program_, std::strerror(error));
  }
}

std::string Connection::stop() {
  std::fclose(socket_);
  socket_ = nullptr;
  return wait_for(process_).text;
}

bool Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(fileno(socket_), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

bool Connection::read_line(std::string& line) {
  line.clear();
  for (int c = std::getc(socket_); c != '\n'; c = std::getc(socket_)) {
    if (c == EOF || line.size() == kLongestReplyLine) return false;
    line += static_cast<char>(c);
  }
  return true;
}

bool Connection::receive(Reply& reply) {
  std::string text;
  if (!read_line(text) || !text.starts_with(kReplyStart)) return false;
  const std::string status = text.substr(kReplyStart.size());
  if (status == "ok") reply.status = Reply::Status::Ok;
  if (status == "not-checked") reply.status = Reply::Status::NotChecked;
  while (read_line(text)) {
    ReplyLine line = parse_reply_line(text);
    const std::string rest = text.substr(std::min(text.size(), line.word.size() + 1));
    if (line.word == "end") return true;
    if (line.word == "backend") {
      reply.on_gpu = rest == "gpu";
    } else if (line.word == "device" || line.word == "message") {
      (line.word == "device" ? reply.device : reply.message) = rest;
    } else {
      const std::uint64_t size = line.numbers["raw"];
      if (size > kLargestPayload) return false;
      line.payload.resize(size);
      if (size > 0 && std::fread(line.payload.data(), size, 1, socket_) != 1) return false;
      reply.lines.push_back(std::move(line));
    }
  }
  return false;
}

Reply Connection::ask(const Request& request) {
  if (socket_ == nullptr && failure_.empty()) start();
  if (failure_.empty()) {
    Reply reply;
    if (send(request.text()) && send("end\n") && receive(reply)) return reply;
    failure_ = fmt::format("{} gave no usable answer ({})", program_, stop());
  }
  return {.message = failure_};
}

std::string find_cuda_program() {
  if (const char* chosen = std::getenv("VUSIM_CUDA"); chosen != nullptr && *chosen != '\0')
    return chosen;
  std::error_code error;
  const auto beside =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path() / kProgramName;
  return !error && std::filesystem::exists(beside, error) ? beside.string()
                                                          : std::string(kProgramName);
}

}  // namespace vusim::crosscheck
