#include "sim/expect/rounding_bias.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace vusim {
namespace {

// About half of the results lean; fewer if some are exact, and a few go the other way by chance.
constexpr std::int64_t kLeastShare = 8;

bool rounds_one_way(const Op& op) {
  const auto mode = op.mode_as<RoundMode>();
  const DataType to = op[Role::Dst].type;
  return op.opcode == Opcode::Cast && is_float(to) && to != element_type(op) &&
         (mode == RoundMode::Floor || mode == RoundMode::Ceil || mode == RoundMode::Trunc);
}

struct Lean {
  std::int64_t along = 0;
  std::int64_t against = 0;
};

Lean lean_of(const Tensor& actual, const Reference& reference, RoundMode mode) {
  Lean lean;
  for (std::int64_t index = 0; index < actual.size(); ++index) {
    const double nearest = decode(actual.type, encode(actual.type, reference.values[index]));
    const bool up = mode == RoundMode::Ceil || (mode == RoundMode::Trunc && nearest < 0);
    const double error = (actual.value(index) - nearest) * (up ? 1 : -1);
    lean.along += error > 0 ? 1 : 0;
    lean.against += error < 0 ? 1 : 0;
  }
  return lean;
}

}  // namespace

std::optional<Diagnostic> find_rounding_bias(const Trace& trace, const Expectation& expectation,
                                             const Tensor& actual, const Reference& reference) {
  if (!is_float(actual.type)) return std::nullopt;
  std::map<RoundMode, SiteId> casts;
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      if (rounds_one_way(op)) casts.try_emplace(op.mode_as<RoundMode>(), op.site);
    }
  }
  for (const auto& [mode, site] : casts) {
    const Lean lean = lean_of(actual, reference, mode);
    if (lean.along * kLeastShare < actual.size() || lean.against * kLeastShare > lean.along)
      continue;
    const char* side = mode == RoundMode::Ceil ? "high" : "low";
    Diagnostic warning = diagnose(
        Code::Lossy, trace[site],
        fmt::format("this Cast rounds one way, and {} is biased: {} of its {} elements are too {}, "
                    "and {} err the other way",
                    trace[expectation.buffer].name, lean.along, actual.size(),
                    mode == RoundMode::Trunc ? "near to 0" : side, lean.against),
        trace.front_end == FrontEnd::Cpp ? "round to nearest, with RoundMode::CAST_RINT"
                                         : "round to nearest, with round=rint");
    relate(warning, trace[expectation.site], "compared with this formula");
    return warning;
  }
  return std::nullopt;
}

}  // namespace vusim
