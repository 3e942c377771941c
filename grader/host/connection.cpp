#include "host/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace grader::host {

void reject_message() { throw Halt{Finding{Cause::kForgedMessage}}; }

bool Connection::read_exactly(void* into, size_t bytes) const {
  for (size_t done = 0; done < bytes;) {
    const ssize_t got = recv(socket_, static_cast<char*>(into) + done, bytes - done, MSG_WAITALL);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    done += got;
  }
  return true;
}

bool Connection::receive(Call& call) {
  if (!read_exactly(&call.request, sizeof call.request)) return false;
  call.request.call[sizeof call.request.call - 1] = '\0';
  if (call.request.payload_bytes > buffer_.size()) reject_message();
  call.payload = {buffer_.data(), call.request.payload_bytes};
  return read_exactly(buffer_.data(), call.payload.size());
}

void Connection::send(runtime::Notice notice, std::string_view payload, int descriptor) const {
  notice.payload_bytes = payload.size();
  iovec parts[] = {{&notice, sizeof notice}, {const_cast<char*>(payload.data()), payload.size()}};
  msghdr message{nullptr, 0, parts, 2};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  if (descriptor >= 0) {
    message.msg_control = control;
    message.msg_controllen = sizeof control;
    cmsghdr* const header = CMSG_FIRSTHDR(&message);
    *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  }
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    const ssize_t sent = sendmsg(socket_, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return;
    message.msg_controllen = 0;
    size_t rest = sent;
    for (iovec& part : parts) {
      const size_t step = std::min(rest, part.iov_len);
      part = {static_cast<char*>(part.iov_base) + step, part.iov_len - step};
      rest -= step;
    }
  }
}

void Connection::await_close() const {
  constexpr int kGraceMilliseconds = 2000;
  pollfd watched{socket_, POLLRDHUP, 0};
  poll(&watched, 1, kGraceMilliseconds);
}

}  // namespace grader::host
