#include "sim/chip/transfer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace vusim {
namespace {

Cycles rounded_up(double cycles) { return Cycles{static_cast<std::int64_t>(std::ceil(cycles))}; }

}  // namespace

Bursts gm_bursts(const Op& op) {
  const bool reads = op[Role::Src0].space == Space::Gm;
  const Bytes length{op.burst.bytes};
  return {op[reads ? Role::Src0 : Role::Dst].address, length,
          length + Bytes{reads ? op.burst.src_gap : op.burst.dst_gap}, op.repeat};
}

Bursts data_cache_line(const Op& op) {
  const Bytes address = op[op.opcode == Opcode::GetValue ? Role::Src0 : Role::Dst].address;
  return {address - address % kDataCacheLineBytes, kDataCacheLineBytes, kDataCacheLineBytes};
}

Bytes carried_bytes(const Bursts& bursts) {
  const auto on_boundary = [](Bytes address) { return address % kSectorBytes == Bytes{0}; };
  if (on_boundary(bursts.address) && on_boundary(bursts.stride)) return aligned_bytes(bursts);
  // Every so many bursts start at the same place in a line.
  const std::int64_t period =
      kLineBytes.count() / std::gcd(kLineBytes.count(), bursts.stride.count());
  Bytes carried;
  for (std::int64_t index = 0; index < std::min(period, bursts.count); ++index) {
    const Bytes offset = bursts[index].begin % kLineBytes;
    const Bytes each = on_boundary(offset) ? align_up(bursts.length, kSectorBytes)
                                           : align_up(offset + bursts.length, kLineBytes);
    carried += each * ceil_div(bursts.count - index, period);
  }
  return carried;
}

Charge streaming_time(const EngineLoad& load, const ChipFigures& figures, ParameterSet& used) {
  const auto time_of = [&](Bytes bytes, const Figure<double>& rate) {
    return bytes == Bytes{0} ? 0 : static_cast<double>(bytes.count()) / rate.use(used);
  };
  const ChipFigures::Gm& gm = figures.gm;
  if (!load.reads)
    return {rounded_up(time_of(load.carried, gm.write_rate)), gm.write_rate.parameter};
  const double hits = time_of(load.carried - load.missed, figures.l2.read_rate);
  const double misses = time_of(load.missed, gm.read_rate);
  return {rounded_up(hits + misses),
          (hits > misses ? figures.l2.read_rate : gm.read_rate).parameter};
}

Charge engine_time(const EngineLoad& load, const ChipFigures& figures, ParameterSet& used) {
  const ChipFigures::Gm& gm = figures.gm;
  const Cycles bursts = rounded_up(static_cast<double>(load.bursts) * gm.burst.use(used));
  const std::array limits{streaming_time(load, figures, used), Charge{bursts, gm.burst.parameter},
                          charge_of(gm.instruction, used)};
  return std::ranges::max(limits, {}, &Charge::cycles);
}

}  // namespace vusim
