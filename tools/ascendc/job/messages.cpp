#include "tools/ascendc/job/messages.h"

#include <sys/socket.h>
#include <unistd.h>

#define CEREAL_FUTURE_EXPERIMENTAL  // for adapters.hpp
#include <array>
#include <cereal/archives/adapters.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cerrno>
#include <deque>

#include "sim/run/packet.h"

namespace vusim {

using Writer = cereal::BinaryOutputArchive;
using Reader = cereal::BinaryInputArchive;

// Element by element, cereal would take a hundred times as long.
struct RawBytes {
  std::vector<std::byte>& bytes;

  template <class Archive>
  void serialize(Archive& archive) {
    std::uint64_t size = bytes.size();
    archive(size);
    bytes.resize(size);
    archive(cereal::binary_data(bytes.data(), size));
  }
};

VUSIM_PACK_BYTES(Op)
VUSIM_PACK_BYTES(OpRef)
VUSIM_PACK_FIELDS(ListedOperand, address, records, buffer, role)
VUSIM_PACK_BYTES(Frame)
VUSIM_PACK_BYTES(Stretch)
VUSIM_PACK_BYTES(ByteRange)
VUSIM_PACK_BYTES(Shape)
VUSIM_PACK_FIELDS(Site, file, line, column, text, label, allowed, function, comment_at)
VUSIM_PACK_FIELDS(Buffer, name, kind, space, type, shape, pitch, bytes, initialised, site, optional)
VUSIM_PACK_FIELDS(BufferValues, buffer, values)
VUSIM_PACK_FIELDS(StepValues, op, pieces)
VUSIM_PACK_FIELDS(LaunchValue, kind, name, column, number, buffer, offset, text, fields)
VUSIM_PACK_FIELDS(KernelLaunch, function, blocks, arguments, tiling_key, sources_above, site, frame)

// Large tensors go beside the message, as the descriptors of their pages.
struct Enclosures {
  static constexpr std::size_t kMost = 64;

  std::deque<int> descriptors;
  std::vector<TensorBytes> copies;  // of tensors that were not in shared pages
};

void save(Writer& archive, const Tensor& tensor) {
  Enclosures& enclosures = cereal::get_user_data<Enclosures>(archive);
  const TensorBytes* bytes = &tensor.bytes;
  const bool has_room = enclosures.descriptors.size() < Enclosures::kMost;
  if (has_room && bytes->shared() == nullptr && bytes->size() >= kBytesWorthSharing) {
    std::ranges::copy(
        *bytes, enclosures.copies.emplace_back(TensorBytes::shareable(bytes->size())).begin());
    bytes = &enclosures.copies.back();
  }
  const bool is_enclosed = has_room && bytes->shared() != nullptr;
  archive(tensor.type, tensor.shape, bytes->size(), is_enclosed);
  if (is_enclosed) return enclosures.descriptors.push_back(bytes->shared()->descriptor);
  archive(cereal::binary_data(bytes->data(), bytes->size()));
}

void load(Reader& archive, Tensor& tensor) {
  std::size_t size = 0;
  bool is_enclosed = false;
  archive(tensor.type, tensor.shape, size, is_enclosed);
  if (!is_enclosed) {
    tensor.bytes = std::vector<std::byte>(size);
    archive(cereal::binary_data(tensor.bytes.data(), size));
    return;
  }
  std::deque<int>& descriptors = cereal::get_user_data<Enclosures>(archive).descriptors;
  std::unique_ptr<SharedPages> pages = SharedPages::adopt(descriptors.at(0), size);
  descriptors.pop_front();
  if (!pages) throw std::bad_alloc();
  tensor.bytes = TensorBytes(std::move(pages));
}

template <class Archive>
void serialize(Archive& archive, StepValues::Piece& piece) {
  archive(piece.role, piece.address, RawBytes{piece.before}, RawBytes{piece.after});
}

// A value that several owners share and none changes; it may be missing.
template <class Value>
struct Shared {
  std::shared_ptr<const Value>& value;

  void serialize(Writer& archive) {
    archive(value != nullptr);
    if (value) archive(*value);
  }
  void serialize(Reader& archive) {
    bool present = false;
    archive(present);
    if (!present) return;
    auto made = std::make_shared<Value>();
    archive(*made);
    value = std::move(made);
  }
};

void save(Writer& archive, const SiteTable& sites) {
  archive(sites.size());
  for (std::size_t id = 0; id < sites.size(); ++id) archive(sites[static_cast<SiteId>(id)]);
}

void load(Reader& archive, SiteTable& sites) {
  std::size_t count = 0;
  for (archive(count); count > 0; --count) {
    Site site;
    archive(site);
    sites.add(std::move(site));
  }
}

void save(Writer& archive, const OpList& ops) {
  std::vector<std::uint32_t> issues(ops.size());
  std::vector<std::uint32_t> frames(ops.size());
  for (std::size_t index = 0; index < ops.size(); ++index) {
    issues[index] = ops.stored_index(index);
    frames[index] = static_cast<std::uint32_t>(ops.frame(index));
  }
  archive(ops.stored().size());
  for (const Op& op : ops.stored()) archive(op);
  archive(issues, frames);
}

void load(Reader& archive, OpList& ops) {
  std::size_t count = 0;
  for (archive(count); count > 0; --count) {
    Op op;
    archive(op);
    ops.store(op);
  }
  std::vector<std::uint32_t> issues;
  std::vector<std::uint32_t> frames;
  archive(issues, frames);
  for (std::size_t index = 0; index < issues.size(); ++index) {
    ops.push_stored(issues[index], static_cast<FrameId>(frames[index]));
  }
}

// Expressions come only from assembly, and the frames are those of the job's launches.
template <class Archive>
void serialize(Archive& archive, Trace& trace) {
  auto& [sites, buffers, cores, frames, expressions, operand_lists, order, lane_choices, rewritten,
         polls, front_end] = trace;
  archive(Shared<SiteTable>{sites}, buffers, cores, operand_lists, order, lane_choices, rewritten,
          polls, front_end);
}

template <class Archive>
void serialize(Archive& archive, Launches& launches) {
  archive(launches.calls, launches.is_operator, launches.buffers, launches.frames,
          Shared<SiteTable>{launches.sites});
}

using ChipValues = std::pair<std::string, std::vector<double>>;

void save(Writer& archive, const Chip& chip) {
  ChipValues values{chip.base(), {}};
  for (const ChipParameter& parameter : chip.parameters()) values.second.push_back(parameter.value);
  archive(values);
}

// A sweep sends the same chip thousands of times, and making one takes longer than a small run.
void load(Reader& archive, Chip& chip) {
  static std::optional<std::pair<ChipValues, Chip>> latest;
  ChipValues values;
  archive(values);
  if (!latest || latest->first != values) {
    Chip made = *load_chip(values.first);
    for (std::size_t index = 0; index < values.second.size(); ++index) {
      const ChipParameter parameter = made.parameters()[index];
      if (parameter.value == values.second[index]) continue;
      if (Expected<Chip> changed = made.with(parameter.key, values.second[index])) made = *changed;
    }
    latest.emplace(std::move(values), made);
  }
  chip = latest->second;
}

// What the runtime reads of them; checking and timing stay with the caller.
template <class Archive>
void serialize(Archive& archive, SimOptions& options) {
  archive(options.chip, options.check, options.allowed, options.auto_sync, options.max_instructions,
          cereal::binary_data(&options.max_idle, sizeof options.max_idle), options.step_budget,
          options.arithmetic);
}

namespace abi {

VUSIM_PACK_FIELDS(KernelSignature, name, parameter_names, parameters)
VUSIM_PACK_FIELDS(Recorded, trace, finished, hung, findings, buffers, further_inputs, steps,
                  stand_ins, printed)
VUSIM_PACK_FIELDS(TilingRequest, library, name, arguments, buffers, place, cores)
VUSIM_PACK_FIELDS(TilingAnswer::Operand, is_list, start)
VUSIM_PACK_FIELDS(TilingAnswer, operands, key, blocks, workspace, data, kernel_file, macros,
                  template_arguments, tiling_struct)
VUSIM_PACK_FIELDS(WorkRequest, libraries, job, tiling)
VUSIM_PACK_FIELDS(WorkReply, recorded, kernels, tiling, last)

// Its anchor means nothing in another process.
template <class Archive>
void serialize(Archive& archive, Parameter& parameter) {
  archive(parameter.kind, parameter.type, parameter.size);
}

template <class Archive>
void serialize(Archive& archive, Job& job) {
  auto& [launches, inputs, from_files, wanted, values_only, options] = job;
  archive(launches, from_files, wanted, values_only, options);
  inputs.resize(launches.buffers.size());
  for (std::shared_ptr<const Tensor>& input : inputs) archive(Shared<Tensor>{input});
}

namespace {

// `move` is send or recv.
template <class Move>
bool move_whole(char* data, std::size_t size, const Move& move) {
  while (size > 0) {
    const ssize_t moved = move(data, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    size -= moved;
  }
  return true;
}

// What `sendmsg` and `recvmsg` take: a message's length, with room for its enclosures.
struct Envelope {
  std::uint64_t size = 0;
  std::array<iovec, 2> parts{{{&size, sizeof size}}};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(Enclosures::kMost * sizeof(int))> control{};
  msghdr header{.msg_iov = parts.data(),
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

// It goes in one piece if it can, so that the other side wakes once.
template <class Message>
bool send_packed(int socket, const Message& message) {
  Enclosures enclosures;
  std::ostringstream stream;
  cereal::UserDataAdapter<Enclosures, Writer>(enclosures, stream)(message);
  std::string bytes = std::move(stream).str();

  Envelope envelope{bytes.size()};
  envelope.parts[1] = {bytes.data(), bytes.size()};
  envelope.header.msg_iovlen = 2;
  const std::size_t enclosed = enclosures.descriptors.size() * sizeof(int);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  *rights = {CMSG_LEN(enclosed), SOL_SOCKET, SCM_RIGHTS};
  std::ranges::copy(enclosures.descriptors, reinterpret_cast<int*>(CMSG_DATA(rights)));
  envelope.header.msg_controllen = enclosed == 0 ? 0 : CMSG_SPACE(enclosed);
  const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &envelope.header, MSG_NOSIGNAL)) -
                       ssize_t{sizeof envelope.size};
  return sent >= 0 &&
         move_whole(bytes.data() + sent, bytes.size() - sent, [&](char* data, std::size_t left) {
           return send(socket, data, left, MSG_NOSIGNAL);
         });
}

template <class Message>
std::optional<Message> receive_packed(int socket) {
  Envelope envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.header, MSG_WAITALL | MSG_CMSG_CLOEXEC)) !=
      sizeof envelope.size) {
    return std::nullopt;
  }
  Enclosures enclosures;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
    const auto* first = reinterpret_cast<const int*>(CMSG_DATA(rights));
    enclosures.descriptors.assign(first, first + (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
  }
  std::optional<Message> message;
  try {
    std::string bytes(envelope.size, '\0');
    const auto take = [&](char* data, std::size_t left) { return recv(socket, data, left, 0); };
    if (move_whole(bytes.data(), bytes.size(), take)) {
      std::istringstream stream(std::move(bytes));
      cereal::UserDataAdapter<Enclosures, Reader>(enclosures, stream)(message.emplace());
    }
  } catch (const std::exception&) {
    message.reset();  // a stray write of a kernel has damaged it
  }
  for (const int unclaimed : enclosures.descriptors) close(unclaimed);
  return message;
}

}  // namespace

bool send_message(int socket, const WorkRequest& request) { return send_packed(socket, request); }
bool send_message(int socket, const WorkReply& reply) { return send_packed(socket, reply); }
std::optional<WorkRequest> receive_request(int socket) {
  return receive_packed<WorkRequest>(socket);
}
std::optional<WorkReply> receive_reply(int socket) { return receive_packed<WorkReply>(socket); }

}  // namespace abi
}  // namespace vusim
