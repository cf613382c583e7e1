// The course of `vusim learn`: offline pages made from the texts in lessons/, with every figure
// computed by the simulator as they are made. docs/course.md describes a lesson's text.
#pragma once

#include <string>
#include <vector>

#include "tools/learn/lesson.h"

namespace vusim::learn {

struct CourseFile {
  std::string path;  // relative to the course's folder
  std::string content;
  bool belongs_to_reader = false;  // an exercise: once it exists, it may hold the reader's work
};

struct Course {
  std::vector<Lesson> lessons;
  std::vector<CourseFile> files;
  std::vector<std::string> withheld;  // paths at which an earlier course may have left solutions
};

Expected<Course> make_course(const Materials& materials);

// The shapes at which a lesson's exercise is graded, as for -D.
std::vector<std::string> graded_shapes(const std::string& lesson);

// Creates the folder if need be. Gives the paths of the reader's files that it left as they were.
Expected<std::vector<std::string>> write_course(const Course& course, const std::string& folder);

}  // namespace vusim::learn
