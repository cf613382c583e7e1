#include <fmt/core.h>

#include "tools/crosscheck/first_difference.h"

namespace vusim::crosscheck {
namespace {

// The reply has a line for each scalar read, and then one for each region.
bool ends_alike(const ReplayScript& script, Reply& reply) {
  auto line = reply.lines.begin();
  for (const ReplayStep& step : script.steps) {
    if (step.read && (line == reply.lines.end() || (line++)->numbers["bits"] != *step.read))
      return false;
  }
  for (const WrittenRegion& region : script.regions) {
    if (line == reply.lines.end() || (line++)->payload != region.bytes) return false;
  }
  return true;
}

}  // namespace

Verdict check_with_replay(Connection& cuda, Result& result) {
  const ReplayScript script = record_script(result);
  Request request = replay_request(result, script, "");
  for (const WrittenRegion& region : script.regions) {
    request.add(fmt::format("read at={}:{} core={} bytes={}", name_of(region.space),
                            region.address.count(), region.core, region.bytes.size()));
  }
  Verdict verdict{cuda.ask(request)};
  if (!verdict.reply.ok() || ends_alike(script, verdict.reply)) return verdict;
  return find_first_difference(cuda, result, script);
}

}  // namespace vusim::crosscheck
