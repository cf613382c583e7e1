// Holds what `explain` says that the Ascend C calls issue to what the runtime issues.
#include "tools/explain/calls.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "tests/tools/ascendc/compiled.h"

namespace vusim::explain {
namespace {

// One launch for each call. A SyncAll, which no example issues, follows each statement.
std::string program_of_all_examples() {
  std::string kernels =
      "#include \"kernel_operator.h\"\n#include \"tikicpulib.h\"\nusing namespace AscendC;\n";
  std::string launches;
  for (std::size_t index = 0; index < library_calls().size(); ++index) {
    const LibraryCall& call = library_calls()[index];
    kernels +=
        fmt::format("__global__ __aicore__ void example{}(GM_ADDR global) {{\n{}\nSyncAll();\n",
                    index, call.declarations);
    for (const std::string& statement : call.example) kernels += statement + "\nSyncAll();\n";
    kernels += "}\n";
    launches += fmt::format("ICPU_RUN_KF(example{}, 1, global);\n", index);
  }
  return kernels + "int main() {\nauto* global = static_cast<uint8_t*>(GmAlloc(1024));\n" +
         launches + "}\n";
}

// The instructions before each SyncAll of a `.vasm` text.
std::vector<Words> issued_by_statement(const std::string& listing) {
  std::vector<Words> statements(1);
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line == "SyncAll") {
      statements.emplace_back();
    } else if (!line.starts_with('.') && !line.starts_with(';')) {
      statements.back().push_back(line.substr(0, line.find("  ;")));
    }
  }
  return statements;
}

std::string kinds_among(const Words& instructions) {
  Words kinds;
  for (const std::string& instruction : instructions) {
    const std::string name = instruction.substr(0, instruction.find_first_of(" ."));
    if (std::ranges::find(kinds, name) == kinds.end()) kinds.push_back(name);
  }
  return join(kinds, "\n");
}

TEST(Calls, IssueWhatExplainSays) {
  const TempDir dir;
  const App app({dir.write("examples.asc", program_of_all_examples())});
  const AppRun run = app.run({}, "-q --no-check --no-auto-sync --vasm call.vasm");
  ASSERT_EQ(run.status, 0) << run.err;

  std::string issued =
      "What each statement of the examples in calls.txt issues. calls_test.cpp writes this.\n";
  for (std::size_t index = 0; index < library_calls().size(); ++index) {
    const LibraryCall& call = library_calls()[index];
    const std::string file = index == 0 ? "call.vasm" : fmt::format("call.{}.vasm", index + 1);
    const std::vector<Words> statements = issued_by_statement(file_content(app.folder.path(file)));
    ASSERT_EQ(statements.size(), call.example.size() + 2) << call.name;
    const bool stand_in = !run.launch(index).at("stand_ins").empty();
    issued += fmt::format("\n== {}\n{}", call.name, stand_in ? "-- stand-in\n" : "");
    for (std::size_t line = 1; line <= call.example.size(); ++line) {
      if (statements[line].empty()) continue;
      issued +=
          fmt::format("-- {}\n{}\n", line,
                      stand_in ? kinds_among(statements[line]) : join(statements[line], "\n"));
    }
  }

  const std::string kept = VUSIM_SOURCE_DIR "/tools/explain/text/issued.txt";
  if (issued == file_content(kept)) return;
  const std::string fresh = VUSIM_BIN_DIR "/../issued.txt";
  std::ofstream(fresh) << issued;
  FAIL() << "The calls now issue other instructions. If that is meant, check the words of "
            "calls.txt, and run:\n  cp "
         << fresh << " " << kept;
}

}  // namespace
}  // namespace vusim::explain
