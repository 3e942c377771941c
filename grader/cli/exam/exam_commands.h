// The subcommands of `grader exam`, and what they share.
#pragma once

#include <string>

#include "cli/command.h"
#include "exam/marking.h"

namespace grader {

int take_paper(const Arguments& arguments);
int print_paper(const Arguments& arguments);
int grade_paper(const Arguments& arguments);

exam::Bank bank_of(const Arguments& arguments);
void show_markdown(const std::string& markdown);
// One part's verdict and feedback, and the key of a short answer that missed it.
void show_mark(const exam::Part& part, const exam::PartMark& mark);
// The model answer and rubric of free text, or the key to code or a diagram.
void show_model(const exam::Part& part);
void show_solution(const exam::Question& question, bool with_models);
// Shows the total, writes --json, and returns the exit status.
int report_total(const Arguments& arguments, const exam::Paper& paper,
                 const exam::MarkedPaper& marks);

}  // namespace grader
