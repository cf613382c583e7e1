// The chip, as a tiling function asks about it: always an Atlas A2.
#pragma once

#include <cstdint>
#include <map>
#include <string>

// The numbers of these three are the vendor's, since operators register tilings by them.
enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950,
  ASCEND310 = 8, ASCEND610, ASCEND610Lite, ASCEND910_93, MC62 = 17, KIRINX90 = 19, KIRIN9030,
  RESERVED_VERSION = 99999,
};
// clang-format on
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };

}  // namespace platform_ascendc

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

struct PlatFormInfos {
  [[nodiscard]] uint32_t GetCoreNum() const { return vusim_cores; }
  [[nodiscard]] uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "AiCore" ? vusim_cores / 2 : vusim_cores;
  }
  void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const {
    constexpr uint64_t kKibibytes[] = {64, 64, 128, 512, 192 << 10, 192, uint64_t{64} << 20};
    bytes = kKibibytes[static_cast<int>(memory)] << 10;
  }
  // Its tables of further facts are empty.
  template <class... Keys>
  bool GetPlatformRes(const Keys&... /*keys*/) const {
    return false;
  }
  template <class... Keys>
  bool GetPlatformResWithLock(const Keys&... /*keys*/) const {
    return false;
  }

  uint32_t vusim_cores = 0;
};

}  // namespace fe

namespace vusim::host {

// The chip that the running tiling function was given.
const fe::PlatFormInfos& current_platform();

}  // namespace vusim::host

namespace platform_ascendc {

// The system's part of a workspace, which comes before the kernel's.
inline constexpr uint32_t kVusimSystemWorkspace = uint32_t{16} << 20;

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* platform) : platform_(platform) {}

  [[nodiscard]] uint32_t GetCoreNumAiv() const { return platform_->GetCoreNum(); }
  [[nodiscard]] uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  [[nodiscard]] uint32_t GetCoreNumAic() const { return GetCoreNumAiv() / 2; }
  [[nodiscard]] uint32_t GetCoreNumVector() const { return 0; }
  [[nodiscard]] SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  [[nodiscard]] NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }
  [[nodiscard]] uint32_t GetLibApiWorkSpaceSize() const { return kVusimSystemWorkspace; }
  [[nodiscard]] uint32_t GetVecRegLen() const { return 256; }
  // The vendor's platform_ascendc.cpp keeps this much of the UB back on this chip.
  void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
    constexpr uint64_t kReservedUb = 256;
    platform_->GetLocalMemSize(memory, bytes);
    if (memory == CoreMemType::UB) bytes -= kReservedUb;
  }

 private:
  const fe::PlatFormInfos* platform_;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
    static PlatformAscendC platform(&vusim::host::current_platform());
    return &platform;
  }
};

}  // namespace platform_ascendc
