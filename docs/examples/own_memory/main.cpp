// A vector core bound to a memory of our own, in which it doubles 1,024 floats.
#include <tlm_utils/simple_target_socket.h>
#include <vusim/vector_core.h>

#include <cstring>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

constexpr const char* kProgram = R"(
.in  x gm f32[1024]
.out z gm f32[1024]
.buf a ub f32[1024]
DataCopy a, x, bytes=4096
SetFlag  MTE2_V, 0
WaitFlag MTE2_V, 0
Muls     a, a, 2, repeat=16
SetFlag  V_MTE3, 0
WaitFlag V_MTE3, 0
DataCopy z, a, bytes=4096
)";

// 100 ns for an access, and one for every 16 bytes.
class Memory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<float> floats = std::vector<float>(2048);

  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Memory::transport);
    socket.register_transport_dbg(this, &Memory::access);
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const unsigned length = access(payload);
    delay += sc_core::sc_time(100 + length / 16.0, sc_core::SC_NS);
    payload.set_response_status(length == 0 ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                                            : tlm::TLM_OK_RESPONSE);
  }

  unsigned access(tlm::tlm_generic_payload& payload) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > floats.size() * sizeof(float)) return 0;
    unsigned char* ours = reinterpret_cast<unsigned char*>(floats.data()) + payload.get_address();
    unsigned char* theirs = payload.get_data_ptr();
    std::memcpy(payload.is_read() ? theirs : ours, payload.is_read() ? ours : theirs, length);
    return length;
  }
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Memory memory("memory");
  vusim::VectorCore core("core", vusim::api::Program::from_text(kProgram));
  core.socket.bind(memory.socket);

  float* x = &memory.floats[core.address_of("x").value() / sizeof(float)];
  const float* z = &memory.floats[core.address_of("z").value() / sizeof(float)];
  std::iota(x, x + 1024, 0.0F);
  sc_core::sc_start();

  std::cout << "z[21] = " << z[21] << " after " << core.run().cycles << " cycles, at "
            << sc_core::sc_time_stamp() << '\n';
  return core.run().ok && z[21] == 42 ? 0 : 1;
}
