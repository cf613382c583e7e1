#include "tools/cuda/strategies/report.h"

#include <cinttypes>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "tools/cuda/serve/text.h"

namespace vusim::reference {
namespace {

constexpr double kPercent = 100;
constexpr double kMicrosecondsPerSecond = 1e6;
constexpr double kGigabytesPerByte = 1e-9;

using Json = nlohmann::ordered_json;

Json json_number(std::optional<double> value, double scale = 1) {
  return value ? Json(*value * scale) : Json();
}

void print_json(const Json& document) {
  std::puts(document.dump(/*indent=*/1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace)
                .c_str());
}

void print_table_row(const StrategyResult& row) {
  std::printf("%-18s %14.9g %10.1e %8zu %12.1f %6.1f%%", row.name.c_str(), row.result,
              row.relative_error, row.distinct_results, row.traffic.transactions_per_load,
              row.traffic.useful_share * kPercent);
  if (row.seconds) {
    std::printf(" %11.1f %8.1f", *row.seconds * kMicrosecondsPerSecond,
                *row.bytes_per_second * kGigabytesPerByte);
  }
  if (row.share_of_peak) std::printf(" %6.1f%%", *row.share_of_peak * kPercent);
  std::puts("");
}

void print_legend(const Survey& survey) {
  std::puts("");
  for (const StrategyResult& row : survey.strategies) {
    std::printf("%-18s %s\n", row.name.c_str(), row.description.c_str());
  }
  std::printf(
      "\nerror: relative to the exact sum. distinct: different results in %u runs.\n"
      "transactions: 32-byte sectors for each load of a warp, counted from the addresses of the\n"
      "first warp's first %u loads. useful: the share of those sectors' bytes that it asked for.\n",
      survey.options.runs, kLoggedLoads);
  if (survey.strategies.front().seconds) {
    std::puts(
        "time: the median run. A matrix that fits the L2 cache can exceed the memory's peak.");
  } else {
    std::puts("This is host emulation, not a GPU: there are no times, and fibers keep one order.");
  }
  if (!survey.backend.fallback.empty())
    std::printf("No GPU: %s.\n", survey.backend.fallback.c_str());
}

}  // namespace

void print_survey_table(const Survey& survey) {
  const std::optional<double> peak = survey.backend.peak_bytes_per_second;
  std::printf("Back end: %s, %s", survey.backend.name.c_str(), survey.backend.device.c_str());
  if (peak) std::printf(", peak %.0f GB/s", *peak * kGigabytesPerByte);
  std::printf("\nThe sum of %u x %u floats in [0, 1), seed %" PRIu64 ", is exactly %s.\n\n",
              survey.options.rows, survey.options.columns, survey.options.seed,
              real_text(survey.exact).c_str());
  std::printf("%-18s %14s %10s %8s %12s %7s", "strategy", "result", "error", "distinct",
              "transactions", "useful");
  if (survey.strategies.front().seconds) std::printf(" %11s %8s", "time (us)", "GB/s");
  std::puts(peak ? " of peak" : "");
  for (const StrategyResult& row : survey.strategies) print_table_row(row);
  print_legend(survey);
}

void print_survey_json(const Survey& survey) {
  Json strategies = Json::array();
  for (const StrategyResult& row : survey.strategies) {
    strategies.push_back({{"name", row.name},
                          {"description", row.description},
                          {"result", row.result},
                          {"relative_error", row.relative_error},
                          {"distinct_results", row.distinct_results},
                          {"transactions_per_warp_load", row.traffic.transactions_per_load},
                          {"useful_share", row.traffic.useful_share},
                          {"time_us", json_number(row.seconds, kMicrosecondsPerSecond)},
                          {"gb_per_s", json_number(row.bytes_per_second, kGigabytesPerByte)},
                          {"share_of_peak", json_number(row.share_of_peak)}});
  }
  print_json(
      {{"format", 1},
       {"ok", true},
       {"backend", survey.backend.name},
       {"device", survey.backend.device},
       {"peak_gb_per_s", json_number(survey.backend.peak_bytes_per_second, kGigabytesPerByte)},
       {"rows", survey.options.rows},
       {"columns", survey.options.columns},
       {"runs", survey.options.runs},
       {"seed", survey.options.seed},
       {"exact", survey.exact},
       {"strategies", strategies}});
}

void print_failure_json(const std::string& message) {
  print_json({{"format", 1}, {"ok", false}, {"message", message}});
}

}  // namespace vusim::reference
