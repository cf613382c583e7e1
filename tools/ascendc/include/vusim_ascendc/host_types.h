// The shapes, the platform and the tiling structs with which a host program sizes a launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "vusim_ascendc/abi.h"
#include "vusim_ascendc/library_shape.h"
#include "vusim_ascendc/tiling.h"
#include "vusim_ascendc/tiling_data_def.h"

// For a kernel's preprocessor these are macros; for the host they are enumerators.
#undef DT_FLOAT
#undef DT_FLOAT16
#ifdef VUSIM_VENDOR_LIBRARY
#undef DT_INT8
#undef DT_INT32
#undef DT_UINT8
#undef DT_INT16
#undef DT_UINT16
#undef DT_UINT32
#undef DT_INT64
#undef DT_UINT64
#undef DT_DOUBLE
#undef DT_BOOL
#undef DT_BF16
#undef DT_INT4
#endif

namespace ge {

// clang-format off
enum DataType {
  DT_FLOAT, DT_FLOAT16,
#ifdef VUSIM_VENDOR_LIBRARY
  DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
  DT_BOOL, DT_BF16 = 27, DT_INT4 = 29, DT_FLOAT4_E2M1 = 40, DT_FLOAT4_E1M2,
#endif
};
// clang-format on

}  // namespace ge

enum class NpuArch {
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3003 = 3003,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102
};

namespace platform_ascendc {

enum class CoreMemType { UB };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, RESERVED_VERSION };

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAiv() const { return vusim::abi::chip_cores(); }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }
  uint32_t GetVecRegLen() const { return 256; }
  void GetCoreMemSize(CoreMemType /*memory*/, uint64_t& bytes) const { bytes = 192 * 1024; }
  // No library call here uses it; the size is the vendor's, so that layouts match.
  uint32_t GetLibApiWorkSpaceSize() const { return uint32_t{16} << 20; }
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc

#define REGISTER_TILING_DATA_CLASS(Operator, Name)
