#include "tools/options/packet.h"

#include <stdexcept>

namespace vusim {
namespace {

void put_place(PacketWriter& packet, const Place& place) {
  packet.put_text(place.file);
  packet.put(place.line);
  packet.put(place.column);
  packet.put_text(place.text);
}

Place take_place(PacketReader& packet) {
  Place place;
  place.file = packet.take_text();
  place.line = packet.take<int>();
  place.column = packet.take<int>();
  place.text = packet.take_text();
  return place;
}

}  // namespace

void PacketWriter::put_text(std::string_view text) {
  put(text.size());
  bytes_ += text;
}

void PacketWriter::put_diagnostics(const Diagnostics& diagnostics) {
  put(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) {
    put(diagnostic.code);
    put(diagnostic.severity);
    put_place(*this, diagnostic.place);
    put_text(diagnostic.message);
    put_text(diagnostic.fix);
    put(diagnostic.related.has_value());
    if (diagnostic.related) put_place(*this, *diagnostic.related);
    put_text(diagnostic.related_label);
    put(diagnostic.notes.size());
    for (const std::string& note : diagnostic.notes) put_text(note);
    put(diagnostic.count);
    put(diagnostic.waived_in_source);
  }
}

std::string PacketReader::take_text() { return std::string(take_bytes(take<std::size_t>())); }

Diagnostics PacketReader::take_diagnostics() {
  Diagnostics diagnostics(take<std::size_t>());
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic.code = take<Code>();
    diagnostic.severity = take<Severity>();
    diagnostic.place = take_place(*this);
    diagnostic.message = take_text();
    diagnostic.fix = take_text();
    if (take<bool>()) diagnostic.related = take_place(*this);
    diagnostic.related_label = take_text();
    diagnostic.notes.resize(take<std::size_t>());
    for (std::string& note : diagnostic.notes) note = take_text();
    diagnostic.count = take<std::int64_t>();
    diagnostic.waived_in_source = take<bool>();
  }
  return diagnostics;
}

std::string_view PacketReader::take_bytes(std::size_t count) {
  if (count > bytes_.size()) throw std::logic_error("a packet was read past its end");
  const std::string_view taken = bytes_.substr(0, count);
  bytes_.remove_prefix(count);
  return taken;
}

}  // namespace vusim
