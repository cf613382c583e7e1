#include "tools/plan/code/cpp_text.h"

#include <fmt/core.h>

#include <utility>

#include "sim/report/text.h"
#include "tools/plan/code/ascendc_calls.h"

namespace vusim::plan {
namespace {

// The last comma before `limit` among those in the fewest brackets; npos if there is none.
std::size_t best_comma(std::string_view code, std::size_t limit) {
  std::size_t best = std::string_view::npos;
  int least = INT32_MAX;
  int depth = 0;
  for (std::size_t index = 0; index < limit; ++index) {
    const char next = code[index];
    depth += (next == '(' || next == '{') - (next == ')' || next == '}');
    if (next != ',' || depth > least || index < limit / 3) continue;
    best = index;
    least = depth;
  }
  return best;
}

}  // namespace

std::string cpp_line(const std::string& indent, std::string code, std::string remark) {
  std::string text;
  std::string lead = indent;
  while (std::ssize(lead) + std::ssize(code) + std::ssize(remark) > kPageWidth) {
    const std::size_t comma = best_comma(code, kPageWidth - lead.size() - remark.size());
    if (comma == std::string::npos) break;
    text += lead + code.substr(0, comma + 1) + std::exchange(remark, "") + "\n";
    code.erase(0, comma + 2);
    lead = indent + "    ";
  }
  return text + lead + code + remark + "\n";
}

std::string cpp_comment(std::string_view paragraph) {
  constexpr std::string_view kLead = "// ";
  const std::string lines = wrap(paragraph, 0, kPageWidth - static_cast<int>(kLead.size()));
  std::string text;
  for (const char next : lines) {
    if (text.empty() || text.back() == '\n') text += kLead;
    text += next;
  }
  return text;
}

std::string cpp_block(const Plan& plan, const Statements& statements, Api api,
                      const std::string& indent) {
  std::string text;
  for (const Statement& next : statements) {
    const std::string value = next.value.text(Language::Cpp);
    const auto nested = [&] {
      return cpp_block(plan, next.body, api, indent + "  ") + indent + "}\n";
    };
    switch (next.kind) {
      case Statement::Kind::Call:
        for (const std::string& call : ascendc_calls(plan, next.call, api)) {
          text += cpp_line(indent, call + ";",
                           next.call.waiver.empty() ? "" : "  // " + next.call.waiver);
        }
        break;
      case Statement::Kind::Comment:
        text += fmt::format("{}{}// {}\n", text.empty() ? "" : "\n", indent, next.comment);
        break;
      case Statement::Kind::Let:
        text += fmt::format("{}const int64_t {} = {};\n", indent, next.variable, value);
        break;
      case Statement::Kind::Loop:
        text += fmt::format("{0}for (int64_t {1} = 0; {1} < {2}; ++{1}) {{\n{3}", indent,
                            next.variable, value, nested());
        break;
      case Statement::Kind::If:
        text += fmt::format("{}if ({}) {{\n{}", indent, value, nested());
        break;
    }
  }
  return text;
}

std::int64_t owned_elements(const Buffer& buffer) {
  return buffer.bytes.size() / size_of(buffer.type);
}

}  // namespace vusim::plan
