// A chip profile is read through a file, as `--chip` does, and must survive being written again.
#include "sim/chip/chip.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/support/temp_dir.h"

void vusim::fuzz(std::string_view input) {
  static const TempDir kFolder;
  const Expected<Chip> chip = load_chip(kFolder.write("chip.toml", input));
  if (!chip) return ensure_explained(chip.errors());

  const Expected<Chip> again =
      load_chip(kFolder.write("again.toml", format_profile(*chip, "again")));
  ensure(static_cast<bool>(again), "a written profile can be read");
  for (const ChipParameter& parameter : chip->parameters()) {
    ensure(again->find(parameter.key)->value == parameter.value,
           "a written profile keeps its values");
  }
}
