// What `vusim cc` rewrites a `<<<...>>>` launch to, and how it offers a kernel to the command line.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/tensor.h"

namespace vusim::abi {

template <class T>
const void* pointer_in(const T& argument) {
  if constexpr (std::is_convertible_v<T, const void*>) return argument;
  return nullptr;
}

template <class Kernel>
class Launcher {
 public:
  // `kernel` calls the kernel with the arguments that it is given. Launches finish before they
  // return, so the stream changes nothing.
  template <class Unused = int, class Stream = int>
  Launcher(Caller at, const char* name, const char* argument_names, Kernel kernel,
           std::int64_t blocks, Unused = {}, Stream = {})
      : at_(at), kernel_(kernel), call_{name, argument_names, blocks} {}

  template <class... Arguments>
  void operator()(Arguments... arguments) {
    auto run = [&] { kernel_(arguments...); };
    const void* const pointers[] = {pointer_in(arguments)..., nullptr};
    call_.pointers = pointers;
    call_.argument_count = sizeof...(Arguments);
    call_.run = [](void* closure) { (*static_cast<decltype(run)*>(closure))(); };
    call_.closure = &run;
    launch(call_, at_);
  }

 private:
  Caller at_;
  Kernel kernel_;
  LaunchCall call_;
};

template <class T>
concept Sized = !std::is_void_v<T> && requires {
  sizeof(T);
};

template <class T>
constexpr Anchor anchor_of() {
  if constexpr (std::is_class_v<T> && type_of<T>() > Type::Bf16) {
    return &layout_anchor<std::remove_cv_t<T>>;
  }
  return nullptr;
}

// How a kernel's parameter is described to the runtime, and made from what the runtime supplies.
template <class T>
struct ParameterTraits {
  static constexpr Parameter::Kind kind() {
    if (std::is_floating_point_v<T> || type_of<T>() <= Type::Bf16) return Parameter::Kind::Real;
    if (std::is_unsigned_v<T>) return Parameter::Kind::Unsigned;
    return std::is_class_v<T> ? Parameter::Kind::Struct : Parameter::Kind::Signed;
  }
  static constexpr Parameter kDescription{kind(), type_of<T>(), sizeof(T), anchor_of<T>()};
  static T make(const Argument& argument) { return *static_cast<const T*>(argument.data); }
};

template <class T>
struct ParameterTraits<T*> {
  using Element = std::conditional_t<Sized<T>, T, std::uint8_t>;
  static constexpr Parameter kDescription{Parameter::Kind::Pointer, type_of<Element>(),
                                          sizeof(Element), anchor_of<Element>()};
  static T* make(const Argument& argument) { return static_cast<T*>(argument.data); }
};

template <class T>
struct ParameterTraits<AscendC::LocalTensor<T>> {
  static constexpr Parameter kDescription{Parameter::Kind::Local, type_of<T>()};
  static AscendC::LocalTensor<T> make(const Argument& argument) {
    return AscendC::LocalTensor<T>(argument.local);
  }
};

template <class T>
struct ParameterTraits<AscendC::GlobalTensor<T>> {
  static constexpr Parameter kDescription{Parameter::Kind::Global, type_of<T>()};
  static AscendC::GlobalTensor<T> make(const Argument& argument) {
    return {{argument.data}, static_cast<std::uint64_t>(elements_in<T>(argument.bytes))};
  }
};

template <class... Parameters, std::size_t... kIndex>
void call_kernel(void (*kernel)(Parameters...), [[maybe_unused]] const Argument* arguments,
                 std::index_sequence<kIndex...>) {
  [kernel](auto... values) {
    kernel(values...);
  }(ParameterTraits<std::decay_t<Parameters>>::make(arguments[kIndex])...);
}

template <auto kKernel, class... Parameters>
bool offer_kernel(void (*)(Parameters...), const char* name, const char* parameter_names,
                  VUSIM_CALLER) {
  static constexpr Parameter kParameters[] = {
      ParameterTraits<std::decay_t<Parameters>>::kDescription..., {}};
  const auto run = [](const Argument* arguments) {
    call_kernel(kKernel, arguments, std::index_sequence_for<Parameters...>());
  };
  return register_kernel({name, parameter_names, kParameters, sizeof...(Parameters), run}, at);
}

}  // namespace vusim::abi
