// S: runs the program in order. It hands each instruction to its pipe's queue, runs the scalar ones
// itself, and is held only by its own flags, `PipeBarrier ALL`, SyncAll and a full queue.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <systemc>
#include <variant>
#include <vector>

#include <cmath>
#include <utility>
#include "sim/chip/cost.h"
#include "sim/timing/event_flags.h"
#include "sim/timing/instruction_queue.h"
#include "sim/timing/launcher.h"
#include "sim/timing/memory/data_cache.h"

namespace vusim::timing {

// A mask write travels to V, in order with the instructions that it steers.
inline Pipe queue_of(const Op& op) { return is_mask_write(op.opcode) ? Pipe::V : pipe_of(op); }

class ScalarUnit final : public sc_core::sc_module {
 public:
  OptionalPort<InstructionQueue, kPipeCount - 1> queues{"queues"};
  OptionalPort<EventFlags> flags{"flags"};
  OptionalPort<DataCache> data_cache{"data_cache"};
  sc_core::sc_port<Launcher> launcher{"launcher"};

  SC_HAS_PROCESS(ScalarUnit);
  ScalarUnit(const sc_core::sc_module_name& name, Recorder& recorder, std::size_t chip_core)
      : sc_module(name),
        recorder_(recorder),
        figures_(recorder.figures()),
        chip_core_(chip_core),
        lane_(recorder, chip_core, Pipe::S) {
    SC_METHOD(run);
  }

  sc_core::sc_event& wake() { return wake_; }

 private:
  void end_of_elaboration() override {
    for (int index = 0; index < queues.size(); ++index) {
      queue_for_[index_of(queues[index]->pipe())] = queues[index];
    }
    start_block(launcher->first_block(chip_core_));
  }

  void start_block(OpRef first) {
    next_ = first;
    if (flags.size() != 0) flags->clear();
    if (data_cache.size() != 0) data_cache->clear();
    recorder_.note_start(chip_core_, first.core);
    const OpList& ops = recorder_.trace().cores[first.core];
    if (first.index < ops.size() && !is_launch_boundary(ops[first.index])) recorder_.note_block();
    if (figures_.scalar.queue_depth.value != 0) flag_balance_.assign(kFlagSlots, 0);
    early_waits_ = 0;
  }

  // Each function below that gives false has arranged for this to run again, from the same place.
  void run() {
    while ((!between_launches_ || start_launch()) && run_block() && finish_block()) {
      recorder_.note_last_op(lane_.cause());
      const std::optional<OpRef> block = launcher->next_block({lane_.now(), lane_.cause()});
      if (block) {
        start_block(*block);
      } else {
        between_launches_ = true;
        if (!launcher->has_launch(++launch_)) return;
      }
    }
  }

  bool start_launch() {
    const std::optional<Moment> launched = launcher->launched(launch_);
    if (!launched) return false;
    if (launched->cause) lane_.set_cause(*launched->cause);
    lane_.idle_until(launched->time);
    between_launches_ = false;
    if (chip_core_ == 0) recorder_.note_launch();
    start_block(launcher->first_block(chip_core_));
    return true;
  }

  bool run_block() {
    const OpList& ops = recorder_.trace().cores[next_.core];
    constexpr std::size_t kLookAhead = 16;
    for (; next_.index < ops.size(); ++next_.index) {
      if (next_.index + kLookAhead < ops.size()) prefetch(ops[next_.index + kLookAhead]);
      const Op& op = ops[next_.index];
      if (is_launch_boundary(op)) {
        recorder_.note_dispatch(next_, lane_.now());
        launcher->suspend({next_.core, next_.index + 1});
        break;
      }
      if (op.lead_in != ScalarWork{} && std::exchange(led_in_, next_) != next_) run_lead_in(op);
      if (is_left_out(op)) {
        recorder_.note_dispatch(next_, lane_.now());
        continue;
      }
      const Pipe pipe = queue_of(op);
      if (!(pipe == Pipe::S ? execute(op) : dispatch(op, *queue_for_[index_of(pipe)])))
        return false;
      recorder_.note_issue(chip_core_, next_, op);
    }
    return true;
  }

  bool finish_block() {
    const std::optional<Moment> drained = all_drained();
    if (!drained) return false;
    if (drained->time > lane_.now()) lane_.set_cause(*drained->cause);
    lane_.idle_until(drained->time);
    return recorder_.clock().reached(lane_.now());
  }

  [[nodiscard]] bool is_left_out(const Op& op) const {
    return op.opcode == Opcode::Discard ||
           (op.opcode == Opcode::PipeBarrier && op.site == recorder_.options().without_barrier);
  }

  bool dispatch(const Op& op, InstructionQueue& queue) {
    // A pipe that waits for a SetFlag still to come would never make room for it.
    if (queue.may_be_full() && early_waits_ == 0) {
      const std::optional<Moment> room = queue.room();
      if (!room) {
        next_trigger(wake_);
        return false;
      }
      if (lane_.stall_until(room->time, StallReason::Issue, {next_, op.site}, room->cause)) {
        lane_.set_cause(*room->cause);
      }
    }
    count_flag(op);
    recorder_.note_dispatch(next_, lane_.now());
    recorder_.note_cause(next_, lane_.cause());
    queue.push({lane_.now(), {next_, op.site}, op.opcode, flag_slot(op), launch_});
    work({next_, SiteId::None}, dispatch_time());
    return true;
  }

  bool execute(const Op& op) {
    const Job job{next_, op.site};
    if (!started_) {
      started_ = lane_.now();
      count_flag(op);
      recorder_.note_dispatch(job.ref, lane_.now());
      lane_.take_up(job.ref);
      work(job, std::ranges::max(own_work(op), dispatch_time(), {}, &Charge::cycles));
      missed_ = is_scalar_gm_access(op) && recorder_.use(figures_.scalar.data_cache) != 0 &&
                !data_cache->hits(data_cache_line(op).address);
    }
    if (missed_ && !fetch_line(op, job)) return false;
    if (is_sync(op.opcode) && !synchronise(op, job)) return false;
    recorder_.note_run(job.ref, *started_, lane_.now());
    started_.reset();
    return true;
  }

  void work(const Job& job, Charge charge) {
    if (charge.cycles == Cycles{0}) return;
    lane_.in_flight(lane_.now(), lane_.now() + charge.cycles);
    lane_.work(job, charge);
  }

  // Every run uses it, so it is not noted among the run's assumptions.
  [[nodiscard]] Charge dispatch_time() const {
    return {figures_.scalar.dispatch.value, figures_.scalar.dispatch.parameter};
  }

  Charge own_work(const Op& op) {
    const OpCost cost = peak_cost_of(op, figures_);
    recorder_.parameters_used() |= cost.parameters;
    if (op.opcode != Opcode::Scalar) return {cost.working, cost.working_parameter};
    const auto operators = std::ranges::count_if(
        recorder_.trace().expressions[op.scalar],
        [](const ScalarStep& step) { return std::holds_alternative<Operator>(step); });
    return {cost.working * operators, cost.working_parameter};
  }

  void run_lead_in(const Op& op) {
    const ChipFigures::Scalar& scalar = figures_.scalar;
    const Job unbilled{next_, SiteId::None};
    const auto repeat = [&](const Figure<Cycles>& figure, std::int64_t count) {
      if (count != 0) work(unbilled, {recorder_.use(figure) * count, figure.parameter});
    };
    repeat(scalar.set_up, op.lead_in.set_ups);
    const Cycles start = lane_.now();
    repeat(scalar.queue_call, op.lead_in.queue_calls);
    const bool is_access = op.opcode == Opcode::GetValue || op.opcode == Opcode::SetValue;
    if (!is_access) repeat(scalar.view, op.lead_in.views);
    // The last step ends in the call, whose instructions are charged as they come.
    const std::uint32_t steps = std::max(op.lead_in.steps, 1U) - 1;
    Cycles code{std::llround(recorder_.use(scalar.step) * steps)};
    // S goes on with its arithmetic while an element is on its way.
    if (is_access) code -= std::min(code, own_work(op).cycles);
    work(unbilled, {code, scalar.step.parameter});
    lane_.cost_of({next_, op.site}).lead_in += lane_.now() - start;
  }

  bool fetch_line(const Op& op, const Job& job) {
    Requester& memory = data_cache->memory();
    const std::optional<sc_core::sc_time> carried = memory.take_answer();
    if (!carried) {
      if (recorder_.clock().reached(lane_.now())) {
        memory.ask({job.ref, Pipe::S, data_cache_line(op), kSectorBytes});
      }
      return false;
    }
    const Reply& reply = memory.reply();
    const Cycles asked = lane_.now();
    lane_.hold(reply.turn, StallReason::Memory, job);
    lane_.hold_for({recorder_.clock().cycle_at(*carried), reply.queued_behind}, reply.slowest_link,
                   StallReason::Memory, job);
    lane_.hold(reply.latency, StallReason::Memory, job);
    lane_.in_flight(asked, lane_.now());
    missed_ = false;
    return true;
  }

  bool synchronise(const Op& op, const Job& job) {
    switch (op.opcode) {
      case Opcode::SetFlag:
        flags->set(flag_slot(op), {lane_.now(), job.ref});
        return true;
      case Opcode::WaitFlag:
        return wait_for(flags->take(flag_slot(op)), StallReason::Flag, job);
      case Opcode::SyncAll:
        return sync_all(job);
      default:
        return wait_for(all_drained(), StallReason::Barrier, job);
    }
  }

  bool sync_all(const Job& job) {
    if (!sync_round_) {
      if (!wait_for(all_drained(), StallReason::Sync, job)) return false;
      sync_round_ = launcher->arrive({lane_.now(), job.ref});
    }
    if (!wait_for(launcher->all_arrived(*sync_round_), StallReason::Sync, job)) return false;
    lane_.hold(recorder_.charge(figures_.scalar.sync_all), StallReason::Sync, job);
    sync_round_.reset();
    return true;
  }

  bool wait_for(const std::optional<Moment>& moment, StallReason reason, const Job& job) {
    if (moment) lane_.wait_for(*moment, reason, job);
    return moment.has_value();
  }

  std::optional<Moment> all_drained() {
    Moment last;
    bool known = true;
    for (InstructionQueue* queue : queue_for_) {
      const std::optional<Moment> drained = queue == nullptr ? Moment{} : queue->drained();
      known = known && drained;
      if (drained && drained->time > last.time) last = *drained;
    }
    if (known) return last;
    next_trigger(wake_);
    return std::nullopt;
  }

  void count_flag(const Op& op) {
    if (flag_balance_.empty()) return;
    if (op.opcode == Opcode::WaitFlag && --flag_balance_[flag_slot(op)] < 0) ++early_waits_;
    if (op.opcode == Opcode::SetFlag && ++flag_balance_[flag_slot(op)] <= 0) --early_waits_;
  }

  Recorder& recorder_;
  const ChipFigures& figures_;
  std::size_t chip_core_;
  Lane lane_;
  sc_core::sc_event wake_{"wake"};
  std::array<InstructionQueue*, kPipeCount> queue_for_{};

  std::uint32_t launch_ = 0;
  bool between_launches_ = false;
  OpRef next_;
  std::optional<Cycles> started_;  // if `next_` has begun and now waits
  std::optional<OpRef> led_in_;    // the last operation whose C++ has run
  bool missed_ = false;            // `next_` waits for a line of the data cache
  std::optional<std::uint64_t> sync_round_;
  // Sets less waits dispatched, by flag; kept only if the queues' depth is limited.
  std::vector<std::int64_t> flag_balance_;
  std::int64_t early_waits_ = 0;
};

}  // namespace vusim::timing
