#include "tools/cli/serve.h"

#include <fcntl.h>

#include <csignal>

#include "isa/io/claims.h"
#include "sim/report/diagnostic_text.h"
#include "sim/report/run_json.h"
#include "tools/ascendc/workload/libraries.h"
#include "tools/ascendc/workload/operator_launch.h"
#include "tools/ascendc/workload/short_form.h"
#include "tools/cli/served_call.h"
#include "tools/cli/shipped.h"
#include "tools/cli/study_options.h"
#include "tools/console/console.h"

namespace vusim {
namespace {

constexpr Option kSourceArgument{.name = "SOURCE", .required = true};

Expected<Outcome> list_kernels(const Arguments& arguments) {
  const Expected<RunSettings> settings = read_run_settings(arguments);
  if (!settings) return settings.errors();
  const std::vector<std::string>& words = arguments.values(kSourceArgument);
  const Expected<std::vector<ProgramFile>> found = find_programs(words.front());
  if (!found) return found.errors();
  if (!abi::is_kernel_file(found->front().path)) {
    return usage_error(words.front() + " is no Ascend C source", "name a file such as sum.asc");
  }
  const InputFiles no_files;
  const Expected<abi::SourceContents> contents =
      abi::ShortForm(arguments, words, settings->sweep.point(0), no_files)
          .describe(0, found->front().path);
  if (!contents) return contents.errors();
  Json kernels = Json::object();
  for (const abi::KernelSignature& kernel : contents->kernels) {
    Json parameters = Json::array();
    for (const std::string& name : kernel.parameter_names) parameters.push(name);
    kernels.add(kernel.name, parameters);
  }
  return Outcome{Json::document(true).add("kernels", kernels).text()};
}

Expected<Outcome> list_options(const Arguments& /*arguments*/);

const std::vector<Command>& served_commands() {
  static const std::vector<Command> commands{
      run_command(),
      compare_command(),
      check_command(),
      tune_command(),
      plan_command(),
      {{.name = "kernels",
        .groups = {{"", {kSourceArgument, kJsonOption}}, parameter_options(), kernel_options()}},
       list_kernels},
      {{.name = "options", .groups = {report_options()}}, list_options}};
  return commands;
}

// The Python package makes its keywords of them.
Expected<Outcome> list_options(const Arguments& /*arguments*/) {
  Json commands = Json::object();
  for (const Command& command : served_commands()) {
    Json options = Json::object();
    for (const Option& option : command.usage.options()) {
      if (option.is_positional()) continue;
      options.add(option.name, Json::object()
                                   .add("is_flag", option.is_flag())
                                   .add("repeats", option.repeats)
                                   .add("writes", option.writes != Writes::Nothing));
    }
    commands.add(command.usage.name, options);
  }
  return Outcome{Json::document(true).add("commands", commands).text()};
}

// As the caller's end of the lifeline closes, the system kills this process and its group. So no
// sweep or compiler outlives a caller that was killed.
bool tie_to_caller() {
  return getpgrp() == getpid() && fcntl(client::kServerSocket, F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(client::kLifeline, F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(client::kLifeline, F_SETOWN, -getpid()) == 0 &&
         fcntl(client::kLifeline, F_SETSIG, SIGKILL) == 0 &&
         fcntl(client::kLifeline, F_SETFL, O_ASYNC) == 0;
}

client::Reply answer_order(client::Order order, const Dispatch& dispatch) {
  drop_claims();
  abi::forget_changed_libraries();
  abi::forget_operators();
  const std::vector<std::string> words = order.words;
  ServedCall call(std::move(order));
  Expected<Outcome> outcome = dispatch(served_commands(), words);
  const Diagnostics& diagnostics = outcome ? outcome->diagnostics : outcome.errors();
  client::Reply reply = std::move(call.reply);
  reply.status = static_cast<int>(exit_status(diagnostics));
  reply.json = outcome ? std::move(outcome->output) : failure_json(diagnostics).text();
  if (!reply.report.empty() && !diagnostics.empty()) reply.report += '\n';
  reply.report += diagnostics_text(diagnostics, {});
  return reply;
}

}  // namespace

ExitStatus serve(const Dispatch& dispatch) {
  if (!tie_to_caller()) {
    print_diagnostics({usage_error("--serve is for the library, which starts it itself",
                                   "see `vusim --help` for the commands")});
    return ExitStatus::BadInput;
  }
  const client::Channel channel(client::kServerSocket);
  for (client::Order order; channel.receive(order);) {
    const client::Reply reply = answer_order(std::exchange(order, {}), dispatch);
    if (!channel.signal() || !channel.send(reply)) break;
  }
  return ExitStatus::Ok;
}

}  // namespace vusim
