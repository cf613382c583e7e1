#include "tools/cuda/serve/replay_request.h"

#include "tools/cuda/serve/decode.h"

namespace vusim::reference {
namespace {

constexpr uint64_t kMaxCores = 4096;
constexpr uint64_t kMaxInstructions = uint64_t{1} << 25;
constexpr uint64_t kDefaultTraceLimit = uint64_t{1} << 20;
constexpr uint64_t kMaxTraceLimit = uint64_t{1} << 26;
constexpr Named<TraceMode> kTraceModes[] = {
    {"off", TraceMode::Off}, {"raw", TraceMode::Raw}, {"text", TraceMode::Text}};

Place take_place(Statement& statement, uint32_t cores) {
  const std::string_view text = statement.require("at");
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 2) fail("at= is SPACE:ADDRESS, not " + in_quotes(text));
  Place place = {parse_space(parts[0]), parse_unsigned(parts[1], kGmBytes, "an address"), 0};
  const std::string_view core = statement.take("core").value_or("0");
  if (place.space == Space::Gm) return place;
  if (core == "all") {
    place.core.reset();
  } else {
    place.core = static_cast<uint32_t>(parse_unsigned(core, cores - 1, "core"));
  }
  return place;
}

void add_write(Statement& statement, ReplayRequest& request) {
  if (!request.instructions.empty() || !request.reads.empty()) {
    fail("every 'write' must come before the instructions and reads");
  }
  MemoryWrite write = {take_place(statement, request.cores),
                       statement.take_data(statement.take_type())};
  statement.finish();
  request.footprint.add(write.place.space, write.place.address, write.bytes.size());
  request.writes.push_back(std::move(write));
}

void add_read(Statement& statement, ReplayRequest& request) {
  const Place place = take_place(statement, request.cores);
  if (!place.core) fail("'read' takes one core");
  const std::optional<Type> type = statement.take_type();
  const std::string_view key = type ? "count" : "bytes";
  const uint64_t bytes =
      parse_unsigned(statement.require(key), kMaxPayloadBytes, key) * (type ? byte_size(*type) : 1);
  request.reads.push_back({place, bytes, type, statement.take_flag("hex")});
  statement.finish();
  request.footprint.add(place.space, place.address, bytes);
}

void add_instruction(Statement& statement, ReplayRequest& request) {
  try {
    if (!request.reads.empty()) fail("every instruction must come before the reads");
    if (request.instructions.size() == kMaxInstructions) decline("more than 2^25 instructions");
    const Instruction instruction = decode_instruction(statement, request.cores, request.lists);
    request.footprint.add(instruction);
    request.instructions.push_back(instruction);
  } catch (Refusal& refusal) {
    refusal.instruction = request.instructions.size();
    throw;
  }
}

}  // namespace

ReplayRequest read_replay_request(Statement& header, RequestReader& reader) {
  ReplayRequest request;
  const uint64_t cores = header.take_unsigned("cores", 1);
  if (cores == 0) fail("cores must be at least 1");
  if (cores > kMaxCores) decline("more than 4096 cores");
  request.cores = static_cast<uint32_t>(cores);
  request.trace = header.take_named("trace", kTraceModes);
  request.trace_from = static_cast<uint32_t>(header.take_unsigned("trace_from", 0, UINT32_MAX));
  request.trace_limit = header.take_unsigned("trace_limit", kDefaultTraceLimit, kMaxTraceLimit);
  header.finish();

  Statement statement;
  while (reader.next(statement)) {
    if (statement.name() == "write") {
      add_write(statement, request);
    } else if (statement.name() == "read") {
      add_read(statement, request);
    } else {
      add_instruction(statement, request);
    }
  }
  return request;
}

}  // namespace vusim::reference
