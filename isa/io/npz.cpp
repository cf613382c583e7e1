// NumPy's .npz: a zip archive, stored or deflated, with a .npy file for each array.
#include <fmt/core.h>
#include <zip.h>

#include <array>
#include <memory>

#include "isa/io/archives.h"
#include "isa/io/conversion.h"
#include "isa/io/files.h"

namespace vusim {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";
constexpr std::size_t kInflateChunk = std::size_t{1} << 16;

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Diagnostic broken_npz(const std::string& path, std::string_view problem) {
  return data_error(path, fmt::format("this is not a readable .npz file: {}", problem),
                    "copy it again if it was cut short, or save the arrays with numpy.savez");
}

Expected<ZipArchive> open_zip(const std::string& path) {
  // This words a missing or unreadable file as for any other.
  if (const Expected<FilePart> part = read_file_part(path, 0, 0); !part) return part.errors();
  int code = 0;
  ZipArchive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  Diagnostic refusal = broken_npz(path, zip_error_strerror(&error));
  zip_error_fini(&error);
  return refusal;
}

// It reads to the end, where the checksum is compared, and takes no size on trust.
Expected<std::string> inflate_member(zip_t* archive, zip_uint64_t index,
                                     const TensorRequest& request, const std::string& name) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
      zip_fopen_index(archive, index, 0), zip_fclose);
  if (!member) return broken_npz(request.file, fmt::format("{}: {}", name, zip_strerror(archive)));
  std::string bytes;
  std::array<char, kInflateChunk> chunk;
  while (const zip_int64_t count = zip_fread(member.get(), chunk.data(), chunk.size())) {
    if (count < 0) {
      return broken_npz(request.file, fmt::format("{}: {}", name, zip_file_strerror(member.get())));
    }
    if (std::ssize(bytes) + count > kMaxDataFileBytes.count()) return request.too_large(name);
    bytes.append(chunk.data(), count);
  }
  if (bytes.starts_with(kNpySignature)) return bytes;
  return broken_npz(request.file, fmt::format("{} lacks NumPy's signature", name));
}

}  // namespace

Expected<DataFile> read_npz(const TensorRequest& request) {
  const Expected<ZipArchive> archive = open_zip(request.file);
  if (!archive) return archive.errors();
  std::vector<std::string> names;
  std::vector<zip_uint64_t> members;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive->get(), 0); ++index) {
    const char* text = zip_get_name(archive->get(), index, 0);
    const std::string_view name = text != nullptr ? text : "";
    if (!name.ends_with(kMemberSuffix) || name.starts_with("__MACOSX/")) continue;
    names.emplace_back(name.substr(0, name.size() - kMemberSuffix.size()));
    members.push_back(index);
  }
  const Expected<std::size_t> chosen = request.choose(names);
  if (!chosen) return chosen.errors();
  const std::string& name = names[*chosen];
  Expected<std::string> bytes = inflate_member(archive->get(), members[*chosen], request, name);
  if (!bytes) return bytes.errors();
  return DataFile{fmt::format("{}:{}", request.file, name), std::move(*bytes)};
}

}  // namespace vusim
