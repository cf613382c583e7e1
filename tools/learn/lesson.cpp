#include "tools/learn/lesson.h"

#include "tools/explain/prose.h"
#include "tools/learn/lab.h"
#include "tools/learn/lesson_figures.h"
#include "tools/learn/markup.h"

namespace vusim::learn {
namespace {

constexpr std::string_view kHintMark = "\nHint: ";

// Goes through a lesson's blocks in order. What lies between the prediction and the exercise is the
// answer, which stays folded until the reader opens it.
class LessonWriter {
 public:
  LessonWriter(std::string name, const Materials& materials, Html contents)
      : materials_(materials),
        contents_(std::move(contents)),
        lab_(materials.programs_folder, materials.kernels) {
    lesson_.name = std::move(name);
  }

  Diagnostics take(const Block& block) {
    if (block.directive == "exercise") return set_exercise(block);
    if (lab_.kernel_failure()) return {};
    if (block.directive == "run") return lab_.add_run(block.words, block.label);
    if (block.directive == "title") {
      lesson_.title = block.argument;
    } else if (block.directive == "claim") {
      lesson_.claims.push_back({block.argument, lab_.holds(block.argument)});
    } else if (block.directive == "question") {
      lesson_.question = inline_markup(lab_.fill_slots(block.text));
      lesson_.body += html::callout(lesson_.question);
    } else if (block.directive == "predict") {
      lesson_.body += prediction(lab_.fill_slots(block.text));
      in_answer_ = true;
    } else {
      (in_answer_ ? answer_ : lesson_.body) += shown(block);
    }
    return {};
  }

  Lesson finish() { return std::move(lesson_); }

 private:
  Html shown(const Block& block) {
    const std::string text = lab_.fill_slots(block.text);
    if (block.directive.empty()) return block_markup(text);
    if (block.directive == "note") return html::note(inline_markup(text));
    if (block.directive == "contents") return contents_;
    if (block.directive == "cuda") return cuda_table(materials_.cuda, block.words);
    return lesson_figure(block, lab_);
  }

  Diagnostics set_exercise(const Block& block) {
    Expected<Exercise> exercise =
        make_exercise(lesson_.name, block.words, materials_.programs_folder);
    if (!exercise) return exercise.errors();
    lesson_.exercise = std::move(*exercise);
    if (const std::optional<Diagnostic>& failure = lab_.kernel_failure()) {
      answer_ += html::caution(
          "The rest of the answer is left out, as its kernel did not run where "
          "these pages were made: " +
          failure->message);
    }
    const Html summary = html::element("summary", "Show the programs and the answer");
    lesson_.body += html::element("details", summary + answer_, {{"class", "answer"}}) + "\n";
    in_answer_ = false;
    const std::string text = lab_.fill_slots(block.text);
    const std::vector<std::string_view> parts = explain::split(text, kHintMark);
    lesson_.body += exercise_section(lesson_.exercise, block_markup(parts.front()),
                                     block_markup(parts.back()), materials_.solutions);
    return {};
  }

  const Materials& materials_;
  Html contents_;
  Lab lab_;
  Lesson lesson_;
  Html answer_;
  bool in_answer_ = false;
};

}  // namespace

Expected<Lesson> make_lesson(const std::string& name, std::string_view text,
                             const Materials& materials, const Html& contents) {
  LessonWriter writer(name, materials, contents);
  for (const Block& block : blocks_of(text)) {
    if (Diagnostics errors = writer.take(block); !errors.empty()) return errors;
  }
  return writer.finish();
}

}  // namespace vusim::learn
