#include <vusim/vusim.h>

#include <iostream>

int main() {
  const auto program = vusim::api::Program::from_text(
      ".in x ub f32[3]\n.out z ub f32[1]\nSetVectorMask 3\nWholeReduceSum z, x\nResetMask\n");
  vusim::api::Options options;
  options.inputs["x"] = {1, 2, 4};
  const vusim::api::Run run = program.simulate(options);
  std::cout << run.report;
  return run.ok && run.cycles > 0 && run.buffers.at("z").at(0) == 7 ? 0 : 1;
}
