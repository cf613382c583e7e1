#include "tools/cuda/strategies/survey.h"

#include <algorithm>
#include <random>
#include <set>

namespace vusim::reference {
namespace {

constexpr unsigned kSectorBytes = 32;

struct StrategyRow {
  Strategy strategy;
  const char* name;
  const char* description;  // Null: the back end names its library.
};

constexpr StrategyRow kStrategyRows[] = {
    {Strategy::OneThread, "one-thread", "one thread adds from left to right"},
    {Strategy::SharedTree, "shared-tree", "each block halves its threads' sums in shared memory"},
    {Strategy::WarpShuffle, "warp-shuffle", "each warp halves its threads' sums in registers"},
    {Strategy::Atomics, "atomics", "each thread adds its sum to one total, in order of arrival"},
    {Strategy::Library, "library", nullptr},
    {Strategy::ThreadPerRow, "thread-per-row",
     "each thread walks along a row: a warp's loads lie far apart"},
    {Strategy::ThreadPerColumn, "thread-per-column",
     "each thread walks down a column: a warp's loads coalesce"},
};

// Multiples of 2^-24 in [0, 1): a double holds the sum of 2^28 of them exactly.
std::vector<float> random_matrix(const SurveyOptions& options) {
  constexpr int kFloatBits = 24;
  std::mt19937_64 random(options.seed);
  std::vector<float> matrix(size_t{options.rows} * options.columns);
  for (float& element : matrix)
    element = static_cast<float>(random() >> (64 - kFloatBits)) * 0x1p-24F;
  return matrix;
}

// The threads of a warp run in step, so their n-th loads are one instruction.
Traffic count_traffic(const LoadLog& log) {
  double loads = 0;
  double sectors = 0;
  double bytes = 0;
  for (unsigned load = 0; load < kLoggedLoads; ++load) {
    std::set<uint64_t> touched;
    for (unsigned thread = 0; thread < kWarpSize; ++thread) {
      if (load >= log.count[thread]) continue;
      touched.insert(log.element[thread][load] * sizeof(float) / kSectorBytes);
      bytes += sizeof(float);
    }
    loads += touched.empty() ? 0 : 1;
    sectors += static_cast<double>(touched.size());
  }
  return {sectors / loads, bytes / (sectors * kSectorBytes)};
}

class Surveyor {
 public:
  Surveyor(Backend& backend, const SurveyOptions& options, const std::vector<float>& matrix)
      : backend_(backend),
        options_(options),
        matrix_(backend, matrix),
        partials_(backend, std::max({kMaxSumBlocks, options.rows, options.columns})),
        total_(backend, 1) {}

  StrategyResult measure(const StrategyRow& row, double exact) {
    StrategyResult result;
    result.name = row.name;
    result.description = row.description != nullptr ? row.description : backend_.info.sum_library;
    const DeviceArray<LoadLog> log(backend_, 1);
    run(row.strategy, log.data());
    result.traffic = count_traffic(log.read(0, 1).front());

    run(row.strategy, nullptr);  // A kernel's first launch also loads its code.
    std::set<float> totals;
    std::vector<double> times;
    for (unsigned i = 0; i < options_.runs; ++i) {
      if (const std::optional<double> seconds = run(row.strategy, nullptr))
        times.push_back(*seconds);
      const float total = total_.read(0, 1).front();
      if (i == 0) result.result = total;
      totals.insert(total);
    }
    result.distinct_results = totals.size();
    result.relative_error = exact == 0 ? 0 : (result.result - exact) / exact;
    if (!times.empty()) add_speed(times, result);
    return result;
  }

 private:
  std::optional<double> run(Strategy strategy, LoadLog* log) {
    total_.write(0, {0.0F});
    return backend_.sum({strategy, matrix_.data(), options_.rows, options_.columns,
                         partials_.data(), total_.data(), log});
  }

  void add_speed(std::vector<double>& times, StrategyResult& result) const {
    std::sort(times.begin(), times.end());
    result.seconds = times[times.size() / 2];
    const double bytes = static_cast<double>(options_.rows) * options_.columns * sizeof(float);
    result.bytes_per_second = bytes / *result.seconds;
    if (const std::optional<double> peak = backend_.info.peak_bytes_per_second) {
      result.share_of_peak = *result.bytes_per_second / *peak;
    }
  }

  Backend& backend_;
  SurveyOptions options_;
  DeviceArray<float> matrix_;
  DeviceArray<float> partials_;
  DeviceArray<float> total_;
};

}  // namespace

Survey run_survey(Backend& backend, const SurveyOptions& options) {
  const std::vector<float> matrix = random_matrix(options);
  Survey survey = {backend.info, options, 0, {}};
  for (const float element : matrix) survey.exact += element;
  Surveyor surveyor(backend, options, matrix);
  for (const StrategyRow& row : kStrategyRows) {
    survey.strategies.push_back(surveyor.measure(row, survey.exact));
  }
  return survey;
}

}  // namespace vusim::reference
