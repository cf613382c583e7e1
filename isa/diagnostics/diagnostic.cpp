#include "isa/diagnostics/diagnostic.h"

#include <algorithm>
#include <iterator>

namespace vusim {
namespace {

constexpr ExitStatus kWarns = ExitStatus::Ok;
constexpr ExitStatus kWrong = ExitStatus::WrongProgram;
constexpr ExitStatus kUnreadable = ExitStatus::BadInput;
constexpr bool kWaivable = true;
constexpr bool kFinal = false;

constexpr CodeInfo kCodes[] = {
    {Code::Syntax, "syntax", kUnreadable, kFinal, "the program cannot be read"},
    {Code::Input, "input", kUnreadable, kFinal,
     "an option, a data file or a chip profile cannot be read or does not fit"},
    {Code::Require, "require", kUnreadable, kFinal,
     "a .require does not hold for these parameters"},
    {Code::Limit, "limit", kUnreadable, kFinal, "a stated limit was passed"},
    {Code::Range, "range", kWrong, kFinal,
     "the hardware cannot encode an operand, or does not support the type"},
    {Code::Misaligned, "misaligned", kWrong, kFinal,
     "an address is not aligned as the instruction needs"},
    {Code::OutOfBounds, "out-of-bounds", kWrong, kFinal, "an access leaves its buffer or memory"},
    {Code::UbOverflow, "ub-overflow", kWrong, kFinal, "the buffers exceed the Unified Buffer"},
    {Code::Overlap, "overlap", kWrong, kWaivable,
     "source and destination overlap in a way that the hardware does not define"},
    {Code::Uninitialised, "uninitialised", kWrong, kWaivable,
     "a value that nothing wrote reaches a result, or an output is left unwritten"},
    {Code::MissingBarrier, "missing-barrier", kWrong, kWaivable,
     "two instructions of one pipe touch the same bytes with no barrier between them"},
    {Code::MissingFlag, "missing-flag", kWrong, kWaivable,
     "two pipes touch the same bytes with no flag pair between them"},
    {Code::CoreRace, "core-race", kWrong, kWaivable,
     "two cores touch the same global memory with no SyncAll between them"},
    {Code::StaleCache, "stale-cache", kWrong, kWaivable,
     "a scalar store to global memory is lost, or is read before its cache line is cleaned"},
    {Code::Deadlock, "deadlock", kWrong, kFinal, "nothing satisfies a wait"},
    {Code::FlagMisuse, "flag-misuse", kWrong, kWaivable, "a flag is set twice, or left set"},
    {Code::QueueMisuse, "queue-misuse", kWrong, kWaivable, "a TQue is used against its rules"},
    {Code::Mismatch, "mismatch", kWrong, kWaivable, "an .expect or the CUDA check fails"},
    {Code::Budget, "budget", kWrong, kWaivable, "the run takes more than --max-cycles"},
    {Code::MaskLeak, "mask-leak", kWarns, kWaivable,
     "the program ends in counter mode or with lanes off"},
    {Code::RedundantBarrier, "redundant-barrier", kWarns, kWaivable, "a barrier orders nothing"},
    {Code::BankConflict, "bank-conflict", kWarns, kWaivable, "cycles are lost to colliding banks"},
    {Code::ShortBursts, "short-bursts", kWarns, kWaivable,
     "cycles are lost to moving data in small pieces"},
    {Code::UnalignedRows, "unaligned-rows", kWarns, kWaivable,
     "cycles are lost to bursts that start off a 128-byte boundary"},
    {Code::ContendedLine, "contended-line", kWarns, kWaivable,
     "cycles are lost to cores taking turns at one line of global memory"},
    {Code::Overflow, "overflow", kWarns, kWaivable, "a float result saturated or became infinite"},
    {Code::SelfOverwrite, "self-overwrite", kWarns, kWaivable,
     "a repeat overwrites an earlier one's result before anything reads it"},
    {Code::IgnoredRepeat, "ignored-repeat", kWarns, kWaivable,
     "a repeat count above 1 is given in counter mode, which ignores it"},
    {Code::ReservedUb, "reserved-ub", kWarns, kWaivable,
     "a buffer lies in the scratch that the program's library calls use"},
    {Code::DroppedRemainder, "dropped-remainder", kWarns, kWaivable,
     "a C++ DataCopy rounds its length down to whole blocks"},
    {Code::AtomicLeak, "atomic-leak", kWarns, kWaivable, "a core ends with an atomic mode on"},
    {Code::Wrapped, "wrapped", kWarns, kWaivable, "an offset or a size wrapped or lost bits"},
    {Code::Unportable, "unportable", kWarns, kWaivable,
     "vusim runs it, but the vendor's compiler or documents refuse it"},
    {Code::Lossy, "lossy", kWarns, kWaivable, "a conversion or a division changed a value"},
};

static_assert(std::size(kCodes) == static_cast<std::size_t>(Code::Lossy) + 1);
static_assert(std::ranges::is_sorted(kCodes, {}, &CodeInfo::code));

bool site_allows(const Site& site, Code code) {
  return std::ranges::find(site.allowed, info(code).name) != site.allowed.end();
}

}  // namespace

std::span<const CodeInfo> codes() { return kCodes; }

const CodeInfo& info(Code code) { return kCodes[static_cast<std::size_t>(code)]; }

std::optional<Code> find_code(std::string_view name) {
  const auto* found = std::ranges::find(kCodes, name, &CodeInfo::name);
  return found == std::end(kCodes) ? std::nullopt : std::optional(found->code);
}

Place place_of(const Site& site) { return {site.file, site.line, site.column, site.text}; }

Diagnostic diagnose(Code code, Place place, std::string message, std::string fix) {
  return {.code = code,
          .severity = info(code).status == kWarns ? Severity::Warning : Severity::Error,
          .place = std::move(place),
          .message = std::move(message),
          .fix = std::move(fix)};
}

Diagnostic diagnose(Code code, const Site& site, std::string message, std::string fix) {
  Diagnostic diagnostic = diagnose(code, place_of(site), std::move(message), std::move(fix));
  diagnostic.waived_in_source = site_allows(site, code);
  return diagnostic;
}

Diagnostic usage_error(std::string message, std::string fix) {
  return diagnose(Code::Input, Place{}, std::move(message), std::move(fix));
}

void relate(Diagnostic& diagnostic, const Site& site, std::string label) {
  diagnostic.related = place_of(site);
  diagnostic.related_label = std::move(label);
  diagnostic.waived_in_source |= site_allows(site, diagnostic.code);
}

bool has_errors(const Diagnostics& diagnostics) {
  return exit_status(diagnostics) != ExitStatus::Ok;
}

bool has_final_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error && !info(diagnostic.code).waivable;
  });
}

ExitStatus exit_status(const Diagnostics& diagnostics) {
  ExitStatus worst = ExitStatus::Ok;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    worst = std::max({worst, kWrong, info(diagnostic.code).status});
  }
  return worst;
}

void append(Diagnostics& to, Diagnostics more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace vusim
