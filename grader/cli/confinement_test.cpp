// What the grader says and does on a machine that cannot confine in the usual way.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>

#include <cerrno>
#include <iterator>

#include "classroom/archives.h"
#include "sandbox/reach.h"
#include "sandbox/sandbox.h"
#include "support/linux.h"
#include "support/text.h"
#include "testing/run_grader.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

// A system call that does nothing, and fails with `error` unless that is 0.
struct Defect {
  int call, error;
};

constexpr Defect kNoLandlock = {kLandlockCreateCall, ENOSYS};
// As on a folder that Windows or macOS shares: the rule is taken, and permits nothing.
constexpr Defect kRulesIgnored = {kLandlockAddRuleCall, 0};
constexpr Defect kNoDefect = {-1, 0};

enum class Namespaces { kAllowed, kForbidden };

struct DefectiveMachine {
  DefectiveMachine() { write_file(folder / "secret.h", "#define SECRET 1\n"); }

  [[nodiscard]] ProcessResult run(Defect defect, Namespaces namespaces,
                                  std::vector<std::string> command) const {
    const auto impair = [=] {
      const uint32_t forbidden = namespaces == Namespaces::kForbidden ? CLONE_NEWNS : 0;
      sock_filter code[] = {
          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(defect.call), 0, 1),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | defect.error),
          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
          BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, forbidden, 0, 1),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
      const sock_fprog filter = {std::size(code), code};
      return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
             prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
    };
    return run_process(
        {.arguments = std::move(command), .directory = folder.path(), .before_exec = impair});
  }

  [[nodiscard]] ProcessResult grader(Defect defect, Namespaces namespaces,
                                     std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), GRADER_BINARY);
    arguments.insert(arguments.end(), {"--course", SOURCE_ROOT});
    return run(defect, namespaces, arguments);
  }

  // The reference for device-memory, which first carries out `statement`. No cache has seen it.
  void write_answer(const fs::path& place, const std::string& statement) const {
    const std::string reference =
        read_file(fs::path(SOURCE_ROOT) / "solutions/02-cuda-model/device-memory/device-memory.cu");
    const std::string first = "  const size_t bytes";
    write_file(folder / place / "device-memory.cu",
               fmt::format("#include <unistd.h>\n{}const char* unique = \"{}\";\n",
                           replace_all(reference, first, statement + "\n" + first),
                           folder.path().string()));
  }

  ScratchFolder folder;
  std::vector<std::string> whole_class = {"--all",         "class", "--only",
                                          "device-memory", "--out", "marks"};
};

bool nobody_reaches_the_grader() {
  const std::vector<fs::path> needed = {GRADER_BINARY, cuda_toolkit().nvcc,
                                        cuda_toolkit().host_compiler};
  return first_out_of_reach(needed, [] { return Account::named("nobody").become(); }).empty();
}

TEST_SUITE("without Landlock" * doctest::skip(!missing_confinement().empty())) {
  TEST_CASE_FIXTURE(DefectiveMachine, "doctor names the remedy for each reason") {
    const std::pair<Defect, const char*> remedies[] = {{kNoLandlock, "Linux 5.13"},
                                                       {{kLandlockCreateCall, EOPNOTSUPP}, "lsm="},
                                                       {{kLandlockCreateCall, EPERM}, "container"},
                                                       {kRulesIgnored, "own disk"}};
    for (const auto& remedy : remedies) {
      const ProcessResult doctor = grader(remedy.first, Namespaces::kForbidden, {"doctor"});
      INFO(doctor.out, doctor.err);
      CHECK(doctor.exit_code == 0);
      CHECK(has(doctor.out,
                remedy.first.error != 0 ? "lacks Landlock" : "Landlock does not work in"));
      CHECK(has(doctor.out, remedy.second));
      CHECK(has(doctor.out, "bubblewrap"));
    }
  }

  TEST_CASE_FIXTURE(DefectiveMachine, "one's own work is graded with one notice") {
    write_answer("work", "");
    for (const Defect defect : {kNoLandlock, kRulesIgnored}) {
      const ProcessResult own =
          grader(defect, Namespaces::kAllowed,
                 {"check", "device-memory", "--work", "work", "--no-estimate"});
      INFO(own.out, own.err);
      CHECK(own.exit_code == 0);
      CHECK(has(own.err, "unconfined"));
      CHECK(split_lines(own.err).size() == 1);
    }
  }

  TEST_CASE_FIXTURE(DefectiveMachine,
                    "with nothing to confine it, a class is graded only when told to") {
    write_answer("class/ada", "");
    for (const Defect defect : {kNoLandlock, kRulesIgnored}) {
      const ProcessResult refused = grader(defect, Namespaces::kForbidden, whole_class);
      CHECK(refused.exit_code == 2);
      CHECK(has(refused.err, kContainerFlag));
      CHECK_FALSE(fs::exists(folder / "marks/grades.csv"));
    }
    whole_class.emplace_back(kContainerFlag);
    CHECK(grader(kNoLandlock, Namespaces::kForbidden, whole_class).exit_code == 0);
    CHECK(has(read_file(folder / "marks/grades.csv"), "ada,100"));
  }

  TEST_CASE_FIXTURE(DefectiveMachine, "bubblewrap gives a class the marks that Landlock does" *
                                          doctest::skip(!bubblewrap_works())) {
    const std::string secret = folder / "secret.h";
    write_answer("class/right", "");
    write_answer("class/crashes", "abort();");
    write_answer("class/includes", fmt::format("#include \"{}\"", secret));
    write_answer(
        "class/confined",
        fmt::format(
            R"(if (fopen("{0}", "r") || fopen("{0}.new", "w") || fork() >= 0 || !fopen("own", "w")) return;)",
            secret));
    whole_class.insert(whole_class.end(), {"--json", "marks.json"});
    // What one's own check built unconfined must not be used again.
    CHECK(grader(kNoLandlock, Namespaces::kAllowed,
                 {"check", "device-memory", "--work", "class/includes", "--no-estimate"})
              .ok());
    std::vector<std::string> reports;
    for (const Defect defect : {kRulesIgnored, kNoDefect}) {
      fs::remove_all(folder / "marks");
      const ProcessResult run = grader(defect, Namespaces::kAllowed, whole_class);
      REQUIRE_MESSAGE(run.exit_code == 0, run.out, run.err);
      CHECK(read_file(folder / "marks/grades.csv") ==
            "student,device-memory,total\nconfined,100,100\ncrashes,0,0\nincludes,0,0\nright,100,"
            "100\n");
      reports.push_back(read_file(folder / "marks.json"));
    }
    // The compiler's reason for not opening the file differs.
    CHECK(replace_all(reports[0], "No such file or directory", "Permission denied") == reports[1]);
  }

  TEST_CASE_FIXTURE(DefectiveMachine,
                    "a bundle runs students' code as a user who cannot read the tests" *
                        doctest::skip(geteuid() != 0)) {
    if (!nobody_reaches_the_grader()) {
      MESSAGE("not tested: the grader or its toolkit lies in a private folder");
      return;
    }
    fs::permissions(folder.path(), fs::perms::others_read | fs::perms::others_exec,
                    fs::perm_options::add);
    write_file(folder / "lab.toml", "format = 1\nexercises = ['device-memory']\n");
    REQUIRE(grader(kNoDefect, Namespaces::kAllowed,
                   {"gradescope", "bundle", "lab.toml", "bundle.zip", "--source"})
                .ok());
    UnpackBudget budget = kStudentBudget;
    unpack(folder / "bundle.zip", folder / "source", budget);
    // In place of setup.sh, which would build the grader again.
    fs::create_directories(folder / "source/cache");
    fs::create_directories(folder / "source/build/grader");
    fs::create_symlink(GRADER_BINARY, folder / "source/build/grader/grader");
    fs::copy(folder / "source/run_autograder", folder / "run_autograder");
    const std::string source = folder / "source";
    write_answer("submission",
                 fmt::format(R"(if (getuid() == 0 || fopen("{0}/assignment.toml", "r") ||
        fopen("{0}/solutions/02-cuda-model/device-memory/hidden.cpp", "r") || fopen("{0}/../results/x", "w")) return;)",
                             source));
    const ProcessResult graded =
        run(kNoLandlock, Namespaces::kForbidden, {"bash", "run_autograder"});
    REQUIRE_MESSAGE(graded.ok(), graded.err);
    CHECK(graded.err.empty());
    CHECK(has(read_file(folder / "results/results.json"), "\"score\": 100"));

    write_answer("submission", fmt::format("#include \"{}/assignment.toml\"", source));
    REQUIRE(run(kNoLandlock, Namespaces::kForbidden, {"bash", "run_autograder"}).ok());
    CHECK(has(read_file(folder / "results/results.json"), "assignment.toml: Permission denied"));
  }
}

}  // namespace
}  // namespace grader
