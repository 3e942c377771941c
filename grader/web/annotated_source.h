// The part of feedback that points into the code: notes beside lines, and each line's pictures.
#pragma once

#include "web/feedback.h"

namespace grader::web {

// Errors come before the pictures, and costs after them.
Html annotated_source(const ExerciseResult& result, const FeedbackOptions& options);
Html annotated_source(const RunOutcome& run, const FeedbackOptions& options);

}  // namespace grader::web
