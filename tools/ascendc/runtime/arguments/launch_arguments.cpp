#include "tools/ascendc/runtime/arguments/launch_arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/diagnostics/wording.h"
#include "tools/ascendc/runtime/launch.h"

namespace vusim::abi {

LaunchArguments::LaunchArguments(const Job& job, const KernelLaunch& launch, const Library& library,
                                 const Kernel& kernel, ProgramMemory& memory, Recording& recording)
    : job_(job),
      launch_(launch),
      library_(library),
      kernel_(kernel),
      memory_(memory),
      recording_(recording) {
  for (const LaunchValue* value : in_parameter_order()) {
    arguments_.push_back(bind(arguments_.size(), *value));
  }
}

void LaunchArguments::run() {
  Session::instance().tiling_key = launch_.tiling_key;
  recording_.issue_within(launch_.frame);
  Launch launch(recording_, launch_.blocks, recording_.sites().find(kernel_.declared));
  launch.find_tiling = [&](const void* tiling, StructType type) {
    const auto data = std::ranges::find(by_pointer_, tiling, &TilingData::start);
    if (data == by_pointer_.end()) return static_cast<const void*>(nullptr);
    const std::variant<const void*, Misfit> found = data->read_as(type);
    const auto* misfit = std::get_if<Misfit>(&found);
    if (misfit == nullptr) return std::get<const void*>(found);
    Diagnostic error = describe(*misfit);
    relate(error, recording_.sites()[launch.block().last_site], "read here");
    launch.fail(std::move(error));
  };
  launch.run([&] { kernel_.run(arguments_.data()); });
  // Fields that have slipped by one may well be why the kernel failed.
  for (const TilingData& data : by_pointer_) {
    const std::optional<Misfit> misfit = data.check_after();
    if (misfit) refuse(*misfit);
  }
}

// Empty if they do not match the parameters.
std::vector<const LaunchValue*> LaunchArguments::in_parameter_order() {
  const std::vector<std::string>& names = kernel_.signature.parameter_names;
  const auto mismatch = [&](int column, const std::string& reason) {
    refuse({column, fmt::format("{} {}", launch_.function, reason),
            fmt::format("write {}({})", launch_.function, join(names, ", "))});
    return std::vector<const LaunchValue*>();
  };
  if (launch_.arguments.size() != names.size()) {
    return mismatch(0,
                    fmt::format("takes {}, not {}", vusim::counted(std::ssize(names), "argument"),
                                launch_.arguments.size()));
  }
  std::vector<const LaunchValue*> values(names.size());
  std::size_t next = 0;
  for (const LaunchValue& value : launch_.arguments) {
    if (!value.name.empty()) next = std::ranges::find(names, value.name) - names.begin();
    if (next == names.size()) {
      return mismatch(value.column, value.name.empty()
                                        ? "has no parameter left for this argument"
                                        : fmt::format("has no parameter '{}'", value.name));
    }
    if (std::exchange(values[next], &value) != nullptr) {
      return mismatch(value.column, fmt::format("is given {} twice", names[next]));
    }
    ++next;
  }
  return values;
}

Argument LaunchArguments::bind(std::size_t parameter, const LaunchValue& value) {
  const Parameter& type = kernel_.signature.parameters[parameter];
  if (type.kind == Parameter::Kind::Pointer) return bind_pointer(parameter, value);
  if (type.kind <= Parameter::Kind::Global) return bind_tensor(parameter, value);
  if (type.kind != Parameter::Kind::Struct && value.kind == LaunchValue::Kind::Packed) {
    return refuse(parameter, value, "a number");
  }
  ValueBytes bytes = type.kind == Parameter::Kind::Struct
                         ? struct_bytes(parameter, value)
                         : bytes_of(value, number_layout(type),
                                    kernel_.signature.parameter_names[parameter], address_finder());
  if (const auto* misfit = std::get_if<Misfit>(&bytes)) return refuse(*misfit);
  return {by_value_.emplace_back(std::get<std::vector<std::byte>>(std::move(bytes))).data()};
}

ValueBytes LaunchArguments::struct_bytes(std::size_t parameter, const LaunchValue& value) {
  const Parameter& type = kernel_.signature.parameters[parameter];
  const std::string& name = kernel_.signature.parameter_names[parameter];
  const LayoutRef layout = layout_of(type.anchor);
  ValueBytes bytes = no_debug_information(value);
  if (value.kind == LaunchValue::Kind::Pointer) {
    const std::shared_ptr<const Tensor>& data = job_.inputs[static_cast<std::size_t>(value.buffer)];
    bytes = data ? std::vector(data->bytes.begin(), data->bytes.end()) : std::vector<std::byte>();
  } else if (layout || value.kind == LaunchValue::Kind::Packed) {
    bytes = bytes_of(value, layout ? *layout : Layout{}, name, address_finder());
  }
  const auto* made = std::get_if<std::vector<std::byte>>(&bytes);
  if (made == nullptr || made->size() == type.size) return bytes;
  return Misfit{
      value.column,
      fmt::format("{} has {} bytes, but the kernel takes {}", name, made->size(), type.size),
      layout ? "give it by field, as {NAME=VALUE, ...}; the fields are " + field_list(*layout)
             : "give each of its fields"};
}

Argument LaunchArguments::bind_pointer(std::size_t parameter, const LaunchValue& value) {
  using Kind = LaunchValue::Kind;
  if (value.kind == Kind::Null) return {};
  if (value.kind == Kind::List) {
    return memory_.add_list(kernel_.signature.parameter_names[parameter], value.fields,
                            launch_.site);
  }
  const bool is_buffer = value.kind == Kind::Pointer;
  if (value.kind == Kind::Scalar || value.kind == Kind::Bits || value.kind == Kind::Text ||
      (is_buffer && recording_.trace()[value.buffer].space != Space::Gm)) {
    return refuse(parameter, value, "a gm buffer, fields in braces or null");
  }
  const auto element = static_cast<DataType>(kernel_.signature.parameters[parameter].type);
  if (is_buffer && is_float(element) && is_float(recording_.trace()[value.buffer].type) &&
      recording_.trace()[value.buffer].type != element) {
    return refuse(parameter, value, fmt::format("a buffer of {}", name_of(element)));
  }
  TilingData& data =
      by_pointer_.emplace_back(library_, kernel_, parameter, value, address_finder());
  Argument argument;
  if (is_buffer) {
    argument = memory_.argument(value);
  } else {
    const ValueBytes bytes = data.lay_out();
    if (const auto* misfit = std::get_if<Misfit>(&bytes)) return refuse(*misfit);
    argument = memory_.add_tiling(kernel_.signature.parameter_names[parameter],
                                  std::get<std::vector<std::byte>>(bytes), launch_.site);
  }
  // An operator may fill one struct for all its keys, and read only the start of it.
  if (job_.launches.is_operator) {
    by_pointer_.pop_back();
    return argument;
  }
  data.set_memory(argument.data, argument.bytes,
                  is_buffer && std::ranges::count(job_.from_files, value.buffer) > 0);
  const std::optional<Misfit> misfit = data.check_before();
  return misfit ? refuse(*misfit) : argument;
}

Argument LaunchArguments::bind_tensor(std::size_t parameter, const LaunchValue& value) {
  const Parameter& tensor = kernel_.signature.parameters[parameter];
  const Space space = tensor.kind == Parameter::Kind::Local ? Space::Ub : Space::Gm;
  const auto type = static_cast<DataType>(tensor.type);
  if (value.kind == LaunchValue::Kind::Pointer) {
    const Buffer& buffer = recording_.trace()[value.buffer];
    if (buffer.space == space && buffer.type == type) return memory_.argument(value);
    if (buffer.space == space) {
      const std::string& name = kernel_.signature.parameter_names[parameter];
      return refuse({value.column,
                     fmt::format("{} is a tensor of {}, but is given {}", name, name_of(type),
                                 name_of(buffer.type)),
                     fmt::format("declare {} as {}[SHAPE]", buffer.name, name_of(type))});
    }
  }
  return refuse(parameter, value, fmt::format("a {} buffer of {}", name_of(space), name_of(type)));
}

AddressOf LaunchArguments::address_finder() const {
  return [&memory = memory_](const LaunchValue& value) { return memory.argument(value).data; };
}

Diagnostic LaunchArguments::describe(const Misfit& misfit) const {
  Diagnostic error =
      diagnose(Code::Input, recording_.sites()[launch_.site], misfit.message, misfit.fix);
  if (misfit.column != 0) error.place.column = misfit.column;
  return error;
}

Argument LaunchArguments::refuse(const Misfit& misfit) {
  recording_.cut_short({describe(misfit)});
  return {};
}

Argument LaunchArguments::refuse(std::size_t parameter, const LaunchValue& value,
                                 const std::string& wanted) {
  const std::string& name = kernel_.signature.parameter_names[parameter];
  return refuse({value.column,
                 fmt::format("this does not suit the parameter {} of {}", name, launch_.function),
                 fmt::format("give {} {}", name, wanted)});
}

}  // namespace vusim::abi
