#include "sim/provenance/witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace vusim::provenance {
namespace {

// Errors below this part of the element's effect are put down to approximation.
constexpr double kSlightPart = 1.0 / 32;
// The effect must exceed the rounding bound this many times.
constexpr double kClearMargin = 8;
// exp(2 * this) outweighs millions of other terms, and exp(this) fits a half.
constexpr double kExponent = 8;
// For an effect that a division by the length takes below the smallest half. The first's square
// still fits one.
constexpr std::array kTallSpikes{128.0, 16384.0};

struct Contrast {
  double background = 0;
  double spike = 0;
};

// The data to try, in order, until the element stands out.
struct Questions {
  std::vector<Contrast> contrasts;
  // What the formula's other inputs hold: factors must not be 0, and terms must.
  std::array<double, 2> companies;
};

// A declared range always binds the sign, and the size too where the formula could depend on it.
ValueRange permitted_range(const Subject& subject, const Intent& intent, BufferId input) {
  const DataType type = subject.program.trace[input].type;
  const ValueRange all{is_unsigned(type) ? 0 : -largest(type), largest(type)};
  const std::optional<ValueRange> declared = subject.declared_range(input);
  if (!declared) return all;
  if (intent.has_domain() || intent.picks() || intent.approximates() || intent.jumps()) {
    return *declared;
  }
  return {declared->low < 0 ? all.low : 0, declared->high > 0 ? all.high : 0};
}

Questions plain_questions(const Intent& intent) {
  std::vector<Contrast> contrasts;
  if (intent.uses(FormulaOp::Exp)) contrasts.push_back({-kExponent, kExponent});
  if (intent.seeks_max()) contrasts.push_back({-1, 1});
  if (intent.seeks_min()) contrasts.push_back({1, -1});
  contrasts.insert(contrasts.end(), {{0, 1}, {0, -1}, {1, 2}, {2, 1}});
  for (const double spike : kTallSpikes) {
    contrasts.insert(contrasts.end(), {{0, spike}, {0, -spike}, {spike, 0}});
  }
  return {contrasts, {1, 0}};
}

// A 1 is its own square and its own absolute value, and changes no product. These are not and do.
Questions probing_questions(const Intent& intent) {
  std::vector<Contrast> contrasts{{0, -3}, {0, 3}};
  if (intent.seeks_min()) contrasts.insert(contrasts.begin(), {3, -0.5});
  return {contrasts, {2, 0}};
}

// One attempt at singling an element out.
class Trial {
 public:
  Trial(const Subject& subject, const Intent& intent, BufferId input, std::int64_t element)
      : subject_(subject), intent_(intent), trace_(subject.program.trace), data_(subject.data) {
    testimony_.input = input;
    testimony_.element = element;
    // A stated tolerance is meant for ordinary data, and could swallow the whole effect.
    expectation_.buffer = intent.expectation().buffer;
    expectation_.formula = intent.expectation().formula;
  }

  // True if the formula then clearly depends on the element.
  bool arrange(Contrast contrast, double company) {
    const Buffer& buffer = trace_[testimony_.input];
    const std::shared_ptr<Tensor> tensor = filled(buffer, contrast.background);
    contrast_ = contrast;
    data_[static_cast<std::size_t>(testimony_.input)] = tensor;
    const std::string others = arrange_company(company);
    background_ = evaluate(expectation_, trace_, data_).values;
    tensor->set_value(testimony_.element, contrast.spike);
    reference_ = evaluate(expectation_, trace_, data_);
    testimony_.data =
        fmt::format("{} = {:g} and the rest of {} {:g}{}", element_name(buffer, testimony_.element),
                    tensor->value(testimony_.element), buffer.name, contrast.background, others);
    return measure_effect();
  }

  std::optional<Testimony> hear() {
    const std::optional<Tensor> actual = subject_.run(data_, expectation_.buffer, {});
    if (!actual) return std::nullopt;
    widen_bounds();
    testimony_.agreement = compare(*actual, reference_);
    if (!testimony_.agreement.ok && home()) {
      Reference elsewhere = reference_;
      elsewhere.values[*home()] = actual->value(*home());
      const Agreement stray = compare(*actual, elsewhere);
      if (!stray.ok) testimony_.agreement = stray;
    }
    const Agreement& agreement = testimony_.agreement;
    const double quiet = background_[agreement.index];
    const double share = (agreement.actual - quiet) / (agreement.expected - quiet);
    if (std::isfinite(share)) testimony_.share = share;
    testimony_.offset = !agreement.ok && is_as_wrong_without_spike();
    return testimony_;
  }

 private:
  [[nodiscard]] std::optional<std::int64_t> home() const {
    if (!intent_.has_homes(trace_[testimony_.input])) return std::nullopt;
    return intent_.reduction()->home_of(testimony_.element);
  }

  [[nodiscard]] bool is_as_wrong_without_spike() const {
    InitialData quiet = data_;
    quiet[static_cast<std::size_t>(testimony_.input)] =
        filled(trace_[testimony_.input], contrast_.background);
    const std::optional<Tensor> actual = subject_.run(quiet, expectation_.buffer, {});
    if (!actual) return false;
    const Agreement& wrong = testimony_.agreement;
    const double quiet_error = actual->value(wrong.index) - background_[wrong.index];
    return std::abs(quiet_error) > wrong.bound &&
           std::abs(wrong.actual - wrong.expected - quiet_error) <= wrong.bound;
  }

  std::string arrange_company(double company) {
    std::string words;
    for (const BufferId other : intent_.inputs()) {
      if (other == testimony_.input || !may_vary(subject_, other)) continue;
      if (company != 0 && !subject_.is_free(other)) continue;
      const ValueRange range = permitted_range(subject_, intent_, other);
      const double value =
          std::clamp(range.high > 0 ? company : 0 - company, range.low, range.high);
      data_[static_cast<std::size_t>(other)] = filled(trace_[other], value);
      words += fmt::format(", and all of {} {:g}", trace_[other].name, value);
    }
    return words;
  }

  bool measure_effect() {
    const double limit = largest(trace_[expectation_.buffer].type);
    bool clear = false;
    for (std::size_t i = 0; i < background_.size(); ++i) {
      const double value = reference_.values[i];
      if (!(std::abs(value) <= limit)) return false;
      const double effect = std::abs(value - (std::isfinite(background_[i]) ? background_[i] : 0));
      if (effect <= kClearMargin * reference_.bounds[i]) continue;
      clear = true;
      effect_ = std::max(effect_, effect);
    }
    return clear;
  }

  void widen_bounds() {
    const bool is_index = intent_.uses(FormulaOp::Argmax) || intent_.uses(FormulaOp::Argmin);
    const double stated = intent_.expectation().rtol.value_or(0);
    for (std::size_t i = 0; i < background_.size(); ++i) {
      double& bound = reference_.bounds[i];
      if (!is_index) {
        bound = std::max(bound, effect_ * std::clamp(stated, kSlightPart, 1 / kClearMargin));
      } else if (reference_.values[i] == background_[i]) {
        bound = HUGE_VAL;  // its elements all tie
      }
    }
  }

  const Subject& subject_;
  const Intent& intent_;
  const Trace& trace_;
  InitialData data_;
  Expectation expectation_;
  Contrast contrast_;
  std::vector<double> background_;
  Reference reference_;
  double effect_ = 0;
  Testimony testimony_;
};

std::optional<Testimony> ask(const Questions& questions, const Subject& subject,
                             const Intent& intent, BufferId input, std::int64_t element) {
  const bool alone = intent.inputs().size() == 1;
  // Given data beside other inputs may be a mask, which no other value would suit.
  const bool keeps_value = !alone && !subject.is_free(input);
  const ValueRange range = permitted_range(subject, intent, input);
  for (Contrast contrast : questions.contrasts) {
    contrast = {std::clamp(contrast.background, range.low, range.high),
                std::clamp(contrast.spike, range.low, range.high)};
    if (keeps_value) contrast = {0, subject.data[static_cast<std::size_t>(input)]->value(element)};
    for (const double company : questions.companies) {
      if (contrast.background == contrast.spike || (alone && company == 0)) continue;
      Trial trial(subject, intent, input, element);
      if (trial.arrange(contrast, company)) return trial.hear();
    }
    if (keeps_value) break;
  }
  return std::nullopt;
}

}  // namespace

bool may_vary(const Subject& subject, BufferId input) {
  return subject.is_free(input) || subject.program.trace[input].kind == BufferKind::Input;
}

std::optional<Testimony> single_out(const Subject& subject, const Intent& intent, BufferId input,
                                    std::int64_t element) {
  std::optional<Testimony> plain = ask(plain_questions(intent), subject, intent, input, element);
  if (!plain || blames_element(plain) || intent.is_bare()) return plain;
  std::optional<Testimony> probing =
      ask(probing_questions(intent), subject, intent, input, element);
  return blames_element(probing) ? probing : plain;
}

}  // namespace vusim::provenance
