#include "isa/io/files.h"
#include "tests/fuzz/fuzzing.h"
#include "tools/accuracy/measurement.h"

void vusim::fuzz(std::string_view input) {
  const Expected<std::string> text = decode_text("timings.csv", input);
  if (!text) return ensure_explained(text.errors());
  const Expected<std::vector<Measurement>> rows = parse_measurements("timings.csv", *text);
  if (!rows) return ensure_explained(rows.errors());
  for (const Measurement& row : *rows) {
    ensure(row.cycles > 0 && row.passes > 0, "an accepted timing is positive");
  }
}
