#include "tools/ascendc/runtime/scalar_meter.h"

#include <elfutils/libdw.h>

#include <algorithm>
#include <map>
#include <string>

#include "tools/ascendc/runtime/arguments/debug_info.h"
#include "tools/ascendc/runtime/arguments/struct_layout.h"
#include "tools/ascendc/runtime/scheduler.h"
#include "vusim_ascendc/abi.h"

namespace vusim::abi::meter {
namespace {

// Where the user's own code lies in one program or library.
class OwnCode {
 public:
  explicit OwnCode(const char* path) {
    for_each_unit(path, [&](Dwarf_Die& root) { add_lines(root); });
  }

  [[nodiscard]] bool contains(Dwarf_Addr address) const {
    const auto after = ends_.upper_bound(address);
    return after != ends_.end() && after->second <= address;
  }

 private:
  void add_lines(Dwarf_Die& unit) {
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    if (dwarf_getsrclines(&unit, &lines, &count) != 0) return;
    const char* last_file = nullptr;
    bool is_own = false;
    for (std::size_t index = 0; index + 1 < count; ++index) {
      Dwarf_Line* line = dwarf_onesrcline(lines, index);
      const char* file = dwarf_linesrc(line, nullptr, nullptr);
      if (file != last_file) is_own = file != nullptr && !is_library_file(file);
      last_file = file;
      bool is_gap = false;
      Dwarf_Addr begin = 0;
      Dwarf_Addr end = 0;
      dwarf_lineendsequence(line, &is_gap);
      dwarf_lineaddr(line, &begin);
      dwarf_lineaddr(dwarf_onesrcline(lines, index + 1), &end);
      if (is_own && !is_gap && begin < end) ends_.emplace(end, begin);
    }
  }

  std::map<Dwarf_Addr, Dwarf_Addr> ends_;  // of each stretch, with its beginning
};

bool look_up(const void* address) {
  static std::map<std::string, OwnCode> files;
  const std::optional<CodePlace> place = locate_code(address);
  return place &&
         files.try_emplace(place->file, place->file).first->second.contains(place->address);
}

struct Known {
  const void* address;
  bool is_own;
};

// Only one block runs at a time. The arrays are plain: a template's code may be the user's copy,
// which would call the meter in turn.
constexpr std::size_t kKnownSlots = 1 << 16;
constexpr std::size_t kBytesPerSlot = 4;  // a call is no shorter
Known known[kKnownSlots];                 // NOLINT(modernize-avoid-c-arrays)
thread_local ScalarWork pending;

template <class Count>
void count_one(Count& count) {
  count += static_cast<Count>(count != static_cast<Count>(-1));
}

void note_block(const void* address) {
  if (!Scheduler::in_kernel()) return;
  Known& slot = known[reinterpret_cast<std::uintptr_t>(address) / kBytesPerSlot % kKnownSlots];
  if (slot.address != address) {
    const Scheduler::InRuntime guard;
    slot = {address, look_up(address)};
  }
  if (slot.is_own) count_one(pending.steps);
}

}  // namespace

void note_queue_call() { count_one(pending.queue_calls); }
void note_set_up() { count_one(pending.set_ups); }
ScalarWork& pending_work() { return pending; }
void forget_addresses() { std::ranges::fill(known, Known{}); }

}  // namespace vusim::abi::meter

void vusim::abi::note_view() { meter::count_one(meter::pending.views); }

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __sanitizer_cov_trace_pc() {
  // One byte back is within the call, and so on the block's own line.
  vusim::abi::meter::note_block(static_cast<const char*>(__builtin_return_address(0)) - 1);
}
