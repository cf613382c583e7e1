#include "sim/api/client/call.h"

#include <algorithm>
#include <array>

namespace vusim::client {
namespace {

constexpr int kBadInput = 2;

// The DATA makes it an input, and the array then takes the place of that.
std::string declaration_of(const api::Span& span) {
  constexpr std::array kNames{"f16", "f32", "bf16", "i8", "u8", "i16", "u16", "i32", "u32", "i64"};
  std::string lengths;
  std::string last = "1";
  for (const std::int64_t length : span.shape) {
    last = std::to_string(length);
    lengths += (lengths.empty() ? "" : ", ") + last;
  }
  return kNames.at(static_cast<std::size_t>(span.type)) +
         ("[" + (lengths.empty() ? last : lengths) + "] pitch=" + last + " = fill(0)");
}

SentOrder order_of(const std::string& command, const std::vector<std::string>& words,
                   const api::Request& request) {
  SentOrder order{.words = {command, "--json"},
                  .texts = request.texts,
                  .inputs = request.inputs,
                  .keep = request.keep};
  for (const auto& [name, value] : request.params) {
    order.words.insert(order.words.end(), {"-D", name + "=" + value});
  }
  order.words.insert(order.words.end(), request.options.begin(), request.options.end());
  order.words.emplace_back("--");
  order.words.insert(order.words.end(), words.begin(), words.end());
  for (const auto& [name, text] : request.arguments) order.words.push_back(name + "=" + text);
  std::map<std::string, api::Span> declared;
  for (const auto& entry : request.buffers) {
    const api::Span& span = entry.second;
    // One array for two parameters is one buffer, as it is on the device.
    const auto same = std::ranges::find_if(declared, [&](const auto& other) {
      return other.second.data == span.data && other.second.type == span.type &&
             bytes_of(other.second) == bytes_of(span);
    });
    const bool is_new = same == declared.end();
    order.words.push_back(entry.first + "=" + (is_new ? declaration_of(span) : same->first));
    if (!is_new) continue;
    declared.insert(entry);
    order.inputs[entry.first] = span;
    order.in_place.push_back(entry.first);
  }
  for (const auto& [buffer, reference] : request.references) {
    order.references[buffer] = {{}, reference.rtol, reference.atol, reference.name};
  }
  return order;
}

// The process that asks may be stopped at any time, when its sweep ends early.
void answer(const Descriptor& question, const api::Request& request) {
  const Channel channel(question.get(), request.while_waiting);
  api::Case run;
  if (!channel.receive(run)) return;
  const auto named = request.references.find(run.buffer);
  const api::Reference& reference =
      named != request.references.end() ? named->second : request.references.at("");
  static_cast<void>(channel.send(reference.values(run)));
}

bool converse(const Channel& channel, const SentOrder& order, const api::Request& request,
              Reply& reply) {
  if (!channel.send(order)) return false;
  for (Descriptor question; channel.await_signal(question);) {
    if (!question) return channel.receive(reply);
    answer(question, request);
    if (request.while_waiting) request.while_waiting();
  }
  return false;
}

}  // namespace

Reply call(const Surroundings& surroundings, const std::string& command,
           const std::vector<std::string>& words, const api::Request& request) {
  // An exception ends the server, and so all that it was doing.
  std::unique_ptr<Server> server = Server::take(surroundings);
  const Channel channel(server->socket(), request.while_waiting);
  Reply reply;
  if (!converse(channel, order_of(command, words, request), request, reply)) {
    return {.status = kBadInput, .report = server->explain_silence()};
  }
  Server::give_back(std::move(server));
  return reply;
}

}  // namespace vusim::client
