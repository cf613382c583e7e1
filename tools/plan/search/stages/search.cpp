#include "tools/plan/search/stages/search.h"

#include <algorithm>
#include <deque>
#include <queue>
#include <set>

#include "tools/plan/search/stages/stage_graph.h"
#include "tools/plan/search/timer.h"

namespace vusim::plan {
namespace {

// Effort counts the instructions timed, and a fixed amount for each run of the model. Past the
// budget, the search follows whatever is nearest to z. Unlike a clock, this gives the same plan on
// every host.
constexpr std::int64_t kEffortBudget = 200'000;
constexpr std::int64_t kEffortPerTiming = 50;
// Chains that reach one layout differ afterwards only by their masks and addresses.
constexpr std::size_t kVisitsPerLayout = 2;

// A chain of stages, by its last one.
struct Chain {
  const Chain* parent = nullptr;
  Step step;
  Statements code;  // of the last stage
  Arena arena;
  MaskTracker masks;
  Cycles cycles;
  Cycles conflicts;
  std::int64_t length = 0;  // in instructions, to break ties

  [[nodiscard]] const Layout& layout() const { return step.stage.to; }
  [[nodiscard]] auto rank() const { return std::tuple(cycles, length, arena.used()); }
};

// Work that is put off until its bound is the lowest: each kind costs more and tightens the bound.
struct Task {
  enum class Kind : std::uint8_t { Estimate, Time, Expand };

  Cycles priority;
  std::int64_t serial = 0;
  Kind kind = Kind::Expand;
  const Chain* chain = nullptr;
  const StageGraph::Edge* edge = nullptr;

  bool operator<(const Task& other) const {
    return std::tie(other.priority, other.serial) < std::tie(priority, serial);
  }
};

class Search {
 public:
  Search(const Problem& problem, const Chip& chip)
      : problem_(problem), chip_(chip), graph_(chip, problem.goal, problem.arena.budget()) {
    const Step start{.stage = {.to = problem.input}, .target = problem.source};
    expand(chains_.emplace_back(
        Chain{.step = start, .arena = problem.arena, .cycles = issue_bound(chip)}));
  }

  std::vector<Kernel> run(int runners_up) {
    while (!tasks_.empty() && tasks_.top().priority < best_ && !(hurried() && found())) work();
    if (runners_up > 0) try_each_opening();

    std::ranges::stable_sort(finished_, {}, &Chain::rank);
    std::vector<Kernel> kernels;
    std::set<std::string> names;
    for (const Chain* chain : finished_) {
      if (std::ssize(kernels) > runners_up) break;
      Kernel kernel = kernel_of(*chain);
      if (names.insert(kernel.name()).second) kernels.push_back(std::move(kernel));
    }
    return kernels;
  }

 private:
  [[nodiscard]] bool hurried() const { return effort_ > kEffortBudget; }
  [[nodiscard]] bool found() const { return !finished_.empty(); }

  void push(Task::Kind kind, const Chain& chain, const StageGraph::Edge* edge, Cycles remaining) {
    if (remaining >= kUnreachable) return;
    tasks_.push({hurried() ? remaining : chain.cycles + remaining, ++serial_, kind, &chain, edge});
  }

  void work() {
    const Task task = tasks_.top();
    tasks_.pop();
    if (task.kind == Task::Kind::Expand) return expand(*task.chain);
    const Layout& to = task.edge->stage.to;
    if (const auto seen = visits_.find(to);
        seen != visits_.end() && seen->second.size() >= kVisitsPerLayout) {
      return;
    }
    if (task.kind == Task::Kind::Time) {
      extend(*task.chain, task.edge->stage);
      return;
    }
    push(Task::Kind::Time, *task.chain, task.edge, task.edge->bound + graph_.distance(to));
  }

  void expand(const Chain& chain) {
    std::vector<MaskTracker>& visits = visits_[chain.layout()];
    if (visits.size() >= kVisitsPerLayout || std::ranges::count(visits, chain.masks) > 0) return;
    visits.push_back(chain.masks);
    for (const StageGraph::Edge& edge : graph_.edges(chain.layout())) {
      push(Task::Kind::Estimate, chain, &edge, edge.rough_total);
    }
  }

  [[nodiscard]] std::vector<Bytes> targets(const Chain& chain, const Stage& stage) const {
    if (stage.to.finished) return {problem_.result};
    if (stage.in_place) return {chain.step.target};
    // The input is a fixed buffer, which the arena avoids anyway.
    const Bytes begin = chain.step.target;
    const Bytes size = begin == problem_.source ? Bytes{0} : chain.layout().bytes();
    std::vector<Bytes> places = chain.arena.places(stage.to.bytes(), {begin, begin + size});
    // Where a reduction writes makes no difference to its time.
    if (is_reduction(stage.phases.front().sweeps.front().opcode) && places.size() > 1) {
      places.resize(1);
    }
    return places;
  }

  // Adds a stage to a chain, at its best address, and in each mask mode that is worth a try.
  // Gives the fastest of the new chains; null if the stage does not fit.
  const Chain* extend(const Chain& chain, const Stage& stage) {
    std::optional<Chain> best;
    for (const Bytes target : targets(chain, stage)) {
      std::optional<Chain> next =
          timed(chain, {stage, chain.layout(), chain.step.target, target, MaskMode::Normal});
      if (next && (!best || next->cycles < best->cycles)) best = std::move(next);
      if (best && best->conflicts == chain.conflicts) break;
    }
    if (!best) return nullptr;
    const Chain& normal = keep(std::move(*best));
    if (!gains_from_counter(stage)) return &normal;
    Step step = normal.step;
    step.masks = MaskMode::Counter;
    std::optional<Chain> next = timed(chain, std::move(step));
    if (!next) return &normal;
    const Chain& counted = keep(std::move(*next));
    return counted.cycles <= normal.cycles ? &counted : &normal;
  }

  // The most promising stage from a layout, of one kind or of any.
  const Stage* likeliest(const Layout& from, std::optional<StageKind> kind) {
    const Stage* best = nullptr;
    Cycles least = kUnreachable;
    for (const StageGraph::Edge& edge : graph_.edges(from)) {
      if (edge.rough_total >= least) break;
      if (kind && edge.stage.kind != kind) continue;
      const Cycles total = edge.bound + graph_.distance(edge.stage.to);
      if (total < least) best = &edge.stage;
      least = std::min(least, total);
    }
    return best;
  }

  // The search finishes few chains but the winner. For a comparison worth reading, this finishes
  // one that starts with each kind of stage.
  void try_each_opening() {
    std::set<StageKind> kinds;
    for (const StageGraph::Edge& edge : graph_.edges(problem_.input)) kinds.insert(edge.stage.kind);
    for (const StageKind kind : kinds) {
      const Chain* chain = &chains_.front();
      while (chain != nullptr && !chain->layout().finished) {
        const Stage* stage = likeliest(
            chain->layout(), chain->parent == nullptr ? std::optional(kind) : std::nullopt);
        chain = stage == nullptr ? nullptr : extend(*chain, *stage);
      }
    }
  }

  std::optional<Chain> timed(const Chain& parent, Step step) {
    Chain chain{&parent, std::move(step), {}, parent.arena, parent.masks};
    const Stage& stage = chain.step.stage;
    if (!stage.in_place && !stage.to.finished) {
      chain.arena.take({chain.step.target, chain.step.target + stage.to.bytes()});
    }
    lower_step(chain.code, chain.masks, chain.step, parent.parent == nullptr);
    if (stage.to.finished) chain.masks.restore(chain.code);

    Timer timer;
    issue(timer, chain);
    chain.length = timer.instructions();
    effort_ += kEffortPerTiming + chain.length;
    const std::optional<Timing> timing = timer.finish(chip_);
    if (!timing) return std::nullopt;
    chain.cycles = timing->cycles;
    chain.conflicts = timing->pipes[index_of(Pipe::V)].split[StallReason::BankConflict];
    return chain;
  }

  static void issue(Timer& timer, const Chain& chain) {
    if (chain.parent != nullptr) issue(timer, *chain.parent);
    timer.issue(chain.code);
  }

  const Chain& keep(Chain next) {
    const Chain& chain = chains_.emplace_back(std::move(next));
    if (chain.layout().finished) {
      finished_.push_back(&chain);
      best_ = std::min(best_, chain.cycles);
    } else {
      push(Task::Kind::Expand, chain, nullptr, graph_.distance(chain.layout()));
    }
    return chain;
  }

  [[nodiscard]] Kernel kernel_of(const Chain& last) const {
    Kernel kernel{{}, last.arena, problem_.goal.op};
    for (const Chain* chain = &last; chain->parent != nullptr; chain = chain->parent) {
      kernel.steps.insert(kernel.steps.begin(), chain->step);
    }
    return kernel;
  }

  const Problem& problem_;
  const Chip& chip_;
  StageGraph graph_;
  std::deque<Chain> chains_;
  std::priority_queue<Task> tasks_;
  std::map<Layout, std::vector<MaskTracker>> visits_;
  std::vector<const Chain*> finished_;
  Cycles best_ = kUnreachable;
  std::int64_t serial_ = 0;
  std::int64_t effort_ = 0;
};

}  // namespace

std::vector<Kernel> search_kernels(const Problem& problem, const Chip& chip, int runners_up) {
  return Search(problem, chip).run(runners_up);
}

}  // namespace vusim::plan
