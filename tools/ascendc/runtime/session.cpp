#include "tools/ascendc/runtime/session.h"

#include <cstdlib>

#include "tools/ascendc/runtime/app_session.h"

namespace vusim::abi {
namespace {

Session* the_session = nullptr;

}  // namespace

Session::Session() { the_session = this; }

Session& Session::instance() { return the_session != nullptr ? *the_session : AppSession::app(); }

void Session::quit(const Diagnostics& diagnostics) {
  report(diagnostics);
  std::_Exit(conclude());
}

std::uint64_t tiling_key() { return Session::instance().tiling_key; }
void set_tiling_key(std::uint64_t key) { Session::instance().tiling_key = key; }
int chip_cores() { return Session::instance().options().chip.cores(); }

void*& system_workspace() {
  static void* workspace = nullptr;
  return workspace;
}

}  // namespace vusim::abi
