#include "sim/api/client/wire.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <istream>

#include "isa/numbers/data_type.h"

namespace vusim::api {

// A Span arrives as an Array.
void save(cereal::BinaryOutputArchive& archive, const Span& span) {
  const std::size_t size = client::bytes_of(span);
  archive(span.type, span.shape, size, cereal::binary_data(span.data, size));
}

void save(cereal::BinaryOutputArchive& archive, const Array& array) {
  archive(array.type, array.shape, array.bytes.size(),
          cereal::binary_data(array.bytes.data(), array.bytes.size()));
}

void load(cereal::BinaryInputArchive& archive, Array& array) {
  std::size_t size = 0;
  archive(array.type, array.shape, size);
  array.bytes.resize(size);
  archive(cereal::binary_data(array.bytes.data(), size));
}

template <class Archive>
void serialize(Archive& archive, Reference& reference) {
  archive(reference.rtol, reference.atol, reference.name);
}

template <class Archive>
void serialize(Archive& archive, Case& run) {
  archive(run.params, run.inputs, run.buffer, run.shape);
}

}  // namespace vusim::api

namespace vusim::client {
namespace {

constexpr int kWaitMilliseconds = 50;
constexpr std::size_t kBufferBytes = 16 << 10;

// The header of a one-byte message with room for one descriptor.
struct SignalMessage {
  char byte = 0;
  iovec content{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &content,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

bool is_worth_retrying() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

template <class Archive, class Data>
void serialize(Archive& archive, OrderOf<Data>& order) {
  archive(order.words, order.texts, order.inputs, order.in_place, order.keep, order.references);
}

template <class Archive>
void serialize(Archive& archive, Reply& reply) {
  archive(reply.status, reply.json, reply.report, reply.arrays);
}

std::size_t bytes_of(const api::Span& span) {
  std::size_t bytes = size_of(static_cast<DataType>(span.type)).count();
  for (const std::int64_t length : span.shape) bytes *= std::max<std::int64_t>(length, 0);
  return bytes;
}

// Gathers small pieces, and moves an array straight between its memory and the socket.
class Channel::Buffer final : public std::streambuf {
 public:
  explicit Buffer(const Channel& channel) : channel_(channel) {}

  bool flush() { return put(pending_.data(), pending_.size()) && (pending_.clear(), true); }

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    if (pending_.size() + size > kBufferBytes) return flush() && put(data, size) ? size : 0;
    pending_.append(data, size);
    return size;
  }

  std::streamsize xsgetn(char* data, std::streamsize size) override {
    std::size_t left = size;
    while (left > 0) {
      if (unread_.empty() && left < ahead_.size()) {
        unread_ = {ahead_.data(), get(ahead_.data(), ahead_.size())};
        if (unread_.empty()) return 0;
      }
      const std::size_t count = unread_.empty() ? get(data, left) : unread_.copy(data, left);
      if (count == 0) return 0;
      if (!unread_.empty()) unread_.remove_prefix(count);
      data += count;
      left -= count;
    }
    return size;
  }

  bool put(const char* data, std::size_t size) {
    while (size > 0) {
      const ssize_t sent = ::send(channel_.socket_, data, size, MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent >= 0) {
        data += sent;
        size -= sent;
      } else if (is_worth_retrying()) {
        channel_.wait_until(POLLOUT);
      } else {
        return false;
      }
    }
    return true;
  }

  // 0 at the end.
  std::size_t get(char* data, std::size_t room) {
    while (true) {
      const ssize_t count = recv(channel_.socket_, data, room, MSG_DONTWAIT);
      if (count >= 0) return count;
      if (!is_worth_retrying()) return 0;
      channel_.wait_until(POLLIN);
    }
  }

  const Channel& channel_;
  std::string pending_;
  std::array<char, kBufferBytes> ahead_;
  std::string_view unread_;
};

void Channel::wait_until(short event) const {
  pollfd watched{socket_, event, 0};
  while (poll(&watched, 1, while_waiting_ ? kWaitMilliseconds : -1) <= 0) {
    if (while_waiting_) while_waiting_();
  }
}

template <class Message>
bool Channel::send(const Message& message) const {
  Buffer buffer(*this);
  std::ostream stream(&buffer);
  try {
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
  } catch (const cereal::Exception&) {
    return false;
  }
  return buffer.flush();
}

template <class Message>
bool Channel::receive(Message& message) const {
  Buffer buffer(*this);
  std::istream stream(&buffer);
  try {
    cereal::BinaryInputArchive archive(stream);
    archive(message);
  } catch (const cereal::Exception&) {
    return false;
  }
  return true;
}

template bool Channel::send(const SentOrder&) const;
template bool Channel::send(const Reply&) const;
template bool Channel::send(const api::Case&) const;
template bool Channel::send(const std::vector<double>&) const;
template bool Channel::receive(Order&) const;
template bool Channel::receive(Reply&) const;
template bool Channel::receive(api::Case&) const;
template bool Channel::receive(std::vector<double>&) const;

bool Channel::signal(const Descriptor& question) const {
  SignalMessage message;
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  const int number = question.get();
  std::memcpy(CMSG_DATA(rights), &number, sizeof number);
  if (!question) message.header.msg_controllen = 0;
  return sendmsg(socket_, &message.header, MSG_NOSIGNAL) == 1;
}

bool Channel::await_signal(Descriptor& question) const {
  wait_until(POLLIN);
  SignalMessage message;
  if (recvmsg(socket_, &message.header, MSG_CMSG_CLOEXEC) != 1) return false;
  int number = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message.header)) {
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
  }
  question = Descriptor(number);
  // The descriptor is dropped if this process may open no more.
  return (message.header.msg_flags & MSG_CTRUNC) == 0;
}

}  // namespace vusim::client
