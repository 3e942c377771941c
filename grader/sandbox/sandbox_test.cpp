#include "sandbox/sandbox.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "sandbox/file_rules.h"
#include "sandbox/system_calls.h"
#include "support/descriptor.h"
#include "support/linux.h"

namespace grader {
namespace {

struct Confined {
  ProcessResult run(const std::string& script, bool is_compiler = true) const {
    ProcessSpec spec = {.arguments = {"bash", "-c", script},
                        .directory = own.path(),
                        .environment = {"OTHER=" + other.path().string()}};
    confine(spec, {.writable = {own.path()}, .is_compiler = is_compiler});
    return run_process(spec);
  }

  ScratchFolder own;
  ScratchFolder other;
};

// The errno that `call` leaves in a process under these rules; 0 when it succeeds.
int error_of(const std::function<long()>& call, const FileRules& rules,
             const Confinement& confinement = {}) {
  const SystemCallFilter filter(confinement);
  const auto confined_call = [&] {
    if (!rules.enforce() || !filter.enforce()) return false;
    _exit(call() < 0 ? errno : 0);
  };
  return run_process({.arguments = {"true"}, .before_exec = confined_call}).exit_code;
}

TEST_SUITE("sandbox" * doctest::skip(!missing_confinement().empty())) {
  TEST_CASE_FIXTURE(Confined, "a confined program works in its own folder only") {
    write_file(other / "secret", "42");
    CHECK(run("mkdir a && echo hi > a/b && cat a/b").out == "hi\n");
    for (const char* script :
         {"cat $OTHER/secret", "ls $OTHER", ": > $OTHER/secret", "rm $OTHER/secret",
          ": > $OTHER/new", "ln $OTHER/secret x", "ln -s $OTHER/secret x"}) {
      INFO(std::string(script));
      CHECK_FALSE(run(script).ok());
    }
    CHECK_FALSE(run("exec chmod 0 $OTHER/secret", false).ok());
    CHECK(read_file(other / "secret") == "42");
  }

  TEST_CASE_FIXTURE(Confined, "no version of Landlock lets a readable file be changed") {
    const fs::path kept = other / "kept", made = own / "made";
    write_file(kept, "42");
    for (long version = 1; version <= FileRules::kernel_version(); ++version) {
      CAPTURE(version);
      FileRules rules(version);
      rules.allow_reading(other.path());
      rules.allow_writing(own.path());
      CHECK(error_of([&] { return open(kept.c_str(), O_RDONLY); }, rules) == 0);
      CHECK(error_of([&] { return creat(made.c_str(), 0600); }, rules) == 0);
      CHECK(error_of([&] { return open(kept.c_str(), O_RDONLY | O_TRUNC); }, rules) == EPERM);
      CHECK(error_of([&] { return open(kept.c_str(), O_WRONLY | O_TRUNC); }, rules) == EACCES);
      CHECK(error_of([&] { return truncate(kept.c_str(), 0); }, rules) == EPERM);
      CHECK(error_of([&] { return rename(made.c_str(), kept.c_str()); }, rules) != 0);
      CHECK(read_file(kept) == "42");
    }
  }

  TEST_CASE("a recent system call seems to be missing, so that an older one is tried") {
    constexpr int kOpenat2 = 437, kFaccessat2 = 439;
    CHECK(error_of([] { return syscall(kClone3Call, nullptr, 0); }, FileRules()) == ENOSYS);
    CHECK(error_of([] { return syscall(kOpenat2, -1, nullptr, nullptr, 0); }, FileRules()) ==
          ENOSYS);
    CHECK(error_of([] { return syscall(kFaccessat2, AT_FDCWD, "/", F_OK, 0); }, FileRules()) == 0);
  }

  TEST_CASE("a program that uses the GPU cannot type into a terminal") {
    // With no such descriptor, a request that passes the filter fails with EBADF.
    const auto request = [](unsigned long number) {
      return error_of([number] { return ioctl(-1, number, nullptr); }, FileRules(),
                      {.uses_gpu = true});
    };
    CHECK(request(TIOCSTI) == EPERM);
    CHECK(request(TCGETS) == EBADF);
    CHECK(request(_IO('F', 42)) == EBADF);
  }

  TEST_CASE_FIXTURE(Confined, "a confined program cannot connect to the test's own server") {
    const Descriptor server(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(server.get(), 4) == 0);
    getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);
    const std::string connect = ": < /dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port));
    CHECK(run_process({.arguments = {"bash", "-c", connect}}).ok());
    CHECK_FALSE(run(connect).ok());
  }

  TEST_CASE_FIXTURE(Confined, "a confined program signals itself and no other") {
    CHECK(run("kill -0 $$").ok());
    CHECK_FALSE(run("kill -0 $PPID").ok());
  }

  TEST_CASE_FIXTURE(Confined, "a confined program cannot leave a process behind") {
    CHECK_FALSE(run("(: > child) && :", false).ok());
    CHECK_FALSE(fs::exists(own / "child"));
    CHECK_FALSE(run("setsid --wait true").ok());
  }

  TEST_CASE_FIXTURE(Confined, "a confined program does not see our environment") {
    CHECK(run("echo \"$HOME$TMPDIR\"").out == own.path().string() + "\n");
  }
}

}  // namespace
}  // namespace grader
