#include "tools/plan/search/misfit.h"

#include <fmt/core.h>

#include "sim/report/text.h"
#include "tools/plan/search/candidates.h"

namespace vusim::plan {
namespace {

bool has_plan(const PlanRequest& request) { return !find_candidates(request, 0).plans.empty(); }

// The scratch of a plan found by doubling the allowance until there is one.
std::optional<Bytes> enough_scratch(PlanRequest request) {
  // Small tiles of a large input make plans that take seconds, and a gigabyte, to time.
  constexpr std::int64_t kMostTiles = 16'384;
  const Bytes tile = std::clamp(request.input_bytes() / kMostTiles, kBlockBytes, kUbBytes);
  for (Bytes scratch = std::max(*request.scratch * 2, tile); scratch < kUbBytes * 2;
       scratch = scratch * 2) {
    request.scratch = scratch;
    const Candidates found = find_candidates(request, 0);
    if (!found.plans.empty()) return found.plans.front().scratch();
  }
  return std::nullopt;
}

Diagnostic too_large_for_ub(const PlanRequest& request, Bytes needed) {
  const Bytes size = size_of(request.type);
  const Bytes row =
      size * request.row_pitch() + (request.axis == 1 ? size_of(request.result_type()) : Bytes{0});
  const Bytes result_row = request.axis == 1 ? kBlockBytes : result_buffer(request).bytes.size();
  const std::int64_t rows = (kUbBytes - result_row) / row;
  std::string fix = "use --from gm, which works in tiles";
  if (!request.shape.matrix) {
    fix += fmt::format("; x and z fit up to {} elements", (kUbBytes - kBlockBytes) / size);
  } else if (rows > 0) {
    fix += fmt::format("; x and z fit up to {}", counted(rows, "such row"));
  }
  return diagnose(Code::Limit, Place{},
                  fmt::format("x and z take {} bytes, and the Unified Buffer has {}",
                              grouped(needed.count()), grouped(kUbBytes.count())),
                  fix);
}

}  // namespace

Diagnostic explain_misfit(const PlanRequest& request) {
  Bytes free = kUbBytes;
  if (request.from == Space::Ub) {
    const Bytes needed = input_buffer(request).bytes.size() + result_buffer(request).bytes.size();
    if (needed > kUbBytes) return too_large_for_ub(request, needed);
    free -= needed;
  }
  const bool limited = request.scratch && *request.scratch < free;
  std::vector<std::string> fixes;
  if (const std::optional<Bytes> scratch = limited ? enough_scratch(request) : std::nullopt) {
    fixes.push_back(fmt::format("--scratch {}", scratch->count()));
  }
  if (request.from == Space::Ub) {
    PlanRequest in_place = request;
    in_place.in_place = true;
    if (!request.in_place && has_plan(in_place)) fixes.emplace_back("--in-place");
    fixes.emplace_back(request.scratch ? "--from gm without --scratch" : "--from gm");
  }
  if (fixes.empty()) {
    return diagnose(Code::Limit, Place{},
                    "this shape needs more instructions than a plan can be proved for",
                    "plan a part of the rows or of the columns");
  }
  return diagnose(Code::Limit, Place{},
                  limited ? fmt::format("no plan fits in {} of scratch",
                                        counted(request.scratch->count(), "byte"))
                          : fmt::format("no plan fits in the {} that x and z leave free",
                                        counted(free.count(), "byte")),
                  "use " + join(fixes, ", or "));
}

}  // namespace vusim::plan
