#include "classroom/download.h"

#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include "classroom/archives.h"
#include "classroom/matching.h"
#include "classroom/similarity.h"
#include "support/text.h"
#include "testing/full_disk.h"

namespace grader {
namespace {

using Files = std::map<std::string, std::string>;

const Course& course() {
  static const Course loaded = load_course(SOURCE_ROOT);
  return loaded;
}

std::string transpose(const std::string& body = "") {
  return "__global__ void transpose(float* p) {" + body + "}";
}

std::string listed(const Notices& notices) {
  std::string text;
  for (const Notice& notice : notices) text += notice.student + ": " + notice.text + "\n";
  return text;
}

struct Class {
  explicit Class(const Files& files) {
    for (const auto& [name, text] : files) write_file(folder / name, text);
  }

  Download open() const {
    return open_download(folder.path(), {}, [](const fs::path&) { return false; });
  }

  // "id=file; " for each student, with the file chosen for `exercise`, or why none was.
  std::string chosen(const std::string& exercise = "transpose") {
    const Download download = open();
    notices = download.notices;
    const Matcher matcher(course(), course().select({}));
    std::string text;
    for (const Student& student : download.students) {
      const Match match = matcher.match(student, notices)[exercise];
      text += student.id + "=" + (match.file != nullptr ? match.file->name : match.problem) + "; ";
    }
    return text;
  }

  ScratchFolder folder;
  Notices notices;
};

// An entry whose text starts with "->" is a link.
void write_tar(const fs::path& path, const Files& files) {
  fs::create_directories(path.parent_path());
  archive* tar = archive_write_new();
  archive_write_set_format_pax(tar);
  archive_write_add_filter_gzip(tar);
  archive_write_open_filename(tar, path.c_str());
  for (const auto& [name, text] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (text.starts_with("->") ? AE_IFLNK : AE_IFREG) | 0644);
    if (text.starts_with("->")) archive_entry_set_symlink(entry, text.c_str() + 2);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(tar, entry);
    archive_write_data(tar, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(tar);
}

TEST_CASE("Canvas names give the student, the lateness and the latest attempt") {
  Class canvas({{"de_la_cruz_11_500_transpose.cu", transpose("a")},
                {"de_la_cruz_LATE_11_501_transpose-1.cu", transpose("b")},
                {"李雷_12_502_Transpose (1).cu.txt", transpose()},
                {"李雷_13_text.html", ""},
                {"LATE_anon_x7Yq2_503_transpose.cu", transpose()}});
  CHECK(canvas.chosen() ==
        "anon_x7Yq2=transpose.cu; de_la_cruz=transpose-1.cu; 李雷 12=Transpose (1).cu.txt; 李雷 "
        "13=; ");
  CHECK(canvas.open().students[0].files[0].marked_late);
  CHECK(canvas.open().students[1].system_id == "11");
}

TEST_CASE("Moodle's folders and flat names are read alike") {
  Class moodle({{"Ana B_7_assignsubmission_file_/src/transpose.cu", transpose()},
                {"Ana B_7_assignsubmission_onlinetext_/onlinetext.html", ""},
                {"Bo_8_assignsubmission_file/transpose.cu", transpose()},
                {"Cy_9_assignsubmission_file_my_lab.cu", transpose()},
                {"__MACOSX/Cy_9_assignsubmission_file_transpose.cu", "junk"}});
  CHECK(moodle.chosen() == "Ana B=src/transpose.cu; Bo=transpose.cu; Cy=my_lab.cu; ");
}

TEST_CASE("Blackboard's receipts settle user names and mangled file names") {
  const std::string first = "Lab_1_a_b_attempt_2030-01-30-10-00-00";
  Class blackboard(
      {{first + ".txt", "Nom: Ana B (a_b)\r\nFichiers:\r\n\tOriginal: transpose.cu\r\n\tNom: " +
                            first + "_x1.cu\r\n"},
       {first + "_x1.cu", "does not compile"},
       {"Lab_1_bo_attempt_2030-01-30-10-00-00_transpose.cu", transpose("a")},
       {"Lab_1_bo_attempt_2030-01-31-10-00-00_final.cu", transpose("b")}});
  CHECK(blackboard.chosen() == "a_b=transpose.cu; bo=final.cu; ");
  CHECK(blackboard.open().students[0].name == "Ana B");
}

TEST_CASE("each member of a Gradescope group gets its files") {
  Class gradescope(
      {{"export/submission_5/transpose.cu", transpose()},
       {"export/submission_6/transpose.cu", transpose()},
       {"export/submission_metadata.yml",
        "submission_5:\n  :submitters:\n  - {':name': Ana, ':sid': '007', ':email': a@x}\n"
        "  - :name: Bo\n    :sid:\n    :email: b@x\n  :created_at: 2030-01-31 10:00:00.5 Z\n"}});
  CHECK(gradescope.chosen() == "007=transpose.cu; b@x=transpose.cu; ");
  CHECK(listed(gradescope.notices) == ": 'submission_6' belongs to no student\n");
  CHECK(gradescope.open().students[0].files[0].time);
}

TEST_CASE("in a copy of the course work wins, then an edited skeleton, and never the solutions") {
  const std::string place = "/07-bank-conflicts/transpose/transpose.cu";
  const std::string skeleton = read_file(course().exercise("transpose").skeleton());
  Class copies({{"a/exercises" + place, transpose("a")},
                {"a/work/transpose.cu", transpose("b")},
                {"b/exercises" + place, transpose("a")},
                {"b/solutions" + place, transpose("b")},
                {"c/exercises" + place, replace_all(skeleton, "\n", "\r\n")},
                {"c/solutions" + place, transpose()},
                {"c/tools/sample-class/x/transpose.cu", transpose()},
                {"d/solutions/transpose.cu", transpose()},
                {"d/solutions/old/transpose.cu", transpose("a")}});
  CHECK(copies.chosen() ==
        "a=work/transpose.cu; b=exercises" + place + "; c=; d=solutions/transpose.cu; ");
}

TEST_CASE("whatever is ambiguous or unmatched is listed with its cause") {
  Class odd({{"a/x/transpose.cu", transpose("a")},
             {"a/y/transpose.cu", transpose("b")},
             {"b/transpose.cu", transpose("a")},
             {"b/transpose (2).cu", transpose("b")},
             {"c/lab.cu", "__global__ void flip() {} // transpose() {"},
             {"c/transpose.pdf", "%PDF"},
             {"d/lab.zip", "not an archive"},
             {"e/lab.cu", "__global__ void gemm() {}"}});
  CHECK(odd.chosen() ==
        "a='x/transpose.cu' and 'y/transpose.cu' differ, and either could be meant; remove one; "
        "b=transpose (2).cu; c=; d=; e=; ");
  CHECK(listed(odd.notices) ==
        "d: 'lab.zip' cannot be unpacked (Unrecognized archive format)\n"
        "b: took 'transpose (2).cu' rather than 'transpose.cu'\n"
        "c: 'lab.cu' matches no assigned exercise by its name or its kernels\n"
        "c: 'transpose.pdf' is not CUDA source\n");
  CHECK(odd.chosen("gemm-double").find("e='lab.cu' could be any of") != std::string::npos);
}

TEST_CASE("archives and links cannot lead outside a student's work") {
  Class hostile(Files{{"victim/transpose.cu", transpose()}, {"linker/notes.md", ""}});
  const fs::path outside = hostile.folder / "victim/escaped.cu";
  write_tar(hostile.folder / "tar/a.tar.gz",
            {{"../../../../.." + outside.string(), "x"},
             {outside, "x"},
             {"transpose.cu", "->" + (hostile.folder / "victim/transpose.cu").string()},
             {"src\\lab.cu", transpose()}});
  fs::create_symlink("../victim/transpose.cu", hostile.folder / "linker/transpose.cu");
  CHECK(hostile.chosen() == "linker=; tar=a.tar.gz/src/lab.cu; victim=transpose.cu; ");
  CHECK(hostile.notices.size() == 4);
  CHECK_FALSE(fs::exists(outside));
}

TEST_CASE("an archive that expands too far is refused") {
  const ScratchFolder folder;
  write_tar(folder / "a.tgz", {{"a.cu", std::string(3 << 20, ' ')}, {"b.cu", ""}});
  for (UnpackBudget budget : {UnpackBudget{2 << 20, 9}, UnpackBudget{9 << 20, 1}}) {
    CHECK_THROWS_AS(unpack(folder / "a.tgz", folder / "out", budget), OverBudget);
  }
}

TEST_CASE("a full disk stops the unpacking of a class, while an impossible name costs one file") {
  Class handed(Files{{"ana/notes.md", ""}});
  write_tar(handed.folder / "ana/a.tgz", {{"transpose.cu", transpose()},
                                          {"transpose.cu/b.cu", "x"},
                                          {std::string(300, 'c') + "/d.cu", "x"}});
  CHECK(failure_with_room_for(8, [&] { handed.open(); }) == kNoRoom);
  CHECK(failure_with_room_for(
            8, [&] { write_zip(handed.folder.path(), handed.folder / "a.zip"); }) == kNoRoom);
  CHECK_FALSE(fs::exists(handed.folder / "a.zip"));
  CHECK(handed.chosen() == "ana=a.tgz/transpose.cu; ");
  CHECK(handed.notices.size() == 2);
}

TEST_CASE("a zip keeps names in any script, and may wrap the class in a folder") {
  const Class plain(Files{{"lab/Зоя/transpose.cu", transpose()},
                          {"lab/李/transpose.cu", transpose()},
                          {"README.md", ""}});
  const ScratchFolder folder;
  write_zip(plain.folder.path(), folder / "class.zip");
  const Download download = open_download(folder / "class.zip", {}, {});
  REQUIRE(download.students.size() == 2);
  CHECK(download.students[0].id == "Зоя");
  write_file(folder / "cut.zip", read_file(folder / "class.zip").substr(0, 70));
  CHECK_THROWS_AS(open_download(folder / "cut.zip", {}, {}), Error);
}

TEST_CASE("renamed copies are flagged, and independent or natural answers are not") {
  const Exercise& exercise = course().exercise("transpose");
  const std::string own = read_file(exercise.solution_folder / "variants/swizzled.cu");
  const std::string natural =
      "__global__ void add(float* a, int n) { int i = threadIdx.x; if (i < n) a[i] += 1; }";
  SimilarityCheck check(read_file(exercise.skeleton()), read_file(exercise.reference()));
  check.add("ana", own);
  check.add("bo", replace_all(replace_all(own, "tile", "buf"), "\n", "\n\n  "));
  check.add("cy", replace_all(read_file(exercise.reference()), "first_", "top_"));
  check.add("di", read_file(exercise.solution_folder / "variants/direct.cu"));
  for (const char* student : {"ed", "flo"}) check.add(student, natural);
  for (const char* student : {"gus", "hal"}) check.add(student, read_file(exercise.skeleton()));
  CHECK(listed(check.report("transpose")) ==
        "cy: is nearly the reference solution\nana: is nearly the same as the work of bo\n");
}

TEST_CASE("a Canvas student's other files do not displace the one with the exercise's name") {
  Class canvas(Files{{"ana_11_500_transpose.cu", transpose("a")},
                     {"ana_11_501_first_try.cu", transpose("b")}});
  CHECK(canvas.chosen() == "ana=transpose.cu; ");
  CHECK(listed(canvas.notices) ==
        "ana: took 'transpose.cu' for its name, though 'first_try.cu' defines the kernel too\n");
}

TEST_CASE("students whose files share a number stay apart") {
  Class dated(Files{{"ana_2030_1_transpose.cu", transpose("a")},
                    {"bo_2030_2_transpose.cu", transpose("b")}});
  CHECK(dated.chosen() == "ana=transpose.cu; bo=transpose.cu; ");
}

TEST_CASE("a second attempt counts if it mends a space, and not if it is the same") {
  const std::string ana = "L_ana_attempt_2030-01-", bo = "L_bo_attempt_2030-01-";
  Class twice({{ana + "30-10-00-00_transpose.cu", transpose("intx;")},
               {ana + "31-10-00-00_transpose (1).cu", transpose("int x;")},
               {bo + "30-10-00-00_transpose.cu", transpose() + "\n"},
               {bo + "31-10-00-00_transpose (1).cu", transpose() + "\r\n\r\n"}});
  CHECK(twice.chosen() == "ana=transpose (1).cu; bo=transpose.cu; ");
}

TEST_CASE("code written in an exam answers no exercise") {
  Class sat(
      Files{{"a/work/exams/final-part-3.cu", transpose()}, {"b/exams/final.txt", transpose()}});
  CHECK(sat.chosen() == "a=; b=; ");
  CHECK(sat.notices.empty());
}

TEST_CASE("a copy of an exercise whose name ends in a number is still that exercise") {
  Course numbered = course();
  numbered.exercises.front().name = "transpose-2";
  const Matcher matcher(numbered, {});
  for (const char* name : {"transpose-2.cu", "transpose-2 (1).cu", "transpose-2-1.cu"})
    CHECK(matcher.exercise_named_by(name)->name == "transpose-2");
  CHECK(matcher.exercise_named_by("transpose (2).cu")->name == "transpose");
}

}  // namespace
}  // namespace grader
