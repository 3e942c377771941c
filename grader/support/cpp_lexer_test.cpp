#include "support/cpp_lexer.h"

#include <doctest/doctest.h>

#include "support/random.h"
#include "support/text.h"

namespace grader {
namespace {

// Each token after a letter for its kind, which is a capital in a directive. Spaces are left out.
std::string lexed(std::string_view source) {
  std::vector<std::string> shown;
  for (const CppToken& token : cpp_tokens(source)) {
    if (token.kind == CppToken::Kind::kSpace) continue;
    const char* letters = token.in_directive ? " ESCLUNIP" : " esclunip";
    shown.push_back(letters[static_cast<int>(token.kind)] + std::string(token.text));
  }
  return join(shown, " ");
}

TEST_CASE("C++ is cut into the tokens that a preprocessor sees") {
  CHECK(lexed("größe_2+=a.x") == "igröße_2 p+ p= ia p. ix");
  CHECK(lexed("1'000u .5e-3f 0x1p+2-1 1,'2'") == "n1'000u n.5e-3f n0x1p+2 p- n1 n1 p, l'2'");
  CHECK(lexed(R"("a\"//" '"' '\\')") == R"(l"a\"//" l'"' l'\\')");
  CHECK(lexed("u8R\"x()\"\n)x\" FOR\"(\"") == "lu8R\"x()\"\n)x\" iFOR l\"(\"");
  CHECK(lexed("/*/ \" */a// b\\\nc\nd") == "c/*/ \" */ ia c// b\\\nc e\n id");
}

TEST_CASE("a directive begins a line, and goes on through splices and comments") {
  CHECK(lexed("/**/ #if \\ \n1/*\n*/\na #") == "c/**/ P# Iif S\\ \n N1 C/*\n*/ e\n ia p#");
  CHECK(lexed("%:line") == "P% P: Iline");
}

TEST_CASE("what is never closed ends with its line, or with the text") {
  CHECK(lexed("don't /*\n\"a\\") == "idon u't /* e\n u\"a\\");
  CHECK(lexed("/* a\nb") == "c/* a\nb");
  CHECK(lexed("R\"(a\nb") == "uR\"(a\nb");
}

TEST_CASE("the tokens of any text cover it") {
  constexpr std::string_view kAlphabet("/*\"'\\\n R()#1e+.\xC3\0", 17);
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string source(random.below(16), ' '), covered;
    for (char& c : source) c = kAlphabet[random.below(kAlphabet.size())];
    for (const CppToken& token : cpp_tokens(source)) covered += token.text;
    CHECK(covered == source);
  }
}

TEST_CASE("an identifier is found only as a whole word of code") {
  CHECK(has_identifier("#pragma unroll TILE", "TILE"));
  CHECK_FALSE(has_identifier("TILES \"TILE\" // TILE", "TILE"));
  CHECK(is_identifier("_a1"));
  for (const char* text : {"", "1a", "a b", "$a"}) CHECK_FALSE(is_identifier(text));
}

}  // namespace
}  // namespace grader
