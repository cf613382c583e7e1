// vusim explain
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/console/console.h"
#include "tools/explain/topics.h"
#include "tools/options/run_options.h"

namespace vusim {
namespace {

constexpr Option kTopicArgument{
    .name = "TOPIC",
    .help = "An instruction, an Ascend C call, a diagnostic, a stall reason or a timing parameter"};
constexpr Option kReferenceOption{"--reference", "",
                                  "Print the reference of all instructions, as Markdown"};

Expected<Outcome> execute_explain(const Arguments& arguments) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const bool json = arguments.has(kJsonOption);
  const std::optional<std::string> topic = arguments.value(kTopicArgument);

  if (arguments.has(kReferenceOption)) {
    if (topic) return usage_error("--reference takes no topic", "leave out one of the two");
    const std::string page = explain::instruction_reference();
    return Outcome{json ? Json::document(true).add("reference", page).text() : page, {}};
  }

  const explain::Context context{settings->sim.chip, shipped_folder(), output_style()};
  const Expected<explain::Explanation> answer =
      topic ? explain::explain_topic(*topic, context) : explain::list_topics(context);
  if (!answer) return answer.errors();
  return Outcome{json ? Json::document(true).add("topics", answer->json).text() : answer->text, {}};
}

}  // namespace

Command explain_command() {
  return {{.name = "explain",
           .summary = "Explain an instruction, a call, a diagnostic, a stall or a timing parameter",
           .details = "Without a topic it lists them all. An instruction answers to any of its "
                      "names, and shows its cost on the chosen chip.",
           .groups = {{"Arguments", {kTopicArgument}},
                      chip_options(),
                      report_options({kReferenceOption})},
           .examples = {"vusim explain BlockReduceSum", "vusim explain TQue",
                        "vusim explain missing-barrier", "vusim explain rate.whole_reduce"}},
          execute_explain};
}

}  // namespace vusim
