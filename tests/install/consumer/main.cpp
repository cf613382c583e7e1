#include <vusim/commands.h>
#include <vusim/vusim.h>

#include <iostream>

int main() {
  const auto program = vusim::api::Program::from_text(
      ".in x ub f32[3]\n.out z ub f32[1]\nSetVectorMask 3\nWholeReduceSum z, x\nResetMask\n");
  vusim::api::Options options;
  options.inputs["x"] = {1, 2, 4};
  const vusim::api::Run run = program.simulate(options);
  std::cout << run.report;
#ifndef WITHOUT_TOOLS
  const std::vector<float> x(256, 2);
  vusim::api::Request request;
  request.inputs = {{"x", x}};
  const vusim::api::RunAnswer sum = vusim::api::run("sum256/block_whole", request);
  std::cout << sum.report;
  if (!sum.ok || sum.outputs.at("z").as<float>().at(0) != 512) return 1;
#endif
  return run.ok && run.cycles > 0 && run.buffers.at("z").at(0) == 7 ? 0 : 1;
}
