// Values to and from the bytes that hold them, at any alignment.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace grader {

template <class T>
T read_as(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

inline std::vector<std::byte> copy_of_bytes(const void* value, size_t size) {
  const auto* first = static_cast<const std::byte*>(value);
  return {first, first + size};
}

// Bytes at the end that make no whole word are left out.
template <class Word>
void append_words(std::vector<Word>& words, std::span<const std::byte> bytes) {
  for (size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word))
    words.push_back(read_as<Word>(&bytes[at]));
}

}  // namespace grader
