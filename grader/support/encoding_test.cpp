#include "support/encoding.h"

#include <doctest/doctest.h>

namespace grader {
namespace {

using namespace std::string_view_literals;

TEST_CASE("text reads the same however it was saved, and is written back as it came") {
  struct Saved {
    std::string_view bytes, text, charset;
  };
  for (const Saved& saved : std::initializer_list<Saved>{
           {"", "", "UTF-8"},
           {"Zoë 李 😀", "Zoë 李 😀", "UTF-8"},
           {"\xEF\xBB\xBFZoë", "Zoë", "UTF-8"},
           {"a\r\nb\rc\r\r\nd\r\r\r\n", "a\nb\nc\nd\n\n", "UTF-8"},
           {"a stray zero byte\0 is no sign of UTF-16"sv,
            "a stray zero byte\0 is no sign of UTF-16"sv, "UTF-8"},
           {"Zo\xEB", "Zoë", "windows-1252"},
           {"\x8Aimek,5 \x80\x81", "Šimek,5 €\u0081", "windows-1252"},
           {"\x84Wei\xDF\x93 Zo\xEB", "„Weiß“ Zoë", "windows-1252"},  // DF 93 is also UTF-8.
           {"\xFF\xFEZ\0\xEB\0\x3D\xD8\0\xDE"sv, "Zë😀", "UTF-16LE"},
           {"\xFE\xFF\0Z\0\xEB"sv, "Zë", "UTF-16BE"},
           {"Z\0\xEB\0\r\0\n\0"sv, "Zë\n", "UTF-16LE"},
           {"\0Z"sv, "Z", "UTF-16BE"},
           {"\x4E\x67\x0E\x66\n\0"sv, "李明\n", "UTF-16LE"},
           {"\xFF\xFE\0\0\xEB\0\0\0"sv, "ë", "UTF-32LE"},
           {"\0\0\xFE\xFF\0\0\0\xEB"sv, "ë", "UTF-32BE"}}) {
    CAPTURE(std::string(saved.text));
    const Encoding encoding = detect_encoding(saved.bytes);
    CHECK(encoding.charset == saved.charset);
    CHECK(decode_text(saved.bytes) == saved.text);
    CHECK(from_utf8(to_utf8(saved.bytes, encoding), encoding) == saved.bytes);
  }
}

TEST_CASE("text that several tools have written to still reads") {
  CHECK(decode_text("José, Zo\xEB") == "José, Zoë");
  CHECK(decode_text("\xEF\xBB\xBF\xEF\xBB\xBFZo\xEB\x80") == "Zoë€");
  CHECK(decode_text("\xFF\xFEZ\0\n"sv) == "Z");
  CHECK(code_points("é\xE9😀") == U"éé😀");
}

}  // namespace
}  // namespace grader
