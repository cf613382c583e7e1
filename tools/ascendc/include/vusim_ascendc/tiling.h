// The macros by which a kernel reads its tiling data and tiling key.
#pragma once

#include <cstring>  // operators' own tiling headers take memcpy for granted

#include "vusim_ascendc/abi.h"

namespace vusim::abi {

template <class T>
inline const bool kIsTilingStruct = register_tiling_struct({&layout_anchor<T>, sizeof(T)});

template <class T>
const T* tiling_pointer(const void* tiling, VUSIM_CALLER) {
  static_cast<void>(&kIsTilingStruct<T>);
  return static_cast<const T*>(find_tiling(tiling, {&layout_anchor<T>, sizeof(T)}, at));
}

template <class T>
T load_tiling(const void* tiling, VUSIM_CALLER) {
  T data;
  __builtin_memcpy(static_cast<void*>(&data), tiling_pointer<T>(tiling, at), sizeof(T));
  return data;
}

}  // namespace vusim::abi

// GET_TILING_DATA does not name its struct. `vusim cc --tiling` does, or REGISTER_TILING_DEFAULT
// declares this alias; without either, the compiler's error shows the alias's name.
#define VUSIM_REGISTERED_TILING tiling_struct_from_REGISTER_TILING_DEFAULT_or_vusim_cc_tiling
#ifndef VUSIM_TILING_STRUCT
#define VUSIM_TILING_STRUCT VUSIM_REGISTERED_TILING
#endif

#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(Struct) using VUSIM_REGISTERED_TILING [[maybe_unused]] = Struct
#endif
#ifndef REGISTER_TILING_FOR_TILINGKEY
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct)
#endif
#ifndef REGISTER_NONE_TILING
#define REGISTER_NONE_TILING
#endif

#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  Struct name = ::vusim::abi::load_tiling<Struct>(tiling);
#endif
#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(VUSIM_TILING_STRUCT, name, tiling)
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) \
  auto name = ::vusim::abi::load_tiling<Struct>(tiling).member;
#endif
#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
  auto* name = const_cast<Struct*>(::vusim::abi::tiling_pointer<Struct>(tiling));
#endif

// The vendor compiles a kernel once per key. `-DTILING_KEY_VAR=N` does that here; otherwise the key
// is read when the kernel runs.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR ::vusim::abi::tiling_key()
#endif
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(...)

// The numbers by which `ORIG_DTYPE_*` macros name an operand's type.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#ifndef DT_BF16  // the vendor's unit tests make it a type
#define DT_BF16 27
#endif
#define DT_INT4 29

// And those by which `FORMAT_*` macros name its layout.
namespace AscendC {

// clang-format off
enum Format {
  FORMAT_NCHW, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z,
  FORMAT_NDHWC = 27, FORMAT_FRACTAL_NZ = 29, FORMAT_NCDHW, FORMAT_NDC1HWC0 = 32, FORMAT_NCL = 47,
};
// clang-format on

}  // namespace AscendC

// Operators refer to it even if they multiply no matrices.
namespace matmul {}
