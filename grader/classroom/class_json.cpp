#include "classroom/class_json.h"

#include <nlohmann/json.hpp>

#include "grading/check.h"
#include "view/json.h"

namespace grader {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string dumped(const OrderedJson& json) {
  return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

OrderedJson value_of(const Mark& mark) {
  return mark.value ? OrderedJson::parse(exam::points_text(*mark.value)) : OrderedJson();
}

OrderedJson json_of(const Notices& notices) {
  OrderedJson list = OrderedJson::array();
  for (const Notice& one : notices)
    list.push_back({{"student", one.student}, {"item", one.item}, {"text", one.text}});
  return list;
}

OrderedJson result_of(const ClassRecord& record, const StudentRecord& student,
                      const Exercise& exercise, const OutcomeStore& store) {
  ExerciseResult result = missing_result(exercise);
  result.toolkit = record.toolkit;
  result.seed = record.seed;
  const auto entry = student.entries.find(exercise.name);
  if (entry == student.entries.end()) return json_of(result);
  const std::optional<Outcome> outcome = store.load(entry->second.key);
  result.status = Status::kNotGraded;
  result.score.reset();
  OrderedJson json = outcome ? OrderedJson::parse(outcome->json) : json_of(result);
  json["grader"] = record.grader;
  json["file"] = entry->second.file;
  json["file_hash"] = entry->second.hash;
  json["days_late"] = entry->second.days_late;
  return json;
}

}  // namespace

void write_class_json(const fs::path& file, const ClassRecord& record, const MarksTable& marks,
                      const OutcomeStore& store, const Notices& problems, const Course& course) {
  write_file_in_pieces(file, [&](const PieceWriter& write) {
    write("{\"format\":1,\"students\":[");
    for (size_t i = 0; i < record.students.size(); ++i) {
      const StudentRecord& student = record.students[i];
      const MarksRow row = marks.row(student);
      OrderedJson json = {{"id", student.who.id},
                          {"total", value_of(row.total)},
                          {"results", OrderedJson::array()}};
      for (size_t item = 0; item < record.items.size(); ++item) {
        const Item& one = record.items[item];
        OrderedJson result = one.is_paper
                                 ? OrderedJson{{"paper", one.name}}
                                 : result_of(record, student, course.exercise(one.name), store);
        result["mark"] = value_of(row.marks[item]);
        json[one.is_paper ? "papers" : "results"].push_back(std::move(result));
      }
      write((i == 0 ? "\n" : ",\n") + dumped(json));
    }
    write("\n],\"problems\":" + dumped(json_of(problems)) +
          ",\"similarities\":" + dumped(json_of(record.similarities)) + "}\n");
  });
}

}  // namespace grader
