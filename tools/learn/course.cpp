#include "tools/learn/course.h"

#include <fmt/core.h>

#include <filesystem>

#include "isa/io/embedded_file.h"
#include "isa/io/files.h"
#include "tools/learn/markup.h"

namespace vusim {

std::span<const EmbeddedFile> course_texts();

namespace learn {
namespace {

constexpr std::string_view kLessonFolder = "lessons/";
constexpr const char* kSandboxPage = "playground.html";

std::string course_page(std::string_view title, const Html& body, const Materials& materials) {
  const std::string style(find_file(course_texts(), "course.css")->content);
  return html::page(title, html::element("style", Html::trusted(style)) + body, html::Layout::Prose,
                    materials.in_playground ? "playground.js" : "");
}

std::string sandbox_page(const Materials& materials) {
  const Html links =
      html::link("index.html", "The course") + html::link("licences.txt", "Licences");
  return course_page("vusim playground",
                     html::element("nav", links) + html::element("div", {}, {{"class", "sandbox"}}),
                     materials);
}

Html playground_invitation(const Materials& materials) {
  if (!materials.in_playground) return {};
  return html::callout(
      "The simulator runs inside these pages: edit an assembly listing and see its "
      "report change. Your browser keeps the edits. The " +
      html::link(kSandboxPage, "playground") + " has more programs.");
}

Html navigation(const std::vector<Lesson>& lessons, std::size_t index, const Materials& materials) {
  Html links = html::link("index.html", "All lessons");
  if (materials.in_playground) links += html::link(kSandboxPage, "Playground");
  if (index > 0) {
    links += html::link(lessons[index - 1].page(), "Previous: " + lessons[index - 1].title);
  }
  if (index + 1 < lessons.size()) {
    links += html::link(lessons[index + 1].page(), "Next: " + lessons[index + 1].title);
  }
  return html::element("nav", links) + "\n";
}

Html contents(const std::vector<Lesson>& lessons) {
  std::vector<Html> items;
  for (const Lesson& lesson : lessons) {
    items.push_back(html::link(lesson.page(), lesson.title) + lesson.question);
  }
  return html::element("div", html::numbered_list(items), {{"class", "contents"}});
}

void add_files(Course& course, const Lesson& index_page, const Materials& materials) {
  const std::vector<Lesson>& lessons = course.lessons;
  std::vector<CourseFile>& files = course.files;
  for (std::size_t index = 0; index < lessons.size(); ++index) {
    const Lesson& lesson = lessons[index];
    const Html links = navigation(lessons, index, materials);
    const std::string title = fmt::format("{}. {}", index + 1, lesson.title);
    files.push_back({lesson.page(), course_page(title, links + lesson.body + links, materials)});
    files.push_back({lesson.exercise.starter_path, lesson.exercise.starter, true});
    if (materials.solutions == Solutions::Given) {
      files.push_back({lesson.exercise.solution_path, lesson.exercise.solution});
    } else {
      course.withheld.push_back(lesson.exercise.solution_path);
    }
  }
  if (materials.in_playground) files.push_back({kSandboxPage, sandbox_page(materials)});
  // Last, so that a folder that has it has the whole course.
  files.push_back({"index.html", course_page(index_page.title, index_page.body, materials)});
}

std::optional<Diagnostic> remove_solution(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return std::nullopt;
  if (!std::filesystem::remove(path, error)) {
    return diagnose(Code::Input, Place{.file = path},
                    "cannot remove this solution: " + error.message(), "give -o a new folder");
  }
  std::filesystem::remove(path.parent_path(), error);  // which fails until it is empty
  return std::nullopt;
}

}  // namespace

Expected<Course> make_course(const Materials& materials) {
  Course course;
  for (const EmbeddedFile& text : course_texts()) {
    if (!text.name.starts_with(kLessonFolder)) continue;
    Expected<Lesson> lesson =
        make_lesson(std::filesystem::path(text.name).stem(), text.content, materials);
    if (!lesson) return lesson.errors();
    course.lessons.push_back(std::move(*lesson));
  }
  const Expected<Lesson> index_page =
      make_lesson("index", find_file(course_texts(), "index.md")->content, materials,
                  playground_invitation(materials) + contents(course.lessons));
  if (!index_page) return index_page.errors();
  add_files(course, *index_page, materials);
  return course;
}

std::vector<std::string> graded_shapes(const std::string& lesson) {
  const EmbeddedFile* text =
      find_file(course_texts(), fmt::format("{}{}.md", kLessonFolder, lesson));
  for (const Block& block : blocks_of(text != nullptr ? text->content : "")) {
    if (block.directive == "exercise") return block.words;
  }
  return {};
}

Expected<std::vector<std::string>> write_course(const Course& course, const std::string& folder) {
  for (const std::string& solution : course.withheld) {
    if (auto error = remove_solution(std::filesystem::path(folder) / solution)) return *error;
  }
  std::vector<std::string> kept;
  for (const CourseFile& file : course.files) {
    const std::filesystem::path path = std::filesystem::path(folder) / file.path;
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
      return diagnose(Code::Input, Place{.file = path.parent_path()},
                      "cannot create this folder: " + error.message(),
                      "give -o a folder that you may write to");
    }
    if (file.belongs_to_reader && std::filesystem::exists(path, error)) {
      const Expected<std::string> present = read_file(path, kMaxTextFileBytes);
      if (!present || *present != file.content) kept.push_back(file.path);
    } else if (std::optional<Diagnostic> failure = write_file(path, file.content)) {
      return *failure;
    }
  }
  return kept;
}

}  // namespace learn
}  // namespace vusim
