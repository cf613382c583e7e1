#include "tools/ascendc/runtime/arguments/struct_layout.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <map>
#include <optional>
#include "tools/ascendc/runtime/arguments/debug_info.h"

namespace vusim::abi {
namespace {

using LayoutKind = Layout::Kind;

std::string_view name_of_entry(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name != nullptr ? name : "";
}

std::optional<Dwarf_Die> referred_by(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr(&entry, attribute, &found), &target) == nullptr) return {};
  return target;
}

std::optional<Dwarf_Word> number_in(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, attribute, &found), &number) != 0) return {};
  return number;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&entry, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

bool is_record(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

LayoutRef read_type_of(Dwarf_Die user);

LayoutKind kind_of_number(Dwarf_Die type, std::size_t size) {
  if (size > sizeof(std::uint64_t)) return LayoutKind::Other;
  switch (number_in(type, DW_AT_encoding).value_or(DW_ATE_signed)) {
    case DW_ATE_boolean:
      return LayoutKind::Bool;
    case DW_ATE_float:
      return LayoutKind::Real;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return LayoutKind::Signed;
    default:
      return LayoutKind::Unsigned;
  }
}

LayoutRef read_array(Dwarf_Die type) {
  LayoutRef array = read_type_of(type);
  const std::string element_name = array->name;
  std::string extents;
  const std::vector<Dwarf_Die> ranges = children_of(type);
  for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
    const std::optional<Dwarf_Word> last = number_in(*range, DW_AT_upper_bound);
    const Dwarf_Word count = last ? *last + 1 : number_in(*range, DW_AT_count).value_or(0);
    extents.insert(0, fmt::format("[{}]", count));
    array = std::make_shared<Layout>(Layout{.kind = LayoutKind::Array,
                                            .name = element_name + extents,
                                            .size = array->size * count,
                                            .element = array});
  }
  return array;
}

void read_members(Dwarf_Die type, Layout& layout) {
  for (Dwarf_Die& member : children_of(type)) {
    const bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
    const bool is_static = dwarf_hasattr(&member, DW_AT_declaration) != 0;
    if (!is_base && (dwarf_tag(&member) != DW_TAG_member || is_static)) continue;
    Layout::Field field{
        .name = std::string(name_of_entry(member)),
        .bit_offset =
            number_in(member, DW_AT_data_bit_offset)
                .value_or(number_in(member, DW_AT_data_member_location).value_or(0) * CHAR_BIT),
        .bits = number_in(member, DW_AT_bit_size).value_or(0),
        .type = read_type_of(member)};
    // Clang counts a bit-field's place from the top of its word.
    if (const std::optional<Dwarf_Word> from_top = number_in(member, DW_AT_bit_offset)) {
      field.bit_offset += field.type->size * CHAR_BIT - *from_top - field.bits;
    }
    if (field.bit_offset == 0) {
      layout.leading.insert(layout.leading.end(), field.type->leading.begin(),
                            field.type->leading.end());
    }
    if (!is_base && !field.name.empty()) {
      layout.fields.push_back(std::move(field));
      continue;
    }
    for (Layout::Field inner : field.type->fields) {
      inner.bit_offset += field.bit_offset;
      layout.fields.push_back(std::move(inner));
    }
  }
}

LayoutRef read_type(Dwarf_Die written) {
  Dwarf_Die type = written;
  dwarf_peel_type(&written, &type);
  const int tag = dwarf_tag(&type);
  if (tag == DW_TAG_array_type) return read_array(type);
  const std::string_view own_name = name_of_entry(type);
  Layout layout{
      .name = std::string(name_of_entry(written).empty() ? own_name : name_of_entry(written)),
      .size = number_in(type, DW_AT_byte_size).value_or(sizeof(void*))};
  if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
    const std::optional<Dwarf_Die> underlying = referred_by(type, DW_AT_type);
    layout.kind = underlying ? read_type(*underlying)->kind : kind_of_number(type, layout.size);
    if (layout.size == sizeof(std::uint16_t)) layout.real = DataType::F16;
  } else if (tag == DW_TAG_pointer_type) {
    layout.kind = LayoutKind::Pointer;
    layout.name = "pointer";
  } else if (own_name.starts_with("ShortFloat<")) {
    layout.kind = LayoutKind::Real;
    layout.real = own_name.starts_with("ShortFloat<10") ? DataType::F16 : DataType::Bf16;
  } else if (is_record(tag)) {
    layout.kind = LayoutKind::Struct;
    layout.leading = {std::string(own_name)};
    read_members(type, layout);
    if (own_name.starts_with("array<") && layout.fields.size() == 1) return layout.fields[0].type;
  }
  return std::make_shared<Layout>(std::move(layout));
}

LayoutRef read_type_of(Dwarf_Die user) {
  const std::optional<Dwarf_Die> type = referred_by(user, DW_AT_type);
  return type ? read_type(*type) : std::make_shared<Layout>();
}

bool is_plain(const Layout& layout) {
  if (layout.kind == LayoutKind::Array) return is_plain(*layout.element);
  if (layout.kind != LayoutKind::Struct) return layout.kind <= LayoutKind::Real;
  return !layout.fields.empty() && std::ranges::all_of(layout.fields, [](const auto& field) {
    return is_plain(*field.type);
  });
}

// The structs of one program or library.
class DebugInfo {
 public:
  explicit DebugInfo(const char* path) {
    for_each_unit(path, [&](Dwarf_Die& root) { walk(root, true); });
  }

  std::map<Dwarf_Addr, LayoutRef> anchored;
  std::vector<LayoutRef> plain;

 private:
  void walk(Dwarf_Die scope, bool is_users) {
    for (Dwarf_Die& entry : children_of(scope)) {
      const int tag = dwarf_tag(&entry);
      const std::string_view name = name_of_entry(entry);
      if (tag == DW_TAG_namespace && name != "std" && !name.starts_with("__")) {
        walk(entry, is_users && name != "vusim");
      } else if (tag == DW_TAG_subprogram && name.starts_with("layout_anchor<")) {
        note_anchor(entry);
      } else if (is_users && (is_record(tag) || tag == DW_TAG_typedef)) {
        note_struct(entry);
      }
    }
  }

  void note_anchor(Dwarf_Die function) {
    Dwarf_Addr address = 0;
    if (dwarf_entrypc(&function, &address) != 0) return;
    for (std::optional<Dwarf_Die> entry = function; entry;) {
      for (Dwarf_Die& child : children_of(*entry)) {
        if (dwarf_tag(&child) != DW_TAG_template_type_parameter) continue;
        anchored[address] = read_type_of(child);
        return;
      }
      const std::optional<Dwarf_Die> origin = referred_by(*entry, DW_AT_abstract_origin);
      entry = origin ? origin : referred_by(*entry, DW_AT_specification);
    }
  }

  void note_struct(Dwarf_Die entry) {
    const char* declared_in = dwarf_decl_file(&entry);
    if (declared_in == nullptr || is_library_file(declared_in) || name_of_entry(entry).empty())
      return;
    LayoutRef layout = read_type(entry);
    if (layout->kind == LayoutKind::Struct && is_plain(*layout)) plain.push_back(std::move(layout));
  }
};

// With the address as the file has it.
std::pair<const DebugInfo&, Dwarf_Addr> debug_info_at(const void* function) {
  static std::map<std::string, DebugInfo> files;
  const CodePlace place = locate_code(function).value();
  return {files.try_emplace(place.file, place.file).first->second, place.address};
}

}  // namespace

LayoutRef layout_of(Anchor anchor) {
  const auto [info, address] = debug_info_at(reinterpret_cast<const void*>(anchor));
  const auto found = info.anchored.find(address);
  return found != info.anchored.end() ? found->second : nullptr;
}

const std::vector<LayoutRef>& plain_structs_beside(const void* function) {
  return debug_info_at(function).first.plain;
}

bool is_library_file(std::string_view path) {
  return path.empty() || path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.find("/include/c++/") != std::string_view::npos ||
         path.find("/include/vusim/ascendc/") != std::string_view::npos;
}

}  // namespace vusim::abi
