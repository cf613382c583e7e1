#include "tools/ascendc/runtime/memory/polling.h"

#include <algorithm>
#include <string_view>

#include "isa/table/footprint.h"

namespace vusim::abi {
namespace {

constexpr std::int64_t kPollsPerTurn = 16;
// A loop that computes with a scalar from gm is seldom a wait, and its core should keep its place.
constexpr std::int64_t kReadsPerWorkingTurn = 1 << 16;
constexpr Bytes kLargestPoll{4096};  // a line of flags for every core, and more

std::size_t hash_of(const GlobalMemory& memory, ByteRange bytes) {
  std::string values(bytes.size().count(), '\0');
  memory.read(bytes.begin, std::as_writable_bytes(std::span(values)));
  return std::hash<std::string>{}(values);
}

}  // namespace

Polling::Polling(Recording& recording, CoreIndex blocks)
    : recording_(recording),
      seeks_waits_(blocks > 1 && recording.options().check &&
                   std::ranges::count(recording.options().allowed, Code::CoreRace) == 0),
      early_(recording),
      block_count_(blocks) {}

// Nothing for an access that will be refused.
std::optional<ByteRange> Polling::bytes_of(const Op& op, Role role) const {
  const ByteRange bytes = footprint_of(op, role).extent();
  const Trace& trace = recording_.trace();
  const BufferId id = op[role].buffer;
  if (id != BufferId::Raw && !trace[id].bytes.contains(bytes)) return std::nullopt;
  return bytes;
}

Polling::Outcome Polling::issue(CoreIndex core, const Op& op) {
  if (reads_gm(op)) return read(core, op);
  note_other(core, op);
  return recording_.issue(core, op) ? Outcome::Issued : Outcome::Refused;
}

void Polling::note_other(CoreIndex core, const Op& op) {
  Block& block = blocks_[core];
  Watch& watch = block.watch;
  if (writes_gm(op) || op.opcode == Opcode::SyncAll) {
    end_spin(watch);
    watch.reads.clear();
  } else if (is_vector(op.opcode) || is_transfer(op.opcode) || op.opcode == Opcode::SetValue) {
    // A loop may sum the flags that it has fetched.
    if (watch.reads.size() > 1) {
      std::erase_if(watch.reads, [&](const auto& read) { return read.first != watch.last_read; });
    }
    watch.computes = true;
  }
  watch.decides |= op.result_registers[0] == kCppRegister;
  block.has_cleaned |= cleaning_of(op) != Cleaning::None;
  if (!seeks_waits_) return;
  if (op.opcode == Opcode::SyncAll && ++at_sync_ % block_count_ == 0) early_.forget();
  if (!writes_gm(op)) return;
  if (const std::optional<ByteRange> bytes = bytes_of(op, Role::Dst)) {
    early_.note_write(core, op, *bytes);
  }
}

// A poll that is right goes past the data cache, cleans it, or copies; and flags are integers.
bool Polling::read_early(CoreIndex core, const Op& op, ByteRange bytes) {
  Block& block = blocks_[core];
  const bool may_poll = is_transfer(op.opcode) ? !is_float(element_type(op))
                                               : block.has_cleaned || !uses_data_cache(op);
  if (!may_poll || tried_.contains(op.site) || recording_.trace().polls.contains(op.site) ||
      recording_.sites().allows(op.site, Code::CoreRace)) {
    return false;
  }
  const std::optional<SiteId> writer = early_.hide(core, bytes);
  if (!writer) return false;
  missed_writes_.try_emplace(op.site, *writer);
  if (++block.early_reads[{op.site, bytes.begin}] == kPollsPerTurn) tried_.insert(op.site);
  return true;
}

Polling::Outcome Polling::read(CoreIndex core, const Op& op) {
  Watch& watch = blocks_[core].watch;
  watch.last_read = {op.site, op[Role::Src0].address};
  const auto [entry, first] = watch.reads.try_emplace(watch.last_read);
  if (first) end_spin(watch);

  std::size_t hash = 0;
  const std::optional<ByteRange> bytes = seeks_waits_ ? bytes_of(op, Role::Src0) : std::nullopt;
  if (bytes && bytes->size() <= kLargestPoll) {
    if (!read_early(core, op, *bytes)) early_.reveal(core, *bytes);
    hash = hash_of(recording_.machine().gm(), *bytes);
  }
  const bool issued = recording_.issue(core, op);
  early_.restore();
  const bool changed = std::exchange(entry->second, hash) != hash;
  const bool decides = std::exchange(watch.decides, !is_transfer(op.opcode));
  if (!issued) return Outcome::Refused;
  if (first) return Outcome::Issued;

  if (changed) {
    watch.last_change = watch.last_read;
    watch.changed.insert(op.site);
  } else if (watch.last_change == watch.last_read) {
    watch.last_change.reset();
  }
  if (++watch.polls == kMostPolls && !watch.computes) return Outcome::InVain;
  if (watch.computes && !decides) return Outcome::Issued;
  const bool may_work = watch.computes && !is_transfer(op.opcode);
  const bool turn_ends = watch.polls % (may_work ? kReadsPerWorkingTurn : kPollsPerTurn) == 0;
  return turn_ends ? Outcome::ShouldGiveWay : Outcome::Issued;
}

void Polling::end_spin(Watch& watch) {
  if (watch.polls >= kPollsPerTurn && watch.last_change) {
    for (const SiteId site : watch.changed) {
      if (!recording_.sites().allows(site, Code::CoreRace)) recording_.trace().polls.insert(site);
    }
  }
  watch.polls = 0;
  watch.computes = false;
  watch.last_change.reset();
  watch.changed.clear();
}

void Polling::end_block(CoreIndex core) {
  end_spin(blocks_[core].watch);
  blocks_.erase(core);
}

void Polling::report_early_reads() {
  for (auto& [core, block] : blocks_) end_spin(block.watch);
  for (const auto& missed : missed_writes_) {
    if (tried_.contains(missed.first) || recording_.trace().polls.contains(missed.first)) continue;
    recording_.note(Code::CoreRace, missed.first, [&] {
      Diagnostic race = diagnose(
          Code::CoreRace, recording_.sites()[missed.first],
          "this line reads global memory that another core may still be writing, and got its old "
          "bytes",
          "put a SyncAll, which every core reaches, between the write and the read");
      relate(race, recording_.sites()[missed.second], "written here");
      return race;
    });
  }
}

}  // namespace vusim::abi
