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
  const std::vector<float> twos(256, 2);
  vusim::api::Request of_program;
  of_program.inputs = {{"x", twos}};
  const vusim::api::RunAnswer total = vusim::api::run("sum256/block_whole", of_program);
  std::cout << total.report;
  if (!total.ok || total.outputs.at("z").as<float>().at(0) != 512) return 1;

  const std::vector<float> x(1000, 0.5F);
  std::vector<float> z{0};
  vusim::api::Request request;
  request.buffers = {{"x", x}, {"z", z}};
  request.arguments = {{"tiling", "{length=1000, tile=256}"}};
  const auto sum = vusim::api::launch("ascendc/tiled_sum.asc", "tiled_sum", request);
  std::cout << sum.report;
  if (!sum.ok || z[0] != 500) return 1;
#endif
  return run.ok && run.cycles > 0 && run.buffers.at("z").at(0) == 7 ? 0 : 1;
}
