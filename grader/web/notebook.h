// A lecture and its exercises as a Jupyter notebook, which uses the extension in tools/.
#pragma once

#include <string>
#include <vector>

#include "course/course.h"

namespace grader::web {

// The first cell unpacks this folder, a handout, from this archive.
constexpr const char* kNotebookCourse = "cuda-course";
constexpr const char* kNotebookArchive = "cuda-course.tar.gz";

// Has those of `exercises` that are the lecture's. Where the archive does not lie beside the
// notebook, it is fetched from `archive_url`, or if that is empty, asked for.
std::string lecture_notebook(const Course& course, const Lecture& lecture,
                             const std::vector<const Exercise*>& exercises,
                             const std::string& archive_url);

}  // namespace grader::web
