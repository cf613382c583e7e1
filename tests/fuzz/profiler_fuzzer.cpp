#include "isa/io/files.h"
#include "tests/fuzz/fuzzing.h"
#include "tools/profiler/profiler_table.h"

void vusim::fuzz(std::string_view input) {
  const Expected<std::string> text = decode_text("p.csv", input);
  if (!text) return ensure_explained(text.errors());
  const Expected<ProfilerTable> table = parse_profiler_table("p.csv", *text);
  if (!table) ensure_explained(table.errors());
}
