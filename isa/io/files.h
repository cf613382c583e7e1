// Reading and writing whole files. Failures are `input` or `limit` diagnostics that name the path.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa/diagnostics/diagnostic.h"
#include "isa/io/text.h"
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

// Through `decode_text`.
Expected<std::string> read_text_file(const std::string& path, Bytes limit = kMaxTextFileBytes);

enum class FileKind : std::uint8_t { Plain, Executable };

// The file appears whole or not at all, and never in place of an input (claims.h). A symbolic link
// is followed; a device or a pipe is written in place.
[[nodiscard]] std::optional<Diagnostic> write_file(const std::string& path,
                                                   std::string_view content,
                                                   FileKind kind = FileKind::Plain);
using FileParts = std::initializer_list<std::string_view>;
[[nodiscard]] std::optional<Diagnostic> write_file_of_parts(const std::string& path,
                                                            FileParts content,
                                                            FileKind kind = FileKind::Plain);
// The same for all paths by which `write_file` would write one file, even if it is new.
std::string written_path(const std::string& path);

// Writes everything to an open file descriptor. On failure `errno` says why.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);
// As that, but a reader that has had enough, as `head` has, is no failure.
[[nodiscard]] bool write_to_stream(int stream, std::string_view content);

}  // namespace vusim
