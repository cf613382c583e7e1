// A lesson's text: blocks of Markdown, and directives that start with `@`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/report/html/html.h"

namespace vusim::learn {

// A blank line or a directive ends the block before it.
struct Block {
  std::string directive;           // without its `@`; empty for prose
  std::string argument;            // the rest of the directive's line
  std::vector<std::string> words;  // of the argument, up to a ` : `
  std::string text;                // prose, or the lines under a directive that takes them
  std::string label;               // what follows the ` : `
};

std::vector<Block> blocks_of(std::string_view text);

// GitHub's Markdown, with its tables.
Html block_markup(std::string_view text);
// The inside of one paragraph.
Html inline_markup(std::string_view text);

// A question, then choices as `- [ ] choice => feedback`, the right one with `[x]`.
Html prediction(std::string_view text);

}  // namespace vusim::learn
