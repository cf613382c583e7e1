// vusim cc
#include "tools/ascendc/driver/options.h"
#include "tools/cli/command.h"

namespace vusim {
namespace {

Expected<Outcome> execute_cc(const Arguments& arguments) {
  const Expected<cc::CompileRequest> request = cc::read_request(arguments);
  if (!request) return request.errors();
  const Expected<cc::Built> built = cc::compile(*request);
  return Outcome{"", built ? Diagnostics{} : built.errors()};
}

}  // namespace

Command cc_command() { return {cc::usage(), execute_cc}; }

}  // namespace vusim
