#include "tools/grade/gradebook.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "isa/diagnostics/wording.h"
#include "isa/io/text.h"
#include "sim/report/run_json.h"
#include "sim/report/table.h"

namespace vusim::grade {
namespace {

constexpr int kLongestReason = 400;

// A message may quote any length of a student's text.
std::string short_reason(const Mark& mark) {
  return printable(shorten(mark.reason(), kLongestReason));
}

// Replacing the bytes that are no text would make different students alike.
std::string as_text(const std::string& name) {
  if (is_utf8(name)) return name;
  std::string text;
  for (const unsigned char byte : name)
    text +=
        byte > SCHAR_MAX ? fmt::format("\\x{:x}", byte) : std::string(1, static_cast<char>(byte));
  return text;
}

}  // namespace

Gradebook make_gradebook(std::string exercise, const Assignment& assignment,
                         std::vector<Mark> marks) {
  for (Mark& mark : marks) mark.file = as_text(mark.file);
  Gradebook book{std::move(exercise), assignment.shapes(), assignment.budget(), std::move(marks)};
  const auto failed = std::ranges::count(book.marks, false, &Mark::ok);
  if (failed == 0) return book;
  book.diagnostics.push_back(diagnose(
      Code::Mismatch, Place{},
      fmt::format("{} of {} did not pass", failed, counted(std::ssize(book.marks), "submission")),
      "`vusim check FILE` shows a program's faults in full"));
  return book;
}

std::string gradebook_text(const Gradebook& book, const Style& style) {
  Table table({{"submission"}, {"grade"}, {"cycles", Align::Right}});
  std::string reasons;
  for (const Mark& mark : book.marks) {
    table.add_row({mark.file, mark.ok() ? Cell("pass", Tone::Good) : Cell("FAIL", Tone::Bad),
                   mark.cycles ? grouped(mark.cycles->count()) : ""});
    if (mark.ok()) continue;
    reasons += fmt::format("\n{}\n  {}", style.paint(Tone::Strong, mark.file),
                           wrap(short_reason(mark), 2));
  }
  const std::string budget =
      book.budget ? "a budget of " + counted(book.budget->count(), "cycle") : "no budget";
  return wrap(fmt::format("{}, at {} and with {}. Cycles are the model's, at the slowest shape.",
                          book.exercise, counted(static_cast<std::int64_t>(book.shapes), "shape"),
                          budget)) +
         "\n" + table.text(style) + reasons;
}

std::string gradebook_csv(const Gradebook& book) {
  Table table({{"file"}, {"ok"}, {"cycles"}, {"reason"}});
  for (const Mark& mark : book.marks) {
    table.add_row({mark.file, mark.ok() ? "true" : "false",
                   mark.cycles ? std::to_string(mark.cycles->count()) : "", short_reason(mark)});
  }
  return table.csv();
}

Json gradebook_json(const Gradebook& book) {
  Json submissions = Json::array();
  for (const Mark& mark : book.marks) {
    submissions.push(Json::object()
                         .add("file", mark.file)
                         .add("ok", mark.ok())
                         .add("cycles", mark.cycles ? Json(*mark.cycles) : Json())
                         .add("reason", mark.ok() ? Json() : Json(short_reason(mark)))
                         .add("code", mark.fault ? Json(info(mark.fault->code).name) : Json()));
  }
  return Json::document(!has_errors(book.diagnostics))
      .add("exercise", book.exercise)
      .add("shapes", book.shapes)
      .add("max_cycles", book.budget ? Json(*book.budget) : Json())
      .add("submissions", submissions)
      .add("diagnostics", diagnostics_json(book.diagnostics));
}

}  // namespace vusim::grade
