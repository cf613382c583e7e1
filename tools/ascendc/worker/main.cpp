#include "tools/ascendc/runtime/worker_session.h"

int main() { return vusim::abi::serve_as_worker(); }
