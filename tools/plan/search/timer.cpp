#include "tools/plan/search/timer.h"

#include <algorithm>

#include "sim/check/checker.h"

namespace vusim::plan {
namespace {

// Time does not depend on lines, so every operation shares one.
std::shared_ptr<const SiteTable> single_site() {
  static const auto kSites = [] {
    auto sites = std::make_shared<SiteTable>();
    sites->add({});
    return sites;
  }();
  return kSites;
}

Op resolve(const Call& call, const Variables& variables) {
  Op op = call.op;
  op.site = SiteId{0};
  for (const Role role : kRoles) {
    op[role].buffer = BufferId::Raw;
    op[role].address += size_of(op[role].type) * call.offset(role).evaluate(variables);
  }
  for (const auto& field : call.fields)
    set_field(op, field.first, field.second.evaluate(variables));
  if (op.opcode == Opcode::SetVectorMask) {
    op.scalar = call.argument.evaluate(variables);
  } else if (op.opcode == Opcode::SetFlag || op.opcode == Opcode::WaitFlag) {
    op.flag.id = static_cast<std::uint8_t>(call.argument.evaluate(variables));
  }
  return op;
}

}  // namespace

Timer::Timer(int cores, Variables sizes)
    : cores_(cores), sizes_(std::move(sizes)), builder_(single_site(), cores_) {}

void Timer::issue(const Statements& statements) {
  for (CoreIndex core = 0; core < cores_; ++core) {
    Variables variables = sizes_;
    variables.emplace_back(kCoreVariable, core);
    run(core, statements, variables);
  }
}

void Timer::run(CoreIndex core, const Statements& statements, Variables& variables) {
  const std::size_t outer = variables.size();
  for (const Statement& next : statements) {
    const std::int64_t value = next.value.evaluate(variables);
    switch (next.kind) {
      case Statement::Kind::Call:
        builder_.issue(core, resolve(next.call, variables));
        ++instructions_;
        break;
      case Statement::Kind::Let:
        variables.emplace_back(next.variable, value);
        break;
      case Statement::Kind::Loop:
        for (std::int64_t index = 0; index < value; ++index) {
          variables.emplace_back(next.variable, index);
          run(core, next.body, variables);
          variables.pop_back();
        }
        break;
      case Statement::Kind::If:
        if (value != 0) run(core, next.body, variables);
        break;
      case Statement::Kind::Comment:
        break;
    }
  }
  variables.resize(outer);
}

std::optional<Timing> Timer::finish(const Chip& chip) {
  const Trace trace = builder_.finish();
  if (has_errors(builder_.diagnostics())) return std::nullopt;
  return time_trace(trace, chip);
}

bool Timer::finish_ordered() {
  const CheckReport report = check_trace(builder_.finish());
  return std::ranges::count(report.diagnostics, Code::MissingBarrier, &Diagnostic::code) == 0;
}

std::optional<Timing> time_plan(const Plan& plan, const Chip& chip, const Variables& sizes) {
  Timer timer(plan.cores, sizes);
  timer.issue(plan.body);
  return timer.finish(chip);
}

}  // namespace vusim::plan
