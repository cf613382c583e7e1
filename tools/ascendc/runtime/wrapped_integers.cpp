#include "tools/ascendc/runtime/wrapped_integers.h"

#include <fmt/core.h>

#include <cmath>

#include "isa/table/instruction_table.h"

namespace vusim::abi {
namespace {

constexpr long double kBeyondAnyMemory = 0x1p40L;
constexpr int kNarrow = 8;
constexpr int kShort = 16;
constexpr int kWide = 32;

// In the units of the vendor's calls. Its C++ type has between `fewest_bits` and `most_bits`.
struct GivenField {
  const char* name;
  std::int64_t value;
  int fewest_bits;
  int most_bits;
};

std::vector<GivenField> given_fields(const Op& op, const CoreState& state) {
  std::vector<GivenField> fields;
  if (is_transfer(op.opcode)) {
    const bool padded = op.opcode == Opcode::DataCopyPad;
    const int most = padded ? kWide : kShort;
    const auto in_units = [&](std::int64_t bytes, Space space) {
      return padded && space == Space::Gm ? bytes : Bytes{bytes} / kBlockBytes;
    };
    fields = {{"burst count", op.repeat, kShort, kShort},
              {"burst length", in_units(op.burst.bytes, Space::Gm), kShort, most}};
    if (op.repeat <= 1) return fields;
    fields.push_back(
        {"source gap", in_units(op.burst.src_gap, op[Role::Src0].space), kShort, most});
    fields.push_back(
        {"destination gap", in_units(op.burst.dst_gap, op[Role::Dst].space), kShort, most});
  } else if (is_vector(op.opcode) && state.mask_mode == MaskMode::Counter) {
    fields = {{"count", static_cast<std::int64_t>(state.mask.low), kShort, kWide}};
  } else if (is_vector(op.opcode)) {
    fields = {{"repeat count", op.repeat, kNarrow, kNarrow}};
    for (const Role role : kRoles) {
      if (!has_operand(op.opcode, role)) continue;
      if (op.repeat > 1)
        fields.push_back({"repeat stride", op[role].repeat_stride, kNarrow, kShort});
      fields.push_back({"block stride", op[role].block_stride, kNarrow, kShort});
    }
  }
  return fields;
}

// As in `uint16_t all = -1`.
bool only_changes_sign(const WrappedIntegers::Wrap& wrap) {
  return wrap.is_conversion && wrap.exact >= -std::ldexp(1.0L, wrap.bits - 1) &&
         wrap.exact < std::ldexp(1.0L, wrap.bits);
}

std::string describe_wrap(const WrappedIntegers::Wrap& wrap) {
  const bool negative = wrap.is_signed && wrap.result >> (wrap.bits - 1) != 0;
  const long double result = wrap.result - (negative ? std::ldexp(1.0L, wrap.bits) : 0);
  return fmt::format("{} {:.0f} does not fit {}int{}_t, and becomes {:.0f}",
                     wrap.is_conversion ? "the value" : "the result", wrap.exact,
                     wrap.is_signed ? "" : "u", wrap.bits, result);
}

}  // namespace

void WrappedIntegers::note(CoreIndex core, const Wrap& wrap) {
  Line& line = lines_[{wrap.at.file(), wrap.at.line()}];
  if (line.count == 0 && line.field.empty()) line.first = wrap;
  line.count += only_changes_sign(wrap) ? 0 : 1;
  line.mixes_bits |= std::abs(wrap.exact) >= kBeyondAnyMemory;
  line.latest.insert_or_assign(core, wrap);
}

void WrappedIntegers::excuse(CoreIndex core, std::uint64_t term) {
  for (auto& [place, line] : lines_) {
    const auto latest = line.latest.find(core);
    if (latest == line.latest.end() || latest->second.result != term) continue;
    line.count -= only_changes_sign(latest->second) ? 0 : 1;
    line.latest.erase(latest);
  }
}

void WrappedIntegers::match_fields(CoreIndex core, const Op& op, const CoreState& state) {
  const std::vector<GivenField> fields = given_fields(op, state);
  for (auto& [place, line] : lines_) {
    const auto latest = line.latest.find(core);
    if (latest == line.latest.end() || !line.field.empty()) continue;
    const Wrap& wrap = latest->second;
    // An offset often wraps to 0, and a gap is often 0 by right.
    if (!wrap.is_conversion && wrap.result == 0) continue;
    for (const GivenField& field : fields) {
      if (wrap.result != static_cast<std::uint64_t>(field.value) || wrap.bits < field.fewest_bits ||
          wrap.bits > field.most_bits || (wrap.is_signed && wrap.bits < kWide)) {
        continue;
      }
      line.first = wrap;
      line.field = fmt::format("the {} of {}", field.name, name_of(op.opcode));
      line.field_site = op.site;
      break;
    }
  }
}

void WrappedIntegers::report(Recording& recording) const {
  for (const auto& entry : lines_) {
    const Line& line = entry.second;
    if (line.mixes_bits || (line.count == 0 && line.field.empty())) continue;
    const SiteId site = recording.sites().find(line.first.at);
    recording.note(Code::Wrapped, site, [&] {
      Diagnostic found = diagnose(Code::Wrapped, recording.sites()[site], describe_wrap(line.first),
                                  "compute offsets and sizes in 64 bits, and compare unsigned "
                                  "numbers before subtracting them");
      found.count = std::max<std::int64_t>(line.count, 1);
      if (line.field.empty()) return found;
      found.severity = Severity::Error;
      found.message += ", which is then " + line.field;
      found.fix =
          "split the work so that the value fits; DataCopyPad with DataCopyExtParams has 32 bits "
          "for its length and its gaps";
      if (line.field_site != site) relate(found, recording.sites()[line.field_site], "used here");
      return found;
    });
  }
}

}  // namespace vusim::abi
