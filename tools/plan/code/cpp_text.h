// Lines, comments and blocks of Ascend C, laid out to the page's width.
#pragma once

#include <string>

#include "tools/plan/code/emit.h"

namespace vusim::plan {

// `remark` ends the first line, which is the one that a finding names.
std::string cpp_line(const std::string& indent, std::string code, std::string remark = "");
std::string cpp_comment(std::string_view paragraph);
std::string cpp_block(const Plan& plan, const Statements& statements, Api api,
                      const std::string& indent);
std::int64_t owned_elements(const Buffer& buffer);

// What `emit_ascendc` gives for a formula.
std::string formula_kernel(Plan plan, const PlanRequest& request, Api api);

}  // namespace vusim::plan
