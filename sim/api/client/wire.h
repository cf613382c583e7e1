// What a caller and its `vusim --serve` say to each other.
//
// The caller sends an Order, and the server signals that a Reply follows. In between, any process
// of a sweep may signal a question: that brings a socket of its own, for a Case and its values.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/io/descriptor.h"
#include "vusim/request.h"

namespace vusim::client {

inline constexpr const char* kServeOption = "--serve";
inline constexpr int kServerSocket = 3;
// The reading end of a pipe that the caller holds open and never writes to.
inline constexpr int kLifeline = 4;

template <class Data>
struct OrderOf {
  std::vector<std::string> words;  // a command line, without `vusim`
  std::map<std::string, std::string> texts;
  std::map<std::string, Data> inputs;
  std::vector<std::string> in_place;  // the inputs that are a kernel's arguments
  std::vector<std::string> keep;
  std::map<std::string, api::Reference> references;  // without their functions
};

using SentOrder = OrderOf<api::Span>;
using Order = OrderOf<api::Array>;

struct Reply {
  int status = 0;
  std::string json;  // empty if no server answered; `report` then says why
  std::string report;
  std::map<std::string, api::Array> arrays;
};

std::size_t bytes_of(const api::Span& span);

// One end of a socket. Its functions give false once the other end has gone.
class Channel {
 public:
  // `while_waiting` is called between waits, and may throw.
  explicit Channel(int socket, std::function<void()> while_waiting = {})
      : socket_(socket), while_waiting_(std::move(while_waiting)) {}

  // Of a SentOrder, a Reply, a Case or its values; and of an Order and those.
  template <class Message>
  [[nodiscard]] bool send(const Message& message) const;
  template <class Message>
  [[nodiscard]] bool receive(Message& message) const;

  // It is one byte, so the signals of several processes never mix. Without a question's socket, it
  // announces the reply.
  [[nodiscard]] bool signal(const Descriptor& question = Descriptor()) const;
  [[nodiscard]] bool await_signal(Descriptor& question) const;

 private:
  class Buffer;

  void wait_until(short event) const;

  int socket_;
  std::function<void()> while_waiting_;
};

}  // namespace vusim::client
