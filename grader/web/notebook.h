// A lecture and its exercises as a Jupyter notebook, which uses the extension in tools/.
#pragma once

#include <string>
#include <vector>

#include "course/course.h"

namespace grader::web {

// The first cell unpacks this folder, a handout, from this archive.
constexpr const char* kNotebookCourse = "cuda-course";
constexpr const char* kNotebookArchive = "cuda-course.tar.gz";

struct PublishedArchive {
  std::string url;  // Where it is empty and the archive is not at hand, the notebook asks for it.
  uintmax_t bytes;  // Tells it from an earlier one.
};

// Has those of `exercises` that are the lecture's.
std::string lecture_notebook(const Course& course, const Lecture& lecture,
                             const std::vector<const Exercise*>& exercises,
                             const PublishedArchive& archive);

}  // namespace grader::web
