// answers.h as C functions, for script/worker.js. A list is its words, one on each line. An answer
// is JSON, and lasts until the next call.
#include <sstream>

#include "tools/playground/answers.h"

namespace {

namespace playground = vusim::playground;

playground::Words words_of(const char* lines) {
  playground::Words words;
  std::istringstream stream(lines);
  for (std::string word; std::getline(stream, word);) words.push_back(word);
  return words;
}

const char* hand_over(const vusim::Json& answer) {
  static std::string last;
  last = answer.text();
  return last.c_str();
}

}  // namespace

extern "C" {

const char* vusim_show(const char* programs, const char* options) {
  return hand_over(playground::show(words_of(programs), words_of(options)));
}

const char* vusim_mark(const char* exercise, const char* submission, const char* shapes,
                       int budget) {
  return hand_over(playground::mark(exercise, submission, words_of(shapes), vusim::Cycles{budget}));
}

const char* vusim_record(const char* program, const char* folder) {
  return hand_over(playground::record(program, folder));
}

const char* vusim_vocabulary() { return hand_over(playground::vocabulary()); }
}
