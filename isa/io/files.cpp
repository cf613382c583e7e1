#include "isa/io/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>

#include <filesystem>
#include "isa/io/claims.h"
#include "isa/io/descriptor.h"
#include "isa/io/interrupts.h"

namespace vusim {
namespace {

constexpr std::size_t kReadChunk = 64 << 10;
constexpr int kMaxLinkDepth = 40;
constexpr int kMaxTemporaryNames = 100;
constexpr std::size_t kWriteChunk = 8 << 20;
// Less the umask.
constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kNewProgramMode = 0777;
constexpr mode_t kPermissionBits = 0777;

std::string fix_for(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return "check the path and that its folder exists";
    case EISDIR:
      return "name a file, not a folder";
    case EACCES:
    case EPERM:
    case EROFS:
      return "check the permissions of the file and of its folder";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "make room, or write somewhere else";
    default:
      return "check the path";
  }
}

Diagnostic file_error(std::string_view verb, const std::string& path, int error) {
  if (path.empty()) {
    return diagnose(Code::Input, Place{}, fmt::format("cannot {} a file with no name", verb),
                    "give a path");
  }
  return diagnose(Code::Input, Place{.file = path},
                  fmt::format("cannot {} the file: {}", verb, std::strerror(error)),
                  fix_for(error));
}

Diagnostic file_too_large(const std::string& path, Bytes limit) {
  return diagnose(Code::Limit, Place{.file = path},
                  fmt::format("the file is larger than the limit of {} bytes", limit.count()),
                  "check that it is the file you mean");
}

// With its final slash; empty for a bare name.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// Unlike realpath, this also follows a link to a file that does not exist yet.
std::string follow_links(std::string path) {
  std::array<char, PATH_MAX> buffer{};
  for (int depth = 0; depth < kMaxLinkDepth; ++depth) {
    const ssize_t length = readlink(path.c_str(), buffer.data(), buffer.size());
    if (length <= 0) break;
    const std::string target(buffer.data(), length);
    path = target.front() == '/' ? target : folder_of(path) + target;
  }
  return path;
}

// Replacing the file behind a redirected /dev/stdout would lose all else that is printed.
std::optional<int> standard_stream_on(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open_file {};
    if (fstat(stream, &open_file) == 0 && open_file.st_dev == file.st_dev &&
        open_file.st_ino == file.st_ino) {
      return stream;
    }
  }
  return std::nullopt;
}

// The following functions give an `errno` value, or 0.

int write_in_place(const std::string& path, FileParts content) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  const auto write = [&](std::string_view part) { return write_all(file.get(), part); };
  return file && std::ranges::all_of(content, write) && file.close() ? 0 : errno;
}

bool write_until_interrupted(int descriptor, FileParts content) {
  for (const std::string_view part : content) {
    for (std::size_t at = 0; at < part.size(); at += kWriteChunk) {
      errno = EINTR;
      if (InterruptGuard::is_interrupted()) return false;
      if (!write_all(descriptor, part.substr(at, kWriteChunk))) return false;
    }
  }
  return true;
}

// Where the file system can, this halves the time that a large file takes. A write tells of
// failure.
void reserve_room(int descriptor, FileParts content) {
  std::size_t size = 0;
  for (const std::string_view part : content) size += part.size();
  if (size > kWriteChunk) fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size));
}

int write_and_rename(const std::string& path, FileParts content, FileKind kind,
                     std::optional<mode_t> permissions) {
  const InterruptGuard guard;
  std::string temporary;
  Descriptor file;
  for (int attempt = 0; !file; ++attempt) {
    temporary = fmt::format("{}.vusim-{}-{}.tmp", folder_of(path), getpid(), attempt);
    file = Descriptor(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           kind == FileKind::Executable ? kNewProgramMode : kNewFileMode));
    if (!file && (errno != EEXIST || attempt == kMaxTemporaryNames)) return errno;
  }
  // Some file systems have no permissions; the content matters more.
  if (permissions && kind == FileKind::Plain) fchmod(file.get(), *permissions);
  reserve_room(file.get(), content);
  if (write_until_interrupted(file.get(), content) && file.close() &&
      std::rename(temporary.c_str(), path.c_str()) == 0) {
    return 0;
  }
  const int error = errno;
  unlink(temporary.c_str());
  return error;
}

int write_to_path(const std::string& path, FileParts content, FileKind kind) {
  if (path.empty()) return ENOENT;
  struct stat existing {};
  if (stat(path.c_str(), &existing) != 0) {
    return errno == ENOENT ? write_and_rename(follow_links(path), content, kind, {}) : errno;
  }
  if (const std::optional<int> stream = standard_stream_on(existing)) {
    const auto write = [&](std::string_view part) { return write_to_stream(*stream, part); };
    return std::ranges::all_of(content, write) ? 0 : errno;
  }
  if (!S_ISREG(existing.st_mode)) return write_in_place(path, content);
  // A program that is running cannot be written to, but it can be replaced.
  if (access(path.c_str(), W_OK) != 0 && errno != ETXTBSY) return errno;
  return write_and_rename(follow_links(path), content, kind, existing.st_mode & kPermissionBits);
}

}  // namespace

Expected<std::string> read_file(const std::string& path, Bytes limit) {
  note_input(path);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return file_error("read", path, errno);
  if (Bytes{status.st_size} > limit && S_ISREG(status.st_mode)) return file_too_large(path, limit);

  std::string content;
  if (S_ISREG(status.st_mode)) content.reserve(status.st_size);
  std::array<char, kReadChunk> chunk;
  while (true) {
    const ssize_t count = read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return file_error("read", path, errno);
    if (std::ssize(content) + count > limit.count()) return file_too_large(path, limit);
    content.append(chunk.data(), count);
  }
}

Expected<FilePart> read_file_part(const std::string& path, std::int64_t offset,
                                  std::int64_t count) {
  note_input(path);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return file_error("read", path, errno);
  if (!S_ISREG(status.st_mode)) {
    return file_error("read", path, S_ISDIR(status.st_mode) ? EISDIR : ESPIPE);
  }
  std::string bytes(count, '\0');
  std::int64_t done = 0;
  while (done < count) {
    const ssize_t more = pread(file.get(), bytes.data() + done, count - done, offset + done);
    if (more == 0) break;
    if (more < 0 && errno != EINTR) return file_error("read", path, errno);
    if (more > 0) done += more;
  }
  bytes.resize(done);
  return FilePart{std::move(bytes), status.st_size};
}

Expected<std::string> read_text_file(const std::string& path, Bytes limit) {
  const Expected<std::string> bytes = read_file(path, limit);
  if (!bytes) return bytes.errors();
  return decode_text(path, *bytes);
}

std::optional<Diagnostic> write_file(const std::string& path, std::string_view content,
                                     FileKind kind) {
  return write_file_of_parts(path, {content}, kind);
}

std::optional<Diagnostic> write_file_of_parts(const std::string& path, FileParts content,
                                              FileKind kind) {
  if (std::optional<Diagnostic> refusal = check_claim(path)) return refusal;
  const int error = write_to_path(path, content, kind);
  if (error == 0) return std::nullopt;
  return file_error("write", path, error);
}

std::string written_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(follow_links(path), ignored),
                                           ignored);
}

bool write_to_stream(int stream, std::string_view content) {
  return write_all(stream, content) || errno == EPIPE;
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) content.remove_prefix(count);
  }
  return true;
}

}  // namespace vusim
