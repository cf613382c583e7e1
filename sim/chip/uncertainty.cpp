#include "sim/chip/uncertainty.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vusim {
namespace {

// A guess may be half or twice the truth.
constexpr double kGuessDown = 0.5;
constexpr double kGuessUp = 1;

// The first that matches counts.
constexpr std::array kMechanisms{
    Mechanism{"rate.", Limit::Vector, 0.05, "vector throughput"},
    Mechanism{"vector.", Limit::Vector, kBlindTestError, "vector issue"},
    Mechanism{"latency.", Limit::Latency, kBlindTestError, "latency"},
    Mechanism{"scalar.head", Limit::Latency, kBlindTestError, "instruction issue"},
    Mechanism{"scalar.mask_head", Limit::Latency, kBlindTestError, "instruction issue"},
    Mechanism{"scalar.sync_all", Limit::Latency, kBlindTestError, "synchronisation between cores"},
    Mechanism{"scalar.set_up", Limit::Scalar, 0.15, "setting up a TPipe"},
    Mechanism{"scalar.step", Limit::Scalar, 0.5, "the scalar unit"},
    Mechanism{"scalar.view", Limit::Scalar, 0.5, "the scalar unit"},
    Mechanism{"scalar.", Limit::Scalar, 0.15, "the scalar unit"},
    Mechanism{"gm.first_read", Limit::Latency, 0.45, "the start-up of the first read"},
    Mechanism{"gm.read_latency", Limit::Latency, 0.15, "memory latency"},
    Mechanism{"gm.write_latency", Limit::Latency, 0.15, "memory latency"},
    Mechanism{"l2.read_latency", Limit::Latency, 0.15, "memory latency"},
    Mechanism{"gm.bandwidth", Limit::Memory, 0.1, "the bandwidth of HBM"},
    Mechanism{"l2.bandwidth", Limit::Memory, 0.1, "the bandwidth of the L2 cache"},
    Mechanism{"gm.instruction", Limit::Memory, 0.3, "small transfers"},
    Mechanism{"gm.burst", Limit::Memory, 0.4, "short bursts"},
    Mechanism{"l2.read_turn", Limit::Memory, 0.2, "cores taking turns at one line"},
    Mechanism{"l2.write_turn", Limit::Memory, 0.2, "cores taking turns at one line"},
    Mechanism{"", Limit::Memory, 0.15, "the copy rate of one core"},
};

double cycles_owed(const Estimate& estimate, std::size_t parameter) {
  const auto doubt = std::ranges::find(estimate.doubts, parameter, &Doubt::parameter);
  return doubt == estimate.doubts.end() ? 0 : doubt->cycles;
}

Cycles margin(const Estimate& estimate, double Doubt::*direction) {
  double sum = 0;
  for (const Doubt& doubt : estimate.doubts) sum += doubt.cycles * doubt.*direction;
  return Cycles{std::llround(sum)};
}

}  // namespace

std::string_view name_of(Limit limit) {
  constexpr std::array<std::string_view, 4> kNames{"vector", "memory", "scalar", "latency"};
  return kNames[static_cast<std::size_t>(limit)];
}

const Mechanism& mechanism_of(const ChipParameter& parameter) {
  return *std::ranges::find_if(
      kMechanisms, [&](const Mechanism& one) { return parameter.key.starts_with(one.keys); });
}

void Estimate::add(const Chip& chip, std::size_t parameter, double decided_cycles) {
  const auto known = std::ranges::find(doubts, parameter, &Doubt::parameter);
  if (known != doubts.end()) {
    known->cycles += decided_cycles;
    return;
  }
  const ChipParameter& figure = chip.parameters()[parameter];
  const double error = mechanism_of(figure).error;
  const bool guessed = figure.tag == Tag::Assumed;
  doubts.push_back(
      {parameter, decided_cycles, guessed ? kGuessDown : error, guessed ? kGuessUp : error});
}

Cycles Estimate::low() const { return cycles - margin(*this, &Doubt::down); }
Cycles Estimate::high() const { return cycles + margin(*this, &Doubt::up); }

bool too_close_to_call(const Estimate& a, const Estimate& b) {
  const Estimate& faster = a.cycles <= b.cycles ? a : b;
  const Estimate& slower = a.cycles <= b.cycles ? b : a;
  double closable = kLeastGap * static_cast<double>(faster.cycles.count());
  for (const Doubt& doubt : faster.doubts) {
    closable += doubt.up * std::max(0.0, doubt.cycles - cycles_owed(slower, doubt.parameter));
  }
  for (const Doubt& doubt : slower.doubts) {
    closable += doubt.down * std::max(0.0, doubt.cycles - cycles_owed(faster, doubt.parameter));
  }
  return static_cast<double>((slower.cycles - faster.cycles).count()) <= closable;
}

}  // namespace vusim
