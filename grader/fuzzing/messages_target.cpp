// Plays a program that sends the server whatever it likes.
#include <sys/socket.h>

#include <array>
#include <thread>

#include "fuzzing/targets.h"
#include "host/server.h"
#include "support/descriptor.h"

namespace grader::fuzzing {
namespace {

using runtime::Op;
using runtime::Value;

constexpr const char* kModule = R"(.version 8.0
.target sm_90
.address_size 64
.global .u32 g;
.visible .entry k(.param .u64 p) {
  .reg .u64 a;
  ld.param.u64 a, [p];
  st.global.u32 [a], 1;
  ret;
})";

// The input is a list of these, each before its payload. A real Request is mostly a call stack,
// on which mutations would be wasted.
struct Header {
  uint8_t op, stream, payload_bytes;
};

template <class... Parts>
std::string bytes_of(const Parts&... parts) {
  return (std::string(reinterpret_cast<const char*>(&parts), sizeof parts) + ...);
}

std::string message(Op op, const std::string& payload = bytes_of(Value{}), uint8_t stream = 0) {
  return bytes_of(Header{static_cast<uint8_t>(op), stream, static_cast<uint8_t>(payload.size())}) +
         payload;
}

std::string as_requests(std::string_view input) {
  std::string bytes;
  while (input.size() >= sizeof(Header)) {
    const auto header = *reinterpret_cast<const Header*>(input.data());
    const std::string_view payload = input.substr(sizeof header, header.payload_bytes);
    bytes += bytes_of(runtime::Request{static_cast<Op>(header.op),
                                       static_cast<uint32_t>(payload.size()), header.stream});
    bytes += payload;
    input.remove_prefix(sizeof header + payload.size());
  }
  return bytes;
}

// Sends the messages, and drops the replies until the end of its scope.
class Client {
 public:
  explicit Client(const std::string& messages) {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0, "a socket can be made");
    server_end_ = Descriptor(ends[0]);
    own_end_ = Descriptor(ends[1]);
    send(own_end_.get(), messages.data(), messages.size(), MSG_DONTWAIT);
    shutdown(own_end_.get(), SHUT_WR);
    reader_ = std::jthread([this] {
      std::array<char, 4096> reply{};
      while (read(own_end_.get(), reply.data(), reply.size()) > 0) continue;
    });
  }
  ~Client() { shutdown(server_end_.get(), SHUT_RDWR); }

  [[nodiscard]] int server_end() const { return server_end_.get(); }

 private:
  Descriptor server_end_, own_end_;
  std::jthread reader_;
};

void run(const std::string& input) {
  static const Program program = {.modules = {{kModule, {{"k", {8}}}}}};
  const Client client(as_requests(input));
  SimulatedDevice device({.instruction_limit = 2000});
  host::ParsedProgram code{program};
  host::Server server(
      code, device, client.server_end(),
      {.limits = {.memory_bytes = 1 << 20, .instructions = 100'000, .moved_bytes = 1 << 20}});
  server.serve();
  server.finish({}, {});
}

std::vector<std::string> sessions(runtime::MemoryKind kind) {
  using namespace runtime;
  constexpr uint64_t kBytes = 64;
  SimulatedDevice twin;  // Hands out the same addresses and handles as the server's.
  const Pitched first{twin.allocate(kBytes, "")}, second{twin.allocate(kBytes, "")}, on_host{4096};
  host::StreamOrder order;
  const auto stream = static_cast<uint8_t>(order.create_stream(false));
  const Value event{order.create_event(true)};

  const Extent whole{kBytes, 1, 1};
  const std::string allocate = message(Op::kAllocate, bytes_of(Allocation{kind, 0, kBytes}));
  const std::string start =
      allocate + allocate + message(Op::kFill, bytes_of(Fill{first, whole, 1, 1}));
  const std::string kernel = message(Op::kKernel, bytes_of(Value{}) + "k");
  const std::string launch = bytes_of(KernelLaunch{1, {1, 1, 1}, {2, 1, 1}}, first.address);
  const Matrix matrix{first.address, 1, 2};
  return {
      start + message(Op::kCopy, bytes_of(Copy{second, on_host, whole, Direction::kHostToDevice})) +
          message(Op::kUpload, std::string(kBytes, 'x')) +
          message(Op::kCopy, bytes_of(Copy{first, second, whole, Direction::kDeviceToDevice})) +
          message(Op::kCopy, bytes_of(Copy{on_host, first, whole, Direction::kDeviceToHost})) +
          message(Op::kDownload) + message(Op::kFree, bytes_of(Allocation{kind, first.address})),
      start + kernel + message(Op::kAllowShared, bytes_of(Value{1, 1024})) +
          message(Op::kOccupancy, bytes_of(Value{1, 32, 0})) + message(Op::kLaunch, launch) +
          message(Op::kFault, bytes_of(Fault{11, first.address, 1})) + message(Op::kWaitForDevice),
      start + kernel + message(Op::kCreateStream) + message(Op::kCreateEvent, bytes_of(Value{1})) +
          message(Op::kLaunch, launch, stream) +
          message(Op::kRecordEvent, bytes_of(event), stream) +
          message(Op::kStreamWait, bytes_of(event)) + message(Op::kWaitForEvent, bytes_of(event)) +
          message(Op::kElapsed, bytes_of(Value{event.first, event.first})) +
          message(Op::kDestroyStream, bytes_of(Value{}), stream),
      start +
          message(
              Op::kMultiplyAdd,
              bytes_of(MultiplyAdd{matrix, matrix, matrix, {second.address, 1, 2}, 2, 2, 2, {1}})) +
          message(Op::kVectorCall,
                  bytes_of(VectorCall{VectorCall::Kind::kDot, matrix, matrix, 2})) +
          message(Op::kHostFunction, bytes_of(Value{})) +
          message(Op::kLimitHeap, bytes_of(Value{1})) +
          message(Op::kCreateTexture, bytes_of(Texture{first, {4, 1, 1}, 2, 1, 32})) +
          message(Op::kManagedSymbol, bytes_of(Value{}) + "g") +
          message(Op::kRegister, bytes_of(Allocation{MemoryKind::kRegistered, 4096, kBytes})) +
          message(Op::kReset),
  };
}

}  // namespace

Target messages_target() {
  Target target{"messages", run};
  using runtime::MemoryKind;
  for (const MemoryKind kind : {MemoryKind::kDevice, MemoryKind::kManaged, MemoryKind::kPinned}) {
    for (std::string& session : sessions(kind)) target.seeds.push_back(std::move(session));
  }
  return target;
}

}  // namespace grader::fuzzing
