#include "tools/learn/cuda_survey.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "isa/io/descriptor.h"
#include "isa/io/files.h"
#include "sim/process/process.h"
#include "sim/report/text.h"

namespace vusim::learn {
namespace {

constexpr Bytes kLongestSurvey{1 << 20};

CudaSurvey parse_survey(const nlohmann::json& document) {
  CudaSurvey survey{.on_gpu = document.at("backend") == "gpu",
                    .device = document.at("device"),
                    .rows = document.at("rows"),
                    .columns = document.at("columns")};
  for (const nlohmann::json& row : document.at("strategies")) {
    CudaStrategy strategy{row.at("name"), row.at("description"), row.at("relative_error"),
                          row.at("transactions_per_warp_load"), row.at("useful_share")};
    if (!row.at("time_us").is_null()) strategy.time_us = row.at("time_us").get<double>();
    survey.strategies.push_back(std::move(strategy));
  }
  return survey;
}

std::string survey_origin(const CudaSurvey& survey) {
  const std::string data =
      fmt::format("Each sums {} × {} floats. ", grouped(survey.rows), grouped(survey.columns));
  if (survey.on_gpu) return data + fmt::format("They were measured on a GPU: {}.", survey.device);
  return data +
         "They ran in host emulation, not on a GPU, so there are no times; the transactions are "
         "counted from the kernels' addresses.";
}

}  // namespace

CudaSurvey survey_cuda(const std::string& program) {
  const ScratchFolder scratch("survey");
  const std::string path = scratch.path() / "survey.json";
  const Descriptor answer(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU));
  const Ending ending =
      run_to_end({program, "strategies", "--json", "--runs", "1"},
                 {{Redirect::kNullDevice, STDIN_FILENO}, {answer.get(), STDOUT_FILENO}}, scratch);
  if (ending.error != 0) {
    return {.missing = fmt::format("vusim-cuda could not be started ({})", ending.text)};
  }
  const Expected<std::string> output = read_file(path, kLongestSurvey);
  try {
    return parse_survey(nlohmann::json::parse(output ? *output : ""));
  } catch (const nlohmann::json::exception&) {
    return {.missing = "vusim-cuda gave no usable answer"};
  }
}

Html cuda_table(const CudaSurvey& survey, const std::vector<std::string>& names) {
  if (!survey.missing.empty()) {
    return html::note(
        "The figures for CUDA are left out, because " + survey.missing +
        ". Put it beside vusim, or name it in VUSIM_CUDA, and make the course again.");
  }
  std::vector<Column> columns{{"CUDA strategy"},
                              {"how"},
                              {"transactions for a warp's load", Align::Right},
                              {"bytes used", Align::Right},
                              {"relative error", Align::Right}};
  if (survey.on_gpu) columns.push_back({"µs", Align::Right});
  Table table(columns);
  for (const CudaStrategy& row : survey.strategies) {
    if (std::ranges::count(names, row.name) == 0) continue;
    std::vector<Cell> cells{row.name, row.description, fmt::format("{:.3g}", row.transactions),
                            fmt::format("{:.3g}%", row.useful_share * 100),
                            fmt::format("{:.1e}", std::abs(row.relative_error))};
    if (survey.on_gpu && row.time_us) cells.emplace_back(fmt::format("{:.1f}", *row.time_us));
    table.add_row(std::move(cells));
  }
  return html::table(table) + html::note(survey_origin(survey));
}

}  // namespace vusim::learn
