// The grader's end of the socket to a program, which may send anything at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/call_sites.h"
#include "report/finding.h"
#include "runtime/protocol.h"
#include "support/bytes.h"
#include "support/text.h"

namespace grader::host {

// Thrown when a call fails as it would on a GPU. The program goes on.
struct Refusal {
  runtime::Code code;
  Finding why;
  Site other_site = 0;
};

// Thrown when the program must be stopped.
struct Halt {
  std::optional<Finding> why;  // Empty when a finding has said so already.
};

[[noreturn]] void reject_message();

// One CUDA call, as the program sent it.
struct Call {
  runtime::Request request{};
  Site site = 0;
  std::string_view payload;  // What has not been taken yet.

  [[nodiscard]] std::string name() const { return printable(request.call); }
  template <class T>
  T take() {
    if (payload.size() < sizeof(T)) reject_message();
    const T value = read_as<T>(payload.data());
    payload.remove_prefix(sizeof value);
    return value;
  }
};

struct Answer {
  uint64_t first = 0, second = 0;
  std::string payload;
  runtime::Code code = runtime::Code::kSuccess;
};

class Connection {
 public:
  explicit Connection(int socket) : socket_(socket), buffer_(runtime::kMaxPayload, '\0') {}

  // False once the program has gone. The payload lasts until the next call.
  bool receive(Call& call);
  // A program that has gone is noticed by the next receive.
  void send(runtime::Notice notice, std::string_view payload = {}, int descriptor = -1) const;
  // Gives a program that was told to stop a moment to flush its output.
  void await_close() const;

 private:
  bool read_exactly(void* into, size_t bytes) const;

  int socket_;
  std::string buffer_;
};

}  // namespace grader::host
