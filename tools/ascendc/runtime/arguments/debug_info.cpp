#include "tools/ascendc/runtime/arguments/debug_info.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

namespace vusim::abi {

std::optional<CodePlace> locate_code(const void* address) {
  Dl_info ignored;
  link_map* module = nullptr;
  if (dladdr1(address, &ignored, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return std::nullopt;
  }
  return CodePlace{*module->l_name == '\0' ? "/proc/self/exe" : module->l_name,
                   reinterpret_cast<Dwarf_Addr>(address) - module->l_addr};
}

void for_each_unit(const char* path, const std::function<void(Dwarf_Die&)>& visit) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  Dwarf* dwarf = dwarf_begin(file, DWARF_C_READ);
  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    visit(root);
  }
  dwarf_end(dwarf);
  close(file);
}

}  // namespace vusim::abi
