// The operands that are words rather than expressions: pipes, flags, switches and keys' choices.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "isa/asm/parse/syntax_tree.h"

namespace vusim::vasm {

// Each gives the word's code, in any letter case, or fails at `column` with the choices.
// A Pipe, a flag's two pipes, or 1 for `on` and 0 for `off`.
std::int64_t decode_word(Argument argument, const Name& word, int column);
// The position among the key's choices.
std::int64_t decode_word(const Key& key, const Name& word, int column);

Flag flag_from_code(std::int64_t code, std::uint8_t id);

}  // namespace vusim::vasm
