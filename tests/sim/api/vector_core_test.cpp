// The installed core, through its socket.
#include <gmock/gmock.h>
#include <tlm_utils/simple_target_socket.h>
#include <vusim/vector_core.h>

#include <cstring>

#include "sim/timing/kernel.h"

namespace vusim {
namespace {

using testing::ElementsAre;

// It has no debug transport, and waits where others would annotate.
class SlowMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<SlowMemory> socket{"socket"};
  std::vector<std::string> seen;
  std::vector<float> floats = std::vector<float>(256);

  explicit SlowMemory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &SlowMemory::transport);
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const std::size_t address = payload.get_address();
    seen.push_back((payload.is_read() ? "read " : "write ") + std::to_string(address) + "+" +
                   std::to_string(payload.get_data_length()));
    wait(100, sc_core::SC_NS);
    if (address >= floats.size() * sizeof(float)) return;
    if (payload.is_write()) {
      std::memcpy(&floats[address / sizeof(float)], payload.get_data_ptr(),
                  payload.get_data_length());
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

class OwnMemory : public testing::Test {
 protected:
  const api::Run& run(const std::string& text, unsigned core = 0) {
    api::Options options;
    options.chip_settings = {"clock_mhz=1000"};
    memory_.emplace("memory");
    core_.emplace("core", api::Program::from_text(text), options, core);
    core_->socket.bind(memory_->socket);
    sc_core::sc_start();
    return core_->run();
  }

  timing::Kernel kernel_;  // a fresh SystemC context for each test
  std::optional<SlowMemory> memory_;
  std::optional<VectorCore> core_;
};

TEST_F(OwnMemory, SeesEachBurstWithItsDataAndSetsThePace) {
  const api::Run& result = run(R"(.cores 2
.in  x gm f32[4, 16] = iota(0, 1)
.out z gm f32[2, 16]
.buf a ub f32[16]
DataCopy a, x[2 * CORE, 0], bytes=32, bursts=2, src_gap=32
SetFlag  MTE2_MTE3, 0
WaitFlag MTE2_MTE3, 0
DataCopy z[CORE, 0], a, bytes=64
)",
                               1);
  EXPECT_TRUE(result.ok) << result.report;
  EXPECT_THAT(memory_->seen, ElementsAre("read 128+32", "read 192+32", "write 320+64"));
  EXPECT_EQ(memory_->floats[80 + 8], 48);
  EXPECT_EQ(result.cycles, 7 + 200 + 100);
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::sc_time(307, sc_core::SC_NS));
  EXPECT_EQ(core_->address_of("z"), 256);
  EXPECT_FALSE(core_->address_of("a"));
}

TEST_F(OwnMemory, GetsWhatTheScalarUnitStores) {
  run(".out z gm f32[2]\nSetValue z[0], 3\nSetValue z[1], 4\n");
  EXPECT_THAT(memory_->seen, ElementsAre("read 0+64", "write 0+4", "write 4+4"));
  EXPECT_EQ(memory_->floats[1], 4);
}

TEST_F(OwnMemory, AProgramThatCannotRunTouchesNothing) {
  EXPECT_EQ(run("DataCopy ub+0, gm+0, bytes=32\n", 1).diagnostics.at(0).message,
            "the program has no core 1");
  EXPECT_THAT(memory_->seen, testing::IsEmpty());
}

}  // namespace
}  // namespace vusim
