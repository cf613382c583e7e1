// vusim learn
#include <fmt/core.h>

#include "sim/report/json.h"
#include "tools/ascendc/workload/kernel_executor.h"
#include "tools/cli/command.h"
#include "tools/cli/shipped.h"
#include "tools/crosscheck/connection.h"
#include "tools/learn/course.h"
#include "tools/options/run_options.h"

namespace vusim {
namespace {

constexpr Option kCourseFolderOption{.name = "--output",
                                     .value = "DIR",
                                     .help = "The folder for the pages and the exercises",
                                     .alias = "-o",
                                     .required = true};

constexpr Option kNoSolutionsOption{"--no-solutions", "",
                                    "Leave the solutions out, to hand the course to a class"};

constexpr Option kPlaygroundOption{
    "--playground", "", "Make the pages for tools/playground.sh, which adds the simulator to them"};

Json course_json(const learn::Course& course, const learn::CudaSurvey& cuda,
                 const std::string& index, const std::vector<std::string>& kept) {
  Json lessons = Json::array();
  for (const learn::Lesson& lesson : course.lessons) {
    const learn::Exercise& exercise = lesson.exercise;
    Json grading = Json::array();
    for (const std::string& word : exercise.grading(exercise.starter_path)) grading.push(word);
    Json data = Json::object().add("title", lesson.title).add("page", lesson.page());
    data.add("exercise", exercise.starter_path)
        .add("solution", course.withheld.empty() ? Json(exercise.solution_path) : Json());
    lessons.push(data.add("max_cycles", exercise.budget).add("check", grading));
  }
  Json kept_files = Json::array();
  for (const std::string& path : kept) kept_files.push(path);
  const Json backend = cuda.missing.empty() ? Json(cuda.on_gpu ? "gpu" : "host") : Json();
  Json document = Json::document(true).add("index", index).add("cuda", backend);
  return document.add("lessons", lessons).add("kept", kept_files);
}

Expected<Outcome> execute_learn(const Arguments& arguments) {
  const std::string folder = arguments.value(kCourseFolderOption).value_or("");
  if (folder.empty()) return usage_error("-o names no folder", "write `vusim learn -o course`");
  const learn::Materials materials{
      shipped_folder(), learn::survey_cuda(crosscheck::find_cuda_program()),
      arguments.has(kNoSolutionsOption) ? learn::Solutions::Withheld : learn::Solutions::Given,
      abi::kernel_executor(), arguments.has(kPlaygroundOption)};
  const Expected<learn::Course> course = learn::make_course(materials);
  if (!course) return course.errors();
  const Expected<std::vector<std::string>> kept = learn::write_course(*course, folder);
  if (!kept) return kept.errors();

  const std::string index = folder + (folder.ends_with('/') ? "" : "/") + "index.html";
  if (arguments.has(kJsonOption)) {
    return Outcome{course_json(*course, materials.cuda, index, *kept).text(), {}};
  }
  std::string text = fmt::format("Wrote {} with their exercises. Open {} in a browser.\n",
                                 counted(std::ssize(course->lessons), "lesson"), printable(index));
  if (!kept->empty()) {
    text += wrap(
        fmt::format("Kept your changes to {}. Delete a file to get it afresh.", join(*kept, ", ")));
  }
  if (!materials.cuda.missing.empty()) {
    text += wrap(fmt::format("The figures for CUDA are left out: {}.", materials.cuda.missing));
  }
  return Outcome{text, {}};
}

}  // namespace

Command learn_command() {
  return {{.name = "learn",
           .summary = "Write a short course on instruction costs, as offline pages with exercises",
           .details = "DIR/index.html opens it. An exercise that is already there is never "
                      "overwritten.",
           .groups = {{"Course", {kCourseFolderOption, kNoSolutionsOption, kPlaygroundOption}},
                      report_options()},
           .examples = {"vusim learn -o course"}},
          execute_learn};
}

}  // namespace vusim
