// NumPy's .npz: a zip archive, stored or deflated, with a .npy file for each array.
#include <fmt/core.h>
#include <minizip/unzip.h>

#include <array>
#include <memory>

#include "isa/io/archives.h"
#include "isa/io/conversion.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";
constexpr std::size_t kInflateChunk = std::size_t{1} << 16;
constexpr std::size_t kLongestMemberName = 4096;

using ZipArchive = std::unique_ptr<void, decltype(&unzClose)>;

Diagnostic broken_npz(const std::string& path, std::string_view problem) {
  return data_error(path, fmt::format("this is not a readable .npz file: {}", problem),
                    "copy it again if it was cut short, or save the arrays with numpy.savez");
}

Expected<ZipArchive> open_zip(const std::string& path) {
  // This words a missing or unreadable file as for any other.
  if (const Expected<FilePart> part = read_file_part(path, 0, 0); !part) return part.errors();
  ZipArchive archive(unzOpen64(path.c_str()), unzClose);
  if (archive) return archive;
  return broken_npz(path, "it is no zip archive, or has lost its end");
}

// Of the archive's current member. It reads to the end, where the checksum is compared, and takes
// no size on trust.
Expected<std::string> inflate_member(unzFile archive, const TensorRequest& request,
                                     const std::string& name) {
  const Diagnostic damaged =
      broken_npz(request.file, fmt::format("{} is damaged, or neither stored nor deflated", name));
  if (unzOpenCurrentFile(archive) != UNZ_OK) return damaged;
  std::string bytes;
  std::array<char, kInflateChunk> chunk;
  while (const int count = unzReadCurrentFile(archive, chunk.data(), chunk.size())) {
    if (count < 0) return damaged;
    if (std::ssize(bytes) + count > kMaxDataFileBytes.count()) return request.too_large(name);
    bytes.append(chunk.data(), count);
  }
  if (unzCloseCurrentFile(archive) != UNZ_OK) return damaged;
  if (bytes.starts_with(kNpySignature)) return bytes;
  return broken_npz(request.file, fmt::format("{} lacks NumPy's signature", name));
}

}  // namespace

Expected<DataFile> read_npz(const TensorRequest& request) {
  const Expected<ZipArchive> archive = open_zip(request.file);
  if (!archive) return archive.errors();
  std::vector<std::string> names;
  std::vector<ZPOS64_T> members;
  int status = unzGoToFirstFile(archive->get());
  for (; status == UNZ_OK; status = unzGoToNextFile(archive->get())) {
    std::array<char, kLongestMemberName + 1> text{};
    unzGetCurrentFileInfo64(archive->get(), nullptr, text.data(), kLongestMemberName, nullptr, 0,
                            nullptr, 0);
    const std::string_view name = text.data();
    if (!name.ends_with(kMemberSuffix) || name.starts_with("__MACOSX/")) continue;
    names.emplace_back(name.substr(0, name.size() - kMemberSuffix.size()));
    members.push_back(unzGetOffset64(archive->get()));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE)
    return broken_npz(request.file, "its list of arrays is empty or damaged");
  const Expected<std::size_t> chosen = request.choose(names);
  if (!chosen) return chosen.errors();
  const std::string& name = names[*chosen];
  unzSetOffset64(archive->get(), members[*chosen]);
  Expected<std::string> bytes = inflate_member(archive->get(), request, name);
  if (!bytes) return bytes.errors();
  return DataFile{fmt::format("{}:{}", request.file, name), std::move(*bytes)};
}

}  // namespace vusim
