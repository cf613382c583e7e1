#include "tools/learn/cuda_survey.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "sim/report/text.h"
#include "tools/process/process.h"

namespace vusim::learn {
namespace {

constexpr std::size_t kLongestSurvey = 1 << 20;

// Stops at `kLongestSurvey`, so that a program which is not vusim-cuda cannot fill the memory.
std::string read_survey_output(int descriptor) {
  std::string output;
  std::array<char, BUFSIZ> chunk{};
  while (output.size() < kLongestSurvey) {
    const ssize_t count = read(descriptor, chunk.data(), chunk.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    output.append(chunk.data(), count);
  }
  return output;
}

// Gives 0, or the number of the error that kept it from starting.
int capture_output(std::vector<std::string> words, std::string& output) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return errno;
  const Child child = start_process(
      std::move(words), {{Redirect::kNullDevice, STDIN_FILENO}, {ends[1], STDOUT_FILENO}});
  close(ends[1]);
  if (child.error == 0) output = read_survey_output(ends[0]);
  close(ends[0]);
  if (child.error == 0) wait_for(child);
  return child.error;
}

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
  std::string output;
  if (const int error = capture_output({program, "strategies", "--json", "--runs", "1"}, output)) {
    return {.missing = fmt::format("vusim-cuda could not be started ({})", std::strerror(error))};
  }
  try {
    return parse_survey(nlohmann::json::parse(output));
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
