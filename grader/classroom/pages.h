// The class page for the instructor, and a feedback page for each student. Each stands alone.
#pragma once

#include "classroom/marks.h"

namespace grader {

// All the items of an assignment; of a whole course, those that anybody handed in.
std::vector<size_t> items_in_use(const ClassRecord& record, const MarksTable& marks);

// Names no seed, no hidden test and no other student.
std::string student_page(const ClassRecord& record, const MarksTable& marks,
                         const StudentRecord& student, const OutcomeStore& store);

std::string class_page(const ClassRecord& record, const MarksTable& marks, const Notices& problems,
                       const Course& course, const fs::path& out);

// "students/NAME.html"
fs::path student_page_path(const std::string& id);

}  // namespace grader
