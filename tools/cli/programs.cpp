// vusim programs
#include <fmt/core.h>

#include <algorithm>

#include "isa/io/files.h"
#include "sim/report/json.h"
#include "sim/report/table.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/console/console.h"
#include "tools/options/run_options.h"

namespace vusim {
namespace {

constexpr Option kProgramFilter{.name = "TEXT", .help = "List only the names that contain this"};
constexpr Option kAllProgramsOption{"--all", "", "List the faulty and the measured programs too"};

// What `explain` shows and what `accuracy` scores: nobody would start a program from these.
bool is_listed_on_request(std::string_view name) {
  return name.starts_with("faults/") || name.starts_with("measured/");
}

// The first sentence of the comment on the program's first line.
std::string summary_of_program(const std::string& path) {
  const Expected<std::string> text = read_text_file(path);
  if (!text) return {};
  const std::string line =
      text->substr(0, std::min({text->find('\n'), text->find(". "), text->find(".\n")}));
  const std::size_t start = line.find_first_not_of(";#/ ");
  return start == 0 || start == std::string::npos ? "" : line.substr(start);
}

Expected<Outcome> execute_programs(const Arguments& arguments) {
  const std::string folder = shipped_folder();
  const std::string filter = arguments.value(kProgramFilter).value_or("");
  const bool all = arguments.has(kAllProgramsOption) || !filter.empty();
  std::int64_t left_out = 0;
  Table table({{}, {.elastic = true}});
  Json programs = Json::array();
  for (const std::string& name : shipped_programs()) {
    if (name.find(filter) == std::string::npos) continue;
    const std::string path = fmt::format("{}/{}.vasm", folder, name);
    const std::string summary = summary_of_program(path);
    if (all || !is_listed_on_request(name)) {
      table.add_row({name, {summary, Tone::Faint}});
    } else {
      ++left_out;
    }
    programs.push(Json::object().add("name", name).add("path", path).add("summary", summary));
  }
  if (table.empty() && left_out == 0 && filter.empty()) {
    return usage_error("there are no programs in " + folder, "install vusim again");
  }
  if (table.empty() && left_out == 0) {
    return usage_error(fmt::format("no shipped program has '{}' in its name", filter),
                       "`vusim programs --all` lists them all");
  }
  if (arguments.has(kJsonOption)) {
    return Outcome{Json::document(true).add("folder", folder).add("programs", programs).text(), {}};
  }
  std::string text =
      fmt::format("Programs in {}\n\n{}", printable(folder), table.text(output_style()));
  if (left_out > 0) {
    text += '\n' + wrap(fmt::format("There are {} more, faulty or measured: `vusim programs "
                                    "faults`, `vusim programs measured` or --all lists them.",
                                    left_out));
  }
  return Outcome{text, {}};
}

}  // namespace

Command programs_command() {
  return {
      {.name = "programs",
       .summary = "List the programs that come with vusim",
       .details = "Every command that takes a PROGRAM accepts these names, from any folder. The "
                  "faulty and the measured programs are listed with a TEXT, --all or --json.",
       .groups = {{"Arguments", {kProgramFilter, kAllProgramsOption}}, report_options()},
       .examples = {"vusim programs sum256"}},
      execute_programs};
}

}  // namespace vusim
