#include "isa/io/files.h"
#include "tests/fuzz/fuzzing.h"
#include "tools/accuracy/measurement.h"

void vusim::fuzz(std::string_view input) {
  const Expected<std::string> text = decode_text("timings.csv", input);
  if (!text) return ensure_explained(text.errors());
  const Expected<MeasurementTable> table = parse_measurements("timings.csv", *text);
  if (!table) return ensure_explained(table.errors());
  for (const Measurement& row : table->rows) {
    ensure(row.cycles + row.us > 0 && row.passes > 0, "an accepted timing is positive");
    ensure(is_utf8(row.id) && is_utf8(row.note), "accepted text is UTF-8");
  }
}
