// One lesson: its text, run and turned into the body of a page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/report/html/html.h"
#include "sim/run/executor.h"
#include "tools/learn/cuda_survey.h"
#include "tools/learn/exercise.h"

namespace vusim::learn {

struct Materials {
  std::string programs_folder;  // of the shipped programs
  CudaSurvey cuda;
  Solutions solutions = Solutions::Given;
  std::shared_ptr<const Executor> kernels;  // runs a lesson's Ascend C
  bool in_playground = false;               // the simulator will lie beside the pages
};

// Something that the prose relies on, such as which program wins. The tests assert each.
struct Claim {
  std::string condition;
  bool holds = false;
};

struct Lesson {
  std::string name;  // "1-three-sums"
  std::string title;
  Html question;
  Html body;
  Exercise exercise;
  std::vector<Claim> claims;

  [[nodiscard]] std::string page() const { return name + ".html"; }
};

// `contents` is what `@contents` shows. Fails if a shipped program cannot be read.
Expected<Lesson> make_lesson(const std::string& name, std::string_view text,
                             const Materials& materials, const Html& contents = {});

}  // namespace vusim::learn
