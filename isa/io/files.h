// Reading and writing whole files. Failures are `input` or `limit` diagnostics that name the path.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"
#include "isa/numbers/units.h"

namespace vusim {

inline constexpr Bytes kMaxTextFileBytes{std::int64_t{64} << 20};

Expected<std::string> read_file(const std::string& path, Bytes limit);

struct FilePart {
  std::string bytes;  // fewer than were asked for if the file ends first
  std::int64_t file_size = 0;
};

// Of a regular file; a pipe has no places to read from.
Expected<FilePart> read_file_part(const std::string& path, std::int64_t offset, std::int64_t count);

// Text as people save it (UTF-8 or UTF-16, with or without a BOM, any line ends, no-break spaces)
// becomes UTF-8 with `\n` and plain spaces. Bytes that are not valid become U+FFFD, so a comment in
// another encoding does no harm. `name` is for diagnostics.
Expected<std::string> decode_text(const std::string& name, std::string_view bytes);
Expected<std::string> read_text_file(const std::string& path, Bytes limit = kMaxTextFileBytes);

// The file appears whole or not at all. A symbolic link is followed; a device or a pipe is written
// in place.
[[nodiscard]] std::optional<Diagnostic> write_file(const std::string& path,
                                                   std::string_view content);

// Writes everything to an open file descriptor. On failure `errno` says why.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);

}  // namespace vusim
