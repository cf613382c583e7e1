#include "sim/report/finding_cap.h"

#include <fmt/core.h>

#include "isa/diagnostics/wording.h"

namespace vusim {

std::vector<ListedFinding> FindingCap::admit(const Diagnostics& found) {
  std::vector<ListedFinding> listed;
  std::map<std::pair<Code, Severity>, std::size_t> last_listed;
  for (const Diagnostic& finding : found) {
    const std::pair kind(finding.code, finding.severity);
    if (++counts_[kind] <= kMostFindingsOfAKind) {
      last_listed[kind] = listed.size();
      listed.push_back({&finding});
    } else if (const auto last = last_listed.find(kind); last != last_listed.end()) {
      ++listed[last->second].omitted;
    }
  }
  return listed;
}

std::vector<std::string> FindingCap::summary() const {
  std::vector<std::string> sentences;
  for (const auto& [kind, count] : counts_) {
    const std::int64_t rest = count - kMostFindingsOfAKind;
    if (rest <= 0) continue;
    const std::string noun = fmt::format("more {} {}", info(kind.first).name,
                                         kind.second == Severity::Error ? "error" : "warning");
    sentences.push_back(
        fmt::format("{} {} not listed", counted(rest, noun), rest == 1 ? "is" : "are"));
  }
  return sentences;
}

}  // namespace vusim
