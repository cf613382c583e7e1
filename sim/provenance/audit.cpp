#include "sim/provenance/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <set>
#include "sim/expect/rounding_bound.h"
#include "sim/provenance/exact_data.h"
#include "sim/provenance/fault.h"
#include "sim/provenance/one_sided_data.h"
#include "sim/provenance/routes.h"
#include "sim/provenance/tied_data.h"

namespace vusim::provenance {
namespace {

constexpr std::size_t kMostFaults = 4;
constexpr std::size_t kMostCohortsHeard = 32;
constexpr std::int64_t kMostSampled = 128;
// Further rounds of exact data stop once this many elements have been run in all.
constexpr std::int64_t kRoundsBudget = std::int64_t{1} << 24;
// Each output takes eight bytes or more of shadow.
constexpr std::int64_t kMostTracedOutputs = std::int64_t{1} << 26;

Cohort cohort_of_one(Cohort like, std::int64_t element) {
  like.size = 1;
  like.first_runs = {{element, element + 1}};
  like.last = element;
  return like;
}

// How far a run on exposing data may be from the formula.
enum class Leeway : std::uint8_t { None, OneTerm, Usual };

// A sum of one term is exact in any order; this leaves room for scaling it, in steps too.
void narrow_to_one_term(Reference& reference, const Trace& trace, BufferId output) {
  constexpr double kRoundings = 8;
  constexpr double kLeastPart = 1.0 / 256;
  const Precision working = WorkingPrecision::of(trace).others;
  const Precision stored = Precision::of(trace[output].type);
  for (std::size_t i = 0; i < reference.values.size(); ++i) {
    const double value = reference.values[i];
    const double bound = stored.round(working.round({value, 0}, kRoundings)).error;
    reference.bounds[i] =
        std::min(reference.bounds[i], std::max(bound, std::abs(value) * kLeastPart));
  }
}

class Auditor {
 public:
  Auditor(const Subject& subject, const Expectation& expectation)
      : subject_(subject), trace_(subject.program.trace), intent_(expectation, trace_) {}

  Audit run() {
    // Without a reduction, no element can hide among the others.
    if (intent_.adds() || intent_.picks()) examine_routes();
    if (audit_.faults.empty() && (intent_.adds() || !intent_.picks())) try_exact_data();
    if (audit_.faults.empty()) try_one_sided_data();
    if (audit_.faults.empty()) try_faint_exponentials();
    if (audit_.faults.empty()) try_ties();
    if (audit_.faults.empty() && offset_) {
      report(offset_->agreement, "with " + offset_->data,
             "that element is not to blame: check the constants, the padding and what the partial "
             "results start from");
    }
    return std::move(audit_);
  }

 private:
  void examine_routes() {
    if (trace_[intent_.expectation().buffer].shape.elements() > kMostTracedOutputs) {
      return note_gap("it has too many outputs to trace");
    }
    cohorts_ = trace_routes(trace_, intent_, find_masked_lanes(subject_, intent_));
    std::vector<const Cohort*> doubtful;
    for (const Cohort& cohort : cohorts_) {
      if (may_vary(subject_, cohort.input) && !is_evidently_right(cohort, intent_) &&
          !is_unread_constant(cohort)) {
        doubtful.push_back(&cohort);
      }
    }
    routes_evident_ = doubtful.empty();
    std::ranges::stable_sort(doubtful, {}, [](const Cohort* cohort) {
      return std::pair(!cohort->is_lost(), cohort->size);
    });
    std::set<BufferId> hidden;  // the inputs that C++ reads where no route can be followed
    for (const Cohort* cohort : doubtful) {
      if (trace_.front_end == FrontEnd::Cpp &&
          (cohort->is_lost() || doubtful.size() > kMostCohortsHeard)) {
        hidden.insert(cohort->input);
      }
    }
    if (doubtful.size() > kMostCohortsHeard) {
      doubtful.resize(kMostCohortsHeard);
      note_gap("its inputs take so many different routes that only the rarest were tried");
    }
    for (const Cohort* cohort : doubtful) {
      if (audit_.faults.size() < kMostFaults) examine(*cohort);
    }
    for (const BufferId input : hidden) {
      if (audit_.faults.empty() && intent_.picks() && !intent_.adds()) sample_elements(input);
    }
    if (intent_.reduction() == nullptr) {
      note_gap(
          "an input may reach many outputs, so routes were counted but their ends not checked");
    }
  }

  // No one run shows every element's part in a maximum, so each needs a witness of its own.
  void sample_elements(BufferId input) {
    const std::int64_t elements = trace_[input].shape.elements();
    const std::int64_t heard = std::min(elements, kMostSampled);
    for (std::int64_t index = 1; index <= heard; ++index) {
      const std::int64_t element = index * elements / heard - 1;
      const std::optional<Testimony> testimony = single_out(subject_, intent_, input, element);
      if (blames_element(testimony)) return convict(cohort_of_one({input}, element), testimony);
    }
    if (heard == elements) return;
    note_gap(fmt::format("the kernel's own C++ compares the elements of {}, and only {} were tried",
                         trace_[input].name, kMostSampled));
  }

  // A program may have the given values of a mask or of weights built into it.
  [[nodiscard]] bool is_unread_constant(const Cohort& cohort) const {
    return intent_.inputs().size() > 1 && !subject_.is_free(cohort.input) && cohort.is_lost() &&
           cohort.size == trace_[cohort.input].shape.elements();
  }

  void examine(const Cohort& cohort) {
    const auto hear = [&](std::int64_t element) {
      return single_out(subject_, intent_, cohort.input, element);
    };
    const std::optional<Testimony> first = hear(cohort.first());
    const std::optional<Testimony> last = cohort.size > 1 ? hear(cohort.last) : first;
    const bool first_wrong = blames_element(first);
    const bool last_wrong = blames_element(last);
    if (first && first->offset) offset_ = first;
    if (first_wrong) {
      convict(last && !last_wrong ? cohort_of_one(cohort, cohort.first()) : cohort, first);
    } else if (last_wrong) {
      convict(!first && cohort.is_lost() ? cohort : cohort_of_one(cohort, cohort.last), last);
    } else if (!first && !last) {
      judge_by_routes(cohort);
    }
  }

  // No data can show the cohort's effect, so only the plainest routes count against it.
  void judge_by_routes(const Cohort& cohort) {
    const auto is_free = [&](BufferId input) { return subject_.is_free(input); };
    const bool all_free = std::ranges::all_of(intent_.inputs(), is_free);
    if (cohort.is_lost() && !all_free) return;  // the formula, too, multiplies it by a given 0
    const Reduction* reduction = intent_.reduction();
    // C++ may branch on data, and may read it through a plain pointer.
    const bool routes_are_fixed =
        trace_.lane_choices.empty() && trace_.front_end == FrontEnd::Assembly;
    if (reduction != nullptr && !cohort.strays && routes_are_fixed && all_free) {
      const std::optional<Weight> usual = usual_weight(cohort);
      if (usual && cohort.is_lost()) return convict(cohort, std::nullopt);
      if (usual && reduction->adds() && multiple_of(cohort.weight, *usual)) {
        return convict(cohort, std::nullopt);
      }
      if (!usual) return;
    }
    note_gap(
        fmt::format("no data could single out some elements of {}", trace_[cohort.input].name));
  }

  [[nodiscard]] std::optional<Weight> usual_weight(const Cohort& suspect) const {
    for (const Cohort& cohort : cohorts_) {
      if (cohort.input == suspect.input && !cohort.is_lost() && cohort.weight != suspect.weight) {
        return cohort.weight;
      }
    }
    return std::nullopt;
  }

  void convict(const Cohort& cohort, const std::optional<Testimony>& testimony) {
    audit_.faults.push_back(
        describe_fault({cohort, testimony, usual_weight(cohort)}, intent_, trace_));
    audit_.names_inputs = true;
    if (testimony && !audit_.disagreement) audit_.disagreement = testimony->agreement;
  }

  // Nothing if the program agrees with the formula on this data.
  [[nodiscard]] std::optional<Agreement> disagreement_on(const InitialData& data,
                                                         Leeway leeway) const {
    const Expectation& expectation = intent_.expectation();
    const std::optional<Tensor> actual = subject_.run(data, expectation.buffer, {});
    if (!actual) return std::nullopt;
    Reference reference = evaluate(expectation, trace_, data);
    // A stated tolerance may be there for an approximation, which exact data does not remove.
    if (expectation.rtol || expectation.atol) leeway = Leeway::Usual;
    if (leeway == Leeway::None) std::ranges::fill(reference.bounds, 0);
    if (leeway == Leeway::OneTerm) narrow_to_one_term(reference, trace_, expectation.buffer);
    // A result that our own data drives out of the output's range says nothing of the program.
    for (std::int64_t index = 0; is_float(actual->type) && index < actual->size(); ++index) {
      double& exact = reference.values[index];
      if (std::isinf(actual->value(index)) && std::isfinite(exact))
        exact = decode(actual->type, encode(actual->type, exact));
    }
    const Agreement agreement = compare(*actual, reference);
    return agreement.ok ? std::nullopt : std::optional(agreement);
  }

  static Leeway leeway_on(const ExactData& exact) {
    return exact.divides() ? Leeway::Usual : Leeway::None;
  }

  void try_exact_data() {
    const std::optional<ExactData> exact = ExactData::plan(subject_, intent_);
    if (!exact) {
      if (intent_.adds())
        note_gap("no exact data applies, so constants were checked within rounding");
      return try_another_draw();
    }
    const std::int64_t wanted = routes_evident_ ? 1 : exact->rounds();
    const std::int64_t rounds =
        std::clamp(kRoundsBudget / exact->elements(), std::int64_t{1}, wanted);
    for (std::int64_t round = 0; round < rounds; ++round) {
      const std::optional<Agreement> wrong =
          disagreement_on(exact->make(round, 0, exact->elements()), leeway_on(*exact));
      if (!wrong) continue;
      if (!routes_evident_) bisect(*exact, round);
      if (!audit_.faults.empty()) return;
      return report(*wrong, "on whole numbers that sum exactly in any order",
                    "rounding cannot explain this: check the operations, the constants and what "
                    "the partial results start from");
    }
    if (rounds < wanted) note_gap("exact data could cover only a sample of its inputs");
    if (exact->divides()) try_one_term(*exact);
  }

  // Without this, answers that were written into the program would pass.
  void try_another_draw() {
    std::optional<InitialData> data;
    for (const DataSpec& spec : subject_.program.data) {
      if (!subject_.is_free(spec.buffer) || std::ranges::count(intent_.inputs(), spec.buffer) == 0)
        continue;
      if (!data) data = subject_.data;
      (*data)[static_cast<std::size_t>(spec.buffer)] =
          std::make_shared<Tensor>(generate(spec, trace_[spec.buffer], ~subject_.seed));
    }
    if (const auto wrong = data ? disagreement_on(*data, Leeway::Usual) : std::nullopt) {
      report(*wrong, "on other random data",
             "compute every result from the inputs; if rounding alone explains the error, compute "
             "in f32 or state an rtol= or atol=");
    }
  }

  // The rounding bound of a long sum would hide a divisor that counts the padding too.
  void try_one_term(const ExactData& exact) {
    const bool shifts = intent_.uses(FormulaOp::Add) || intent_.uses(FormulaOp::Subtract) ||
                        intent_.uses(FormulaOp::Maximum) || intent_.uses(FormulaOp::Minimum) ||
                        intent_.jumps();
    const bool is_real = is_float(trace_[intent_.expectation().buffer].type);
    if (intent_.reduction() == nullptr || shifts || !is_real || !exact.thins_every_term()) return;
    if (const std::optional<Agreement> wrong =
            disagreement_on(exact.make(0, 0, 1), Leeway::OneTerm)) {
      report(*wrong, "on data whose terms are all 0 but the first",
             "check the divisor or the factor: it must count the elements, and not the padding");
    }
  }

  // Finds an element that takes the usual route and is still wrong, such as one with another's
  // weight.
  void bisect(const ExactData& exact, std::int64_t round) {
    const auto fails = [&](std::int64_t begin, std::int64_t end) {
      return disagreement_on(exact.make(round, begin, end), leeway_on(exact)).has_value();
    };
    if (cohorts_.empty() || fails(0, 0)) return;
    ElementRun run{0, exact.elements()};
    while (run.end - run.begin > 1) {
      const std::int64_t middle = (run.begin + run.end) / 2;
      (fails(run.begin, middle) ? run.end : run.begin) = middle;
    }
    for (const BufferId input : intent_.inputs()) {
      if (trace_[input].shape.elements() != exact.elements()) continue;
      const std::optional<Testimony> testimony = single_out(subject_, intent_, input, run.begin);
      if (!blames_element(testimony)) continue;
      const Cohort& usual = *std::ranges::find(cohorts_, input, &Cohort::input);
      return convict(cohort_of_one(usual, run.begin), testimony);
    }
  }

  void try_one_sided_data() {
    const std::optional<InitialData> data = one_sided_data(subject_, intent_);
    if (!data) return;
    if (const std::optional<Agreement> wrong = disagreement_on(*data, Leeway::Usual)) {
      const bool max = intent_.seeks_max();
      report(*wrong, fmt::format("on data that is all {}", max ? "negative" : "positive"),
             fmt::format("start partial results, and fill padding, with {} and not with 0; or "
                         "declare the data's range with random(LOW, HIGH)",
                         max ? "-inf" : "inf"));
    }
  }

  void try_faint_exponentials() {
    const std::optional<InitialData> data = faint_exponential_data(subject_, intent_);
    if (!data) return;
    const std::optional<Agreement> wrong = disagreement_on(*data, Leeway::Usual);
    // The rest of the formula may not be defined on such data.
    if (!wrong || !std::isfinite(wrong->expected) || !std::isfinite(wrong->bound)) return;
    report(*wrong, "on data that is far below 0",
           "exp(0) is 1: mask the padding off, or fill it with -inf and not with 0");
  }

  void try_ties() {
    for (const InitialData& data : tied_data(subject_, intent_)) {
      const std::optional<Agreement> wrong = disagreement_on(data, Leeway::Usual);
      if (!wrong) continue;
      return report(*wrong, "on data with ties",
                    "the first of equal elements wins: let a later one replace it only if that is "
                    "strictly better");
    }
  }

  void report(const Agreement& wrong, const std::string& data, std::string fix) {
    audit_.faults.push_back(diagnose(Code::Mismatch, trace_[intent_.expectation().site],
                                     describe_disagreement(wrong, intent_, trace_) + ", " + data,
                                     std::move(fix)));
    audit_.disagreement = wrong;
  }

  void note_gap(std::string_view reason) {
    const std::string gap =
        fmt::format("{}: {}", trace_[intent_.expectation().buffer].name, reason);
    if (std::ranges::find(audit_.gaps, gap) == audit_.gaps.end()) audit_.gaps.push_back(gap);
  }

  const Subject& subject_;
  const Trace& trace_;
  Intent intent_;
  std::vector<Cohort> cohorts_;
  bool routes_evident_ = false;
  std::optional<Testimony> offset_;
  Audit audit_;
};

}  // namespace

Audit audit(const Subject& subject, const Expectation& expectation) {
  return Auditor(subject, expectation).run();
}

bool routes_are_right(const Trace& trace, const Expectation& expectation) {
  const Intent intent(expectation, trace);
  return intent.is_bare() &&
         std::ranges::all_of(trace_routes(trace, intent, {}), [&](const Cohort& cohort) {
           return is_evidently_right(cohort, intent);
         });
}

}  // namespace vusim::provenance
