// Uses every name of the released <vusim/vusim.h>.
#include <vusim/vusim.h>

#include <iostream>

int main() {
  using namespace vusim::api;
  // By position, so that a field which is added before the last shows.
  const Options options{{{"N", "3"}}, {{"x", {1, 2, 4}}}, 5, "lab.toml", {"cores=8"}, true, false};
  const Run run = Program::from_file("sum256/block_whole.vasm").simulate(options);
  const Line& line = run.lines.at(2);
  const std::map<std::string, std::int64_t>& stalls = line.stall_cycles;
  std::cout << "run " << run.ok << ' ' << run.buffers.at("z").at(0) << ' ' << run.instructions
            << "\ntimed " << (run.cycles > 0 && run.time_us > 0 && line.working_cycles > 0)
            << "\nline " << line.file << ' ' << line.line << ' ' << line.count << ' ' << line.text
            << "\nstalls " << stalls.count("no such reason") << "\ntexts "
            << (!run.report.empty() && run.json.front() == '{' && !version().empty()) << '\n';

  const std::string racing = ".in x ub f32[64]\n.out z ub f32[64]\nAbs z, x\nAbs z, z\n";
  const Diagnostic found = Program::from_text(racing, "race.vasm").simulate().diagnostics.at(0);
  std::cout << "found " << found.code << ' ' << found.is_error << ' ' << found.file << ' '
            << found.line << ' ' << (!found.message.empty() && !found.fix.empty()) << '\n';
  Options synced;
  synced.auto_sync = true;
  Options unchecked;
  unchecked.check = false;
  Options named;
  named.params = options.params, named.inputs = options.inputs, named.seed = options.seed;
  named.chip = "no such chip", named.chip_settings = options.chip_settings;
  const Program program = Program::from_text(racing);
  std::cout << "options " << program.simulate(synced).ok << program.simulate(unchecked).ok
            << program.simulate(named).ok << '\n';
}
