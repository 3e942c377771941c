#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/encoding.h"

namespace grader {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours each count one.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (size_t at = 0; (at = text.find(separator)) != kNowhere; text.remove_prefix(at + 1)) {
    pieces.emplace_back(text.substr(0, at));
  }
  pieces.emplace_back(text);
  return pieces;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) text += separator;
    text += pieces[i];
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

int visible_width(std::string_view text) {
  int count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\x1b') {
      i = std::min(text.find('m', i), text.size());
    } else if ((text[i] & 0xC0) != 0x80) {
      ++count;
    }
  }
  return count;
}

std::vector<std::string> wrapped(std::string_view text, int width) {
  std::vector<std::string> lines;
  for (const std::string& unbroken : split_lines(text)) {
    const size_t earlier = lines.size();
    for (const std::string& word : split(unbroken, ' ')) {
      if (word.empty()) continue;
      if (lines.size() == earlier ||
          visible_width(lines.back()) + 1 + visible_width(word) > width) {
        lines.push_back(word);
      } else {
        lines.back() += " " + word;
      }
    }
  }
  return lines;
}

std::string with_commas(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(uint64_t count, std::string_view noun) {
  const bool hisses = noun.ends_with('s') || noun.ends_with("ch") || noun.ends_with('x');
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : hisses ? "es" : "s");
}

std::string byte_size(uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  auto amount = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGTPE";
  for (; amount >= 1024; amount /= 1024) prefixes.remove_prefix(1);
  return replace_all(fmt::format("{:.1f} {}iB", amount, prefixes[0]), ".0 ", " ");
}

std::string escape_html(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string html;
  for (size_t at = 0; (at = text.find_first_of(kSpecial)) != kNowhere; text.remove_prefix(at + 1)) {
    html.append(text.substr(0, at)).append(kEntities[kSpecial.find(text[at])]);
  }
  return html.append(text);
}

std::string printable(std::string_view text) {
  std::u32string codes = code_points(text);
  for (char32_t& code : codes) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    if (control && code != '\n' && code != '\t') code = 0xFFFD;
  }
  return utf8_of(codes);
}

std::string nearest_name(std::string_view typed, const std::vector<std::string>& candidates) {
  const auto plain = [](std::string_view name) { return replace_all(lower_case(name), "_", "-"); };
  const std::string wanted = plain(typed.substr(0, 256));
  const size_t allowed = std::max<size_t>(wanted.size() / 3, 1);
  std::string nearest;
  size_t least = SIZE_MAX;
  for (const std::string& candidate : candidates) {
    const std::string name = plain(candidate);
    const size_t distance = edit_distance(wanted, name);
    const bool is_part = wanted.size() >= 3 && name.find(wanted) != std::string::npos;
    if ((distance <= allowed || is_part) && distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
  const std::string nearest = nearest_name(typed, candidates);
  return nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", nearest);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    uint32_t bits = 0;
    for (size_t j = 0; j < group.size(); ++j)
      bits |= static_cast<uint8_t>(group[j]) << (16 - 8 * j);
    for (size_t j = 0; j < 4; ++j)
      text += j <= group.size() ? kDigits[bits >> (18 - 6 * j) & 63] : '=';
  }
  return text;
}

}  // namespace grader
