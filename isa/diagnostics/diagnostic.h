// Errors and warnings as values: each has a code, a place, a cause and a fix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "isa/diagnostics/source_map.h"

namespace vusim {

// clang-format off
enum class Code : std::uint8_t {
  Syntax, Input, Require, Limit,
  Range, Misaligned, OutOfBounds, UbOverflow, Overlap, Uninitialised,
  MissingBarrier, MissingFlag, CoreRace, StaleCache, Deadlock, FlagMisuse, QueueMisuse,
  Mismatch, Budget,
  MaskLeak, RedundantBarrier, BankConflict, ShortBursts, UnalignedRows, ContendedLine, Overflow,
  SelfOverwrite, IgnoredRepeat, ReservedUb, DroppedRemainder, AtomicLeak, Wrapped, Unportable,
  Lossy,
};
// clang-format on

enum class Severity : std::uint8_t { Warning, Error };
enum class ExitStatus : std::uint8_t { Ok = 0, WrongProgram = 1, BadInput = 2 };

struct CodeInfo {
  Code code;
  std::string_view name;  // `missing-barrier`
  ExitStatus status;      // of a run that has it; Ok for a warning
  bool waivable;          // by `--allow`; without a legal program there is nothing to go on with
  std::string_view summary;
};

std::span<const CodeInfo> codes();
const CodeInfo& info(Code code);
std::optional<Code> find_code(std::string_view name);

struct Place {
  std::string file;
  int line = 0;  // from 1; 0 if there is none
  int column = 0;
  std::string text;  // the source line
};

Place place_of(const Site& site);

struct Diagnostic {
  Code code = Code::Syntax;
  Severity severity = Severity::Error;
  Place place;
  std::string message;
  std::string fix;
  std::optional<Place> related;    // the other line involved
  std::string related_label;       // what happens there, such as "written here"
  std::vector<std::string> notes;  // core, loop iteration, mask in force, layout
  std::int64_t count = 1;          // how often it happened at this pair of lines
  bool waived_in_source = false;   // an `allow` comment on one of its lines names its code
};

using Diagnostics = std::vector<Diagnostic>;

// With the code's usual severity.
Diagnostic diagnose(Code code, Place place, std::string message, std::string fix);
// As above; these two also honour the site's `allow` comment.
Diagnostic diagnose(Code code, const Site& site, std::string message, std::string fix);
// An `input` error that has no place: it is about the options given.
Diagnostic usage_error(std::string message, std::string fix);
void relate(Diagnostic& diagnostic, const Site& site, std::string label);

bool has_errors(const Diagnostics& diagnostics);
// Errors that no waiver lifts.
bool has_final_errors(const Diagnostics& diagnostics);
// The worst among the errors. A warning raised to an error counts as a wrong program.
ExitStatus exit_status(const Diagnostics& diagnostics);
void append(Diagnostics& to, Diagnostics more);

// A value, or the errors that kept it from being made.
template <class T>
class [[nodiscard]] Expected {
 public:
  Expected(T value) : state_(std::move(value)) {}
  Expected(Diagnostic error) : state_(Diagnostics{std::move(error)}) {}
  Expected(Diagnostics errors) : state_(std::move(errors)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  [[nodiscard]] const Diagnostics& errors() const { return std::get<1>(state_); }

 private:
  std::variant<T, Diagnostics> state_;
};

}  // namespace vusim
