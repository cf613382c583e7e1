// Tiling data reaches a kernel through a bare pointer, so only the kernel's code knows its struct.
// This finds the struct for named fields, and holds data of any origin against the struct's size.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/ascendc/runtime/arguments/value_bytes.h"
#include "tools/ascendc/runtime/library.h"

namespace vusim::abi {

// Data that a launch passes by pointer.
class TilingData {
 public:
  TilingData(const Library& library, const Kernel& kernel, std::size_t parameter,
             const LaunchValue& value, AddressOf address_of);

  // For a value that is fields: its bytes, in the likeliest struct.
  ValueBytes lay_out();
  // `padded` data may end in up to seven more bytes.
  void set_memory(const void* start, std::size_t size, bool padded);
  [[nodiscard]] const void* start() const { return start_; }

  // Where a GET_TILING_DATA finds it as this struct.
  std::variant<const void*, Misfit> read_as(StructType type);
  // Before the launch, or after it: data that is not of the size of the struct that it is for.
  [[nodiscard]] std::optional<Misfit> check_before() const;
  [[nodiscard]] std::optional<Misfit> check_after() const;

 private:
  [[nodiscard]] const std::string& name() const {
    return kernel_.signature.parameter_names[parameter_];
  }
  [[nodiscard]] const Parameter& parameter() const {
    return kernel_.signature.parameters[parameter_];
  }
  [[nodiscard]] const std::vector<LayoutRef>& plain_structs() const;
  [[nodiscard]] bool is_chosen(const Layout& layout) const;
  [[nodiscard]] bool has_size_of(std::size_t size) const;
  [[nodiscard]] Misfit wrong_size(std::size_t size, const LayoutRef& layout) const;
  [[nodiscard]] Misfit nearest_misfit(const std::vector<LayoutRef>& candidates) const;
  [[nodiscard]] ValueBytes bytes_as(const Layout& layout) const {
    return bytes_of(value_, layout, name(), address_of_);
  }

  const Library& library_;
  const Kernel& kernel_;
  std::size_t parameter_;
  const LaunchValue& value_;
  AddressOf address_of_;
  const void* start_ = nullptr;
  std::size_t size_ = 0;
  bool padded_ = false;
  LayoutRef laid_out_as_;
  std::map<Anchor, std::vector<std::byte>> in_other_structs_;
  StructType largest_read_;
};

// For a struct whose fields cannot be known.
Misfit no_debug_information(const LaunchValue& value);

}  // namespace vusim::abi
