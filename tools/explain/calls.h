// The calls of Ascend C that are not one instruction, as text/calls.txt describes them.
#pragma once

#include <string>
#include <vector>

#include "tools/explain/topics.h"

namespace vusim::explain {

struct LibraryCall {
  std::string name;
  std::vector<std::string> other_names;
  std::string summary;
  std::string details;
  std::string declarations;  // of what the example uses, in a kernel that has a `GM_ADDR global`
  std::vector<std::string> example;  // statements
};

const std::vector<LibraryCall>& library_calls();

Explanation call_article(const LibraryCall& call, const Context& context);

}  // namespace vusim::explain
