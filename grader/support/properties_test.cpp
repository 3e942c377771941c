// What must hold for any text, tried on seeded random text.
#include <doctest/doctest.h>

#include "support/csv.h"
#include "support/encoding.h"
#include "support/random.h"
#include "support/text.h"

namespace grader {
namespace {

std::string random_text(Random& random, std::u32string_view alphabet) {
  std::string text;
  for (uint64_t left = random.below(9); left > 0; --left)
    text += utf8_of(alphabet.substr(random.below(alphabet.size()), 1));
  return text;
}

TEST_CASE("any table reads back as it was written, and none of its cells is a formula") {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const char separator = ",;\t"[random.below(3)];
    std::vector<std::vector<std::string>> table(1 + random.below(4));
    std::string saved;
    for (std::vector<std::string>& row : table) {
      row = {"id"};
      for (int column = 0; column < 3; ++column)
        row.emplace_back(trim(random_text(random, U"a1 ,;\t\n\"'=+-@é")));
      saved += csv_line(row, separator);
    }
    CAPTURE(saved);
    const Csv csv = read_csv(saved);
    REQUIRE(csv.rows.size() == table.size());
    for (size_t row = 0; row < table.size(); ++row) {
      for (size_t column = 0; column < 4; ++column) {
        CHECK(csv.rows[row][column] == table[row][column]);
        const std::string cell = saved.substr(csv.rows[row].cells.at(column).begin, 2);
        const char first = cell[cell.starts_with('"') ? 1 : 0];
        CHECK((first != '=' && first != '@'));
      }
    }
  }
}

TEST_CASE("any text survives every Unicode encoding") {
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::string text = "a" + random_text(random, U"a \né€中\U0001F600\uFFFD");
    for (const char* charset : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
      CHECK(decode_text(from_utf8(replace_all(text, "\n", "\r\n"), {charset, true})) == text);
    }
  }
}

TEST_CASE("any bytes can be shown on a terminal and in a page") {
  Random random(3);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes(random.below(24), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random.next());
    const std::string shown = printable(decode_text(bytes));
    CHECK(printable(shown) == shown);
    CHECK(shown.find_first_of(std::string_view("\033\r\0", 3)) == std::string::npos);
    CHECK(escape_html(shown).find_first_of("<>\"'") == std::string::npos);
  }
}

}  // namespace
}  // namespace grader
