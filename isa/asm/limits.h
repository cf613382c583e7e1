// What the assembler refuses with `limit`, so that no program exhausts the stack, memory or time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/numbers/units.h"

namespace vusim::vasm {

inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxStatements = 2'000'000;
inline constexpr std::size_t kMaxTerms = 16'000'000;  // in all expressions together
inline constexpr std::size_t kMaxIncludes = 1000;
inline constexpr std::size_t kMaxIncludeDepth = 32;
inline constexpr std::size_t kMaxErrors = 50;
inline constexpr const char* kTooManyErrors = "stopping after so many errors";
inline constexpr std::size_t kMostSuggestions = 2000;  // names that a misspelt one is held against

// Of brackets and signs in an expression; and of blocks and macro calls together.
inline constexpr std::size_t kMaxNesting = 256;
// Operators on the longest path through an expression: `1 + 1 + 1` has two.
inline constexpr int kMaxOperatorChain = 1000;

// A step is a statement, a term of an expression or a turn of a loop.
inline constexpr std::int64_t kStepsPerInstruction = 25;
inline constexpr std::int64_t kFewestStepsAllowed = 100'000;
// What stays in the trace counts for more, so that the step limit also bounds memory.
inline constexpr std::int64_t kStepsPerFrame = 8;
inline constexpr std::int64_t kStepsPerStoredTerm = 16;

// Past this many instructions the rest are first counted, so that a runaway loop is refused before
// it has filled gigabytes.
inline constexpr std::int64_t kLongProgram = 500'000;

inline constexpr std::int64_t kMaxCores = 65535;
inline constexpr std::size_t kMaxLaunches = 10'000;
inline constexpr std::size_t kMaxExpectations = 1000;
// For all initialised buffers together, and again for all outputs.
inline constexpr Bytes kMaxDataBytes{std::int64_t{2} << 30};
// Of a term that broadcasting makes larger than its operands and than the expected buffer.
inline constexpr std::int64_t kMaxOuterProduct = std::int64_t{1} << 24;

}  // namespace vusim::vasm
