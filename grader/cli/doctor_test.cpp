// What the grader says and does on a machine that lacks something.
#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <iterator>

#include "sandbox/sandbox.h"
#include "support/linux.h"
#include "toolchain/diagnostics.h"

namespace grader {
namespace {

// Runs the grader where the call that starts Landlock fails with `error`.
ProcessResult without_landlock(int error, std::vector<std::string> arguments,
                               const fs::path& folder) {
  arguments.insert(arguments.begin(), GRADER_BINARY);
  arguments.insert(arguments.end(), {"--course", SOURCE_ROOT});
  const auto refuse_landlock = [error] {
    sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kLandlockCreateCall, 0, 1),
                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter = {std::size(code), code};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
  };
  return run_process(
      {.arguments = std::move(arguments), .directory = folder, .before_exec = refuse_landlock});
}

TEST_CASE("doctor tells of a CUDA_HOME that holds no toolkit") {
  const ScratchFolder empty;
  const ProcessResult doctor = run_process({.arguments = {GRADER_BINARY, "doctor"},
                                            .environment = {"CUDA_HOME=" + empty.path().string()}});
  // Where CUDA_HOME was the only way to the toolkit, there is none now.
  CHECK((mentions(doctor.out, "CUDA_HOME is ignored") || mentions(doctor.out, "set CUDA_HOME")));
}

TEST_SUITE("without Landlock" * doctest::skip(!missing_confinement().empty())) {
  TEST_CASE("doctor names the remedy for each reason") {
    const ScratchFolder folder;
    const std::pair<int, const char*> remedies[] = {
        {ENOSYS, "Linux 5.13"}, {EOPNOTSUPP, "lsm="}, {EPERM, "container"}};
    for (const auto& remedy : remedies) {
      const ProcessResult doctor = without_landlock(remedy.first, {"doctor"}, folder.path());
      INFO(doctor.out, doctor.err);
      CHECK(doctor.exit_code == 0);
      CHECK(mentions(doctor.out, "lacks Landlock"));
      CHECK(mentions(doctor.out, remedy.second));
    }
  }

  TEST_CASE("one's own work is graded with a notice, and a class only when told to") {
    const ScratchFolder folder;
    const fs::path answer = folder / "class/ada/vector-add.cu";
    write_file(answer,
               R"(__global__ void vector_add(const float* a, const float* b, float* c, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) c[i] = a[i] + b[i];
    })");
    std::vector<std::string> whole_class = {"--all",      "class", "--only",
                                            "vector-add", "--out", "marks"};
    const ProcessResult refused = without_landlock(ENOSYS, whole_class, folder.path());
    CHECK(refused.exit_code == 2);
    CHECK(mentions(refused.err, kContainerFlag));
    CHECK_FALSE(fs::exists(folder / "marks/grades.csv"));

    whole_class.emplace_back(kContainerFlag);
    CHECK(without_landlock(ENOSYS, whole_class, folder.path()).exit_code == 0);
    CHECK(mentions(read_file(folder / "marks/grades.csv"), "ada,100"));

    write_file(folder / "hello.cpp", "int main() {}\n");
    const ProcessResult own = without_landlock(ENOSYS, {"run", "hello.cpp"}, folder.path());
    CHECK(own.exit_code == 0);
    CHECK(mentions(own.err, "unconfined"));
  }
}

}  // namespace
}  // namespace grader
