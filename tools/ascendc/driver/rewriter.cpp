#include "tools/ascendc/driver/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include "tools/ascendc/driver/vendor_library.h"

namespace vusim::cc {
namespace {

constexpr std::size_t kChevrons = 3;
// What `__mix__` leaves of a kernel that has cube cores.
constexpr std::string_view kCubesMarker = "__cubes__";
constexpr const char* kDeclareCubes = " ::vusim::abi::declare_task(\"KERNEL_TYPE_MIX_AIC\");";

// The `}` that ends the function whose name is at `name`; nothing if it is no definition.
std::optional<std::size_t> definition_end(const Tokens& tokens, std::size_t name) {
  if (!tokens[name].is_name() || !tokens.is(name + 1, "(")) return std::nullopt;
  std::size_t body = tokens.partner(name + 1).value_or(tokens.size()) + 1;
  if (tokens.is(body, "noexcept")) ++body;
  if (tokens.is(body, "->")) body += 2;
  return tokens.is(body, "{") ? tokens.partner(body) : std::nullopt;
}

// The name of the function that the declaration at `index` declares.
std::size_t function_name(const Tokens& tokens, std::size_t index) {
  for (; index < tokens.size() && !tokens.is(index, ";"); ++index) {
    if (!tokens.is(index + 1, "(")) continue;
    if (!tokens.is(index, "__attribute__")) break;
    index = tokens.partner(index + 1).value_or(tokens.size());
  }
  return index;
}

bool is_in_template_head(const Tokens& tokens, std::size_t index) {
  for (; index < tokens.size(); --index) {
    if (tokens.is(index, "template")) return true;
    if (tokens.is(index, ";") || tokens.is(index, "{") || tokens.is(index, "}")) break;
  }
  return false;
}

// The `<` that opens the template arguments which close at `index`.
std::optional<std::size_t> template_start(const Tokens& tokens, std::size_t index) {
  for (int depth = 0; index < tokens.size() && !tokens.is(index, ";"); --index) {
    if (tokens.is(index, ")")) index = tokens.partner(index).value_or(0);
    depth += static_cast<int>(tokens.is(index, ">")) - static_cast<int>(tokens.is(index, "<"));
    if (depth == 0) return index;
  }
  return std::nullopt;
}

bool is_operand_name(const Token& token) {
  return token.is_name() && token.text != "return" && token.text != "else" && token.text != "do";
}

// The first token of the kernel's expression, which ends at `last`: `ns::k<T>`, `(*k)`, `table[i]`.
std::optional<std::size_t> kernel_start(const Tokens& tokens, std::size_t last) {
  for (std::optional<std::size_t> index = last; index;) {
    if (tokens.is(*index, ")")) return tokens.partner(*index);
    if (tokens.is(*index, ">") || tokens.is(*index, "]")) {
      index = tokens.is(*index, ">") ? template_start(tokens, *index) : tokens.partner(*index);
      if (index) --*index;
      continue;
    }
    if (!is_operand_name(tokens[*index])) break;
    const std::size_t joint = *index - (tokens.is(*index - 1, "template") ? 2 : 1);
    if (!tokens.is(joint, "::") && !tokens.is(joint, ".") && !tokens.is(joint, "->")) return index;
    if (!is_operand_name(tokens[joint - 1]) && !tokens.is(joint - 1, ">") &&
        !tokens.is(joint - 1, "]")) {
      return joint;
    }
    index = joint - 1;
  }
  return std::nullopt;
}

// The `>>>` that the arguments follow.
std::optional<std::size_t> closing_chevrons(const Tokens& tokens, std::size_t index) {
  for (; index < tokens.size() && !tokens.is(index, ";"); ++index) {
    if (tokens.is_triple(index, '>') && tokens.is(index + kChevrons, "(")) return index;
    if (tokens.is(index, "(")) index = tokens.partner(index).value_or(tokens.size());
  }
  return std::nullopt;
}

// Such as `index` or `round`. The vendor's compiler has no C library, so a kernel may be called so.
bool is_in_c_library(const Tokens& tokens, std::string_view name) {
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.text != name || !token.in_system_header || !tokens.is(index + 1, "(")) continue;
    if (token.file.find("/c++/") == std::string_view::npos &&
        token.file.find("/vusim/") == std::string_view::npos)
      return true;
  }
  return false;
}

// The `extern` of an `extern "C"` in the declaration that has a token at `index`.
std::optional<std::size_t> c_linkage(const Tokens& tokens, std::size_t index) {
  while (tokens[index].is_name()) --index;
  return tokens.is(index, "\"C\"") ? std::optional(index - 1) : std::nullopt;
}

// Our headers' definition of `name`, if the source has a global one of its own.
std::optional<std::size_t> displaced_constant(const Tokens& tokens, std::string_view name) {
  std::optional<std::size_t> ours;
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    depth += static_cast<int>(tokens.is(index, "{")) - static_cast<int>(tokens.is(index, "}"));
    const bool is_set = tokens.is(index + 1, "=") && !tokens.is(index + 2, "=");
    if (depth != 0 || !is_set || !tokens.is(index, name)) continue;
    if (!tokens[index].in_system_header) return ours;
    ours = index;
  }
  return std::nullopt;
}

}  // namespace

bool Rewriter::defines_main() const {
  int depth = 0;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    depth += static_cast<int>(tokens_.is(index, "{")) - static_cast<int>(tokens_.is(index, "}"));
    if (depth == 0 && tokens_.is(index, "main") && tokens_.is(index + 1, "(")) return true;
  }
  return false;
}

std::string Rewriter::offer_text(const std::string& function, std::size_t name) {
  const std::string parameters = tokens_.spelling(name + 2, *tokens_.partner(name + 1));
  const bool is_overloaded = tokens_.is(name - 1, "void") && tokens_.is(name, function) &&
                             is_in_c_library(tokens_, function);
  const std::string address =
      is_overloaded ? fmt::format("static_cast<void (*)({})>(&{})", parameters, function)
                    : "&" + function;
  return fmt::format(
      " [[maybe_unused]] static const bool vusim_offered_{0} = ::vusim::abi::offer_kernel<{1}>("
      "{1}, {2}, {3}, ::vusim::abi::Caller::here({4}, {5}));",
      offers_.size(), address, literal(function), literal(parameters),
      literal(tokens_[name].place().file), tokens_[name].line);
}

std::vector<std::string> Rewriter::kernel_names() const {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!tokens_.is(index, kKernelMarker)) continue;
    const std::size_t name = function_name(tokens_, index);
    if (!definition_end(tokens_, name)) continue;
    names.emplace_back(tokens_[name].text);
    if (is_in_template_head(tokens_, index)) names.back() += "<...>";
  }
  return names;
}

std::vector<std::string> Rewriter::offer_kernels(std::string_view only) {
  std::vector<std::string> offered;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!tokens_.is(index, kKernelMarker) || is_in_template_head(tokens_, index)) continue;
    const std::size_t name = function_name(tokens_, index);
    const std::optional<std::size_t> end = definition_end(tokens_, name);
    if (!end || (!only.empty() && !tokens_.is(name, only))) continue;
    // Right behind the definition, the name is in scope whatever its namespace.
    offers_.push_back({offset_of(*end) + 1, 0, offer_text(std::string(tokens_[name].text), name)});
    offered.emplace_back(tokens_[name].text);
  }
  return offered;
}

bool Rewriter::offer_function(const std::string& name) {
  std::string_view own = std::string_view(name).substr(0, name.find('<'));
  own.remove_prefix(own.find_last_of(':') + 1);
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!tokens_.is(index, own) || tokens_[index].in_system_header) continue;
    if (!definition_end(tokens_, index)) continue;
    offers_.push_back(
        {source_.size(), 0, "\n# 1 \"the function to launch\"\n" + offer_text(name, index) + "\n"});
    return true;
  }
  return false;
}

Expected<std::vector<Rewriter::Edit>> Rewriter::rewrite_launch(std::size_t chevrons) const {
  const std::optional<std::size_t> kernel = kernel_start(tokens_, chevrons - 1);
  const std::optional<std::size_t> closing = closing_chevrons(tokens_, chevrons + kChevrons);
  const std::optional<std::size_t> end =
      closing ? tokens_.partner(*closing + kChevrons) : std::nullopt;
  if (!kernel || !end) {
    return diagnose(Code::Syntax, tokens_[chevrons].place(), "this launch cannot be read",
                    "write it as kernel<<<blocks, 0, stream>>>(arguments)");
  }
  // The lambda keeps overloading and deduction, and the arguments are still evaluated only once.
  const std::size_t first_argument = *closing + kChevrons + 1;
  std::vector<Edit> edits{
      {offset_of(*kernel), 0,
       fmt::format(" ::vusim::abi::Launcher(::vusim::abi::Caller::here(), {}, {}, "
                   "[&](auto&... vusim_arguments) {{ ",
                   literal(tokens_.spelling(*kernel, chevrons)),
                   literal(tokens_.spelling(first_argument, *end)))},
      {offset_of(chevrons), kChevrons, "(vusim_arguments...); }, "},
      {offset_of(*closing), kChevrons, ")"}};
  // NULL would arrive as an integer.
  for (std::size_t index = first_argument; index < *end; ++index) {
    if (tokens_.is(index, "__null"))
      edits.push_back({offset_of(index), tokens_[index].text.size(), "nullptr"});
  }
  return edits;
}

Expected<std::string> Rewriter::rewritten() const {
  std::vector<Edit> edits = offers_;
  if (const std::optional<std::size_t> ours = displaced_constant(tokens_, "INT_MAX")) {
    edits.push_back({offset_of(*ours), 0, "VUSIM_"});
  }
  const auto blank = [&](std::size_t token) {
    const std::size_t length = tokens_[token].text.size();
    edits.push_back({offset_of(token), length, std::string(length, ' ')});
  };
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (tokens_.is(index, kKernelMarker)) {
      blank(index);
      const std::optional<std::size_t> linkage = c_linkage(tokens_, index);
      if (linkage && is_in_c_library(tokens_, tokens_[function_name(tokens_, index)].text)) {
        blank(*linkage);
        blank(*linkage + 1);
      }
    }
    if (tokens_.is(index, kCubesMarker)) {
      edits.push_back(
          {offset_of(index), kCubesMarker.size(), std::string(kCubesMarker.size(), ' ')});
      const auto end = definition_end(tokens_, function_name(tokens_, index));
      if (end) edits.push_back({offset_of(*tokens_.partner(*end)) + 1, 0, kDeclareCubes});
    }
    if (!tokens_.is_triple(index, '<') || tokens_.is(index - 1, "operator")) continue;
    const Expected<std::vector<Edit>> launch = rewrite_launch(index);
    if (!launch) return launch.errors();
    edits.insert(edits.end(), launch->begin(), launch->end());
  }
  std::ranges::stable_sort(edits, {}, &Edit::offset);
  std::string text;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.offset < copied) continue;  // only in a malformed launch, which the compiler refuses
    text.append(source_.substr(copied, edit.offset - copied)).append(edit.text);
    copied = edit.offset + edit.length;
  }
  return text.append(source_.substr(copied));
}

Diagnostics Rewriter::missing_interfaces() const {
  const auto is_qualified = [&](std::size_t index) {
    return tokens_.is(index - 1, "::") && tokens_.is(index - 2, "AscendC");
  };
  // Without AscendC::, a name of the vendor's library is a use unless it follows a type.
  const auto is_use = [&](std::size_t index) {
    if (is_qualified(index)) return true;
    const Token& before = tokens_[index - 1];
    const bool is_called = tokens_.is(index + 1, "(") || tokens_.is(index + 1, "<");
    const bool is_declared = before.is_name() ? before.text != "return" && before.text != "else"
                                              : before.text.find_first_of(">&*") == 0;
    return is_called && !is_declared && !tokens_[index].in_system_header &&
           is_only_the_vendors(tokens_[index].text);
  };
  std::set<std::string_view> known;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!is_use(index)) known.insert(tokens_[index].text);
  }
  Diagnostics errors;
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (!is_use(index) || !known.insert(tokens_[index].text).second) continue;
    errors.push_back(
        diagnose(Code::Syntax, tokens_[index].place(),
                 fmt::format("vusim has no AscendC::{}", tokens_[index].text),
                 is_only_the_vendors(tokens_[index].text)
                     ? "the vendor's library has it: give --vendor-library a checkout of asc-devkit"
                     : "see docs/ascend-c.md for the interfaces that it has"));
  }
  return errors;
}

}  // namespace vusim::cc
