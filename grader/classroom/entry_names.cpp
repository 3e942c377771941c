#include "classroom/layouts.h"
#include "support/text.h"

namespace grader {
namespace {

bool is_number(const std::string& text) {
  return !text.empty() && text.size() <= 18 && text.find_first_not_of("0123456789") == kNowhere;
}

}  // namespace

// NAME[_LATE]_USER_ATTACHMENT_FILE, where NAME and FILE may hold underscores, or
// [LATE_]anon_TOKEN_ATTACHMENT_FILE. Typed text has no attachment: NAME_USER_text.html.
std::optional<EntryName> parse_canvas_name(const std::string& name) {
  std::vector<std::string> words = split(name, '_');
  EntryName entry;
  entry.file.marked_late = words[0] == "LATE";
  if (entry.file.marked_late) words.erase(words.begin());
  for (size_t user = 1; user + 1 < words.size(); ++user) {
    const bool is_anonymous = user == 1 && words[0] == "anon";
    const bool is_attached = is_number(words[user + 1]) && user + 2 < words.size();
    const bool is_typed = words[user + 1] == "text.html" || words[user + 1] == "link.html";
    if (!(is_anonymous || is_number(words[user])) || !(is_attached || is_typed)) continue;

    const auto at = words.begin() + static_cast<ptrdiff_t>(user);
    const bool is_late = user > 1 && lower_case(at[-1]) == "late";
    entry.file.marked_late |= is_late;
    entry.owner.name = join({words.begin(), at - (is_late ? 1 : 0)}, "_");
    entry.owner.id = is_anonymous ? "anon_" + *at : entry.owner.name;
    entry.owner.system_id = *at;
    entry.file.attempt = is_attached ? std::stoll(at[1]) : 0;
    entry.file.numbered_by_file = true;
    entry.file.name = join({at + (is_attached ? 2 : 1), words.end()}, "_");
    return entry;
  }
  return std::nullopt;
}

// NAME_NUMBER_assignsubmission_PLUGIN[_[FILE]]
std::optional<EntryName> parse_moodle_name(const std::string& name) {
  constexpr std::string_view kMark = "_assignsubmission_";
  const size_t mark = name.find(kMark);
  const size_t number = mark == kNowhere || mark == 0 ? kNowhere : name.rfind('_', mark - 1);
  if (number == kNowhere) return std::nullopt;
  EntryName entry;
  entry.owner.id = entry.owner.name = name.substr(0, number);
  entry.owner.system_id = name.substr(number + 1, mark - number - 1);
  const size_t file = name.find('_', mark + kMark.size());
  if (file != kNowhere) entry.file.name = name.substr(file + 1);
  if (!is_number(entry.owner.system_id)) return std::nullopt;
  return entry;
}

// TITLE_USER_attempt_TIME_FILE, or TITLE_USER_attempt_TIME.txt for the receipt. As both may hold
// underscores, the id is all of TITLE_USER until the other entries show where the title ends.
std::optional<EntryName> parse_blackboard_name(const std::string& name) {
  constexpr std::string_view kMark = "_attempt_";
  constexpr size_t kTimeLength = 19;
  const size_t mark = name.find(kMark);
  const size_t end = mark + kMark.size() + kTimeLength;
  if (mark == kNowhere || end > name.size()) return std::nullopt;
  EntryName entry;
  entry.file.time = parse_moment(name.substr(mark + kMark.size(), kTimeLength));
  if (!entry.file.time) return std::nullopt;
  entry.file.attempt = entry.file.time->clock;
  entry.owner.id = name.substr(0, mark);
  if (name[end] == '_') entry.file.name = name.substr(end + 1);
  return entry;
}

}  // namespace grader
