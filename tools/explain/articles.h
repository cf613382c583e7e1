// One topic of each kind, explained in full. Each JSON is an object that starts as `topic_json`.
#pragma once

#include <string>
#include <string_view>

#include "isa/table/instruction_table.h"
#include "sim/timing/timing.h"
#include "tools/explain/topics.h"

namespace vusim::explain {

Expected<Explanation> instruction_article(const Instruction& row, const Context& context);
Expected<Explanation> diagnostic_article(const CodeInfo& code, const Context& context);
Expected<Explanation> parameter_article(const ChipParameter& parameter, const Context& context);
Expected<Explanation> stall_article(StallReason reason, const Context& context);

std::string stall_summary(StallReason reason);

inline Json topic_json(std::string_view kind, std::string_view name, std::string_view summary) {
  return Json::object().add("kind", kind).add("name", name).add("summary", summary);
}

// A parameter's value and how well it is known.
std::string parameter_text(const ChipParameter& parameter);
Json parameter_json(const ChipParameter& parameter);

}  // namespace vusim::explain
