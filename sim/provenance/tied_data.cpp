#include "sim/provenance/tied_data.h"

#include <algorithm>

#include "sim/provenance/reach.h"

namespace vusim::provenance {
namespace {

// Each set of data has this many times fewer winners than the one before.
constexpr std::int64_t kThinning = 4;

ValueRange two_values(const Subject& subject, BufferId input) {
  const ValueRange plain{1, 2};
  const ValueRange range = subject.declared_range(input).value_or(plain);
  return range.low <= plain.low && plain.high <= range.high ? plain : range;
}

}  // namespace

std::vector<InitialData> tied_data(const Subject& subject, const Intent& intent) {
  const Reduction* reduction = intent.reduction();
  const auto is_free = [&](BufferId input) { return subject.is_free(input); };
  if (reduction == nullptr || !reduction->finds_index() || intent.inputs().empty() ||
      !std::ranges::all_of(intent.inputs(), is_free)) {
    return {};
  }
  // With all the other inputs constant, equal elements of this one give equal terms.
  const Trace& trace = subject.program.trace;
  const BufferId varied = std::ranges::max(
      intent.inputs(), {}, [&](BufferId input) { return trace[input].shape.elements(); });
  InitialData data = subject.data;
  for (const BufferId input : intent.inputs()) {
    data[static_cast<std::size_t>(input)] = filled(trace[input], two_values(subject, input).high);
  }
  std::vector<InitialData> sets{data};

  ValueRange values = two_values(subject, varied);
  if (intent.seeks_min()) std::swap(values.low, values.high);
  const std::int64_t length =
      reduction->operand.elements() / trace[intent.expectation().buffer].shape.elements();
  for (std::int64_t spacing = 2; spacing < length; spacing *= kThinning) {
    const std::shared_ptr<Tensor> tensor = filled(trace[varied], values.low);
    const std::uint64_t stream = std::uint64_t{scatter(subject.seed + spacing)} << 32;
    for (std::int64_t index = 0; index < tensor->size(); ++index) {
      if (scatter(stream + index) < (std::int64_t{1} << 32) / spacing)
        tensor->set_value(index, values.high);
    }
    data[static_cast<std::size_t>(varied)] = tensor;
    sets.push_back(data);
  }
  return sets;
}

}  // namespace vusim::provenance
