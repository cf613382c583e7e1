#include "tools/ascendc/runtime/memory/static_tables.h"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>
#include <link.h>

#include <cstdlib>
#include <memory>
#include <optional>

#include "tools/ascendc/runtime/arguments/debug_info.h"

namespace vusim::abi {
namespace {

// Without its namespaces and classes.
std::string plain_name_of(const char* symbol) {
  const std::unique_ptr<char, decltype(&std::free)> readable(
      symbol[0] == '_' ? __cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr,
      std::free);
  const std::string name = readable ? readable.get() : symbol;
  return name.substr(name.rfind(':') + 1);
}

std::optional<StaticTables::Table> static_object_at(const std::byte* address) {
  const std::optional<CodePlace> place = locate_code(address);
  if (!place) return std::nullopt;
  // The file's own symbols are enough.
  static const Dwfl_Callbacks kCallbacks{.find_debuginfo = [](auto...) { return -1; }};
  const std::unique_ptr<Dwfl, decltype(&dwfl_end)> files(dwfl_begin(&kCallbacks), dwfl_end);
  Dwfl_Module* module = dwfl_report_elf(files.get(), "", place->file, -1, 0, true);
  if (module == nullptr) return std::nullopt;
  GElf_Off offset = 0;
  GElf_Sym symbol{};
  const char* name =
      dwfl_module_addrinfo(module, place->address, &offset, &symbol, nullptr, nullptr, nullptr);
  if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size) {
    return std::nullopt;
  }
  return StaticTables::Table{.name = plain_name_of(name),
                             .start = address - offset,
                             .allocation = {.size = symbol.st_size, .written = true}};
}

bool is_writable(const std::byte* address) {
  const auto holds_it = [](dl_phdr_info* file, std::size_t /*size*/, void* wanted) {
    const auto place = reinterpret_cast<ElfW(Addr)>(wanted) - file->dlpi_addr;
    for (int index = 0; index < file->dlpi_phnum; ++index) {
      const auto& part = file->dlpi_phdr[index];
      if (part.p_type == PT_LOAD && (part.p_flags & PF_W) != 0 &&
          place - part.p_vaddr < part.p_memsz) {
        return 1;
      }
    }
    return 0;
  };
  return dl_iterate_phdr(holds_it, const_cast<std::byte*>(address)) != 0;
}

}  // namespace

StaticTables::Table* StaticTables::find(const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  for (Table& table : tables_) {
    if (byte >= table.start && byte < table.start + table.allocation.size) return &table;
  }
  std::optional<Table> found = static_object_at(byte);
  if (!found) return nullptr;
  const std::byte* end = found->start + found->allocation.size;
  if (host_pointers_.lower_bound(found->start) != host_pointers_.lower_bound(end)) return nullptr;
  Table& table = tables_.emplace_back(std::move(*found));
  if (!is_writable(table.start)) table.copy.assign(table.start, end);
  table.allocation.data =
      table.copy.empty() ? const_cast<std::byte*>(table.start) : table.copy.data();
  // Those of the device's allocations count up.
  table.allocation.id = AllocationId{UINT64_MAX - tables_.size()};
  return &table;
}

}  // namespace vusim::abi
