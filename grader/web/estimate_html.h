// Estimates and a program's timeline, as parts of the feedback.
#pragma once

#include "report/timeline.h"
#include "web/feedback.h"

namespace grader::web {

Html speed_html(const Speed& speed, const FeedbackOptions& options);
// Empty for a run without estimates.
Html estimates_html(const RunOutcome& run, const FeedbackOptions& options);

}  // namespace grader::web
