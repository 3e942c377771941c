// The main program round a student's host function. The grader shares a file with it that holds the
// arguments, and reads the arrays back from there. It is the same on the simulator and on a GPU.
#pragma once

#include <cstdint>

namespace grader::runtime {

constexpr int kMaxArguments = 32;

// At the start of the file; the arguments' bytes follow.
struct CallFrame {
  uint64_t function;  // Its place among the exercise's signatures.
  uint64_t count;
  uint64_t offsets[kMaxArguments], sizes[kMaxArguments];
  uint64_t further_calls;  // Made after the first, each on the arguments as they were given.
  uint64_t started, returned;
  double seconds;  // The median of those.
};

template <class T>
struct Parameter {
  static T from(void* bytes) { return *static_cast<T*>(bytes); }
};

template <class T>
struct Parameter<T*> {
  static T* from(void* bytes) { return static_cast<T*>(bytes); }
};

template <class Result, class... Parameters>
void invoke(Result (*function)(Parameters...), void** arguments) {
  // A braced list is evaluated in order, which a call's arguments are not.
  struct Caller {
    Caller(Result (*callee)(Parameters...), Parameters... values) { callee(values...); }
  };
  Caller{function, Parameter<Parameters>::from(*arguments++)...};
}

// Generated from the exercise's signatures.
void call_student(uint64_t function, void** arguments);

}  // namespace grader::runtime
