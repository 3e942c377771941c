// What the recordings of a GPU cannot show: refusals, work, aliasing and partial warps.
#include "isa/semantics.h"

#include <doctest/doctest.h>

#include <array>

#include "isa/matrix_memory.h"

namespace grader::isa {
namespace {

ptx::Instruction instruction(const std::string& text) {
  return ptx::parse(".entry k() { .reg .b32 r; " + text + "; }").functions.at(0).body.at(0);
}

Work work_of(const std::string& text) {
  return semantics_of(instruction(text)).value_or(Semantics{}).work;
}

TEST_CASE("an unknown modifier or a wrong number of operands is not implemented") {
  CHECK(semantics_of(instruction("add.s32 r, r, r")));
  for (const char* text :
       {"add.novel.s32 r, r, r", "add.s32 r, r", "mul.s32 r, r, r", "ld.u32 r, [r]", "cvt.f32 r, r",
        "vadd.u32.u32.u32 r, r.b0, r", "add r, r, r",
        "mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 r, r, r, r"}) {
    CHECK_MESSAGE(!semantics_of(instruction(text)), text);
  }
  for (const char* text :
       {"redux.sync.min.f32 r, r, -1", "shfl.down.b32 r, r, 1, 31", "vote.sync.ballot.b32 r, r"}) {
    CHECK_MESSAGE(!collective_of(instruction(text)), text);
  }
  CHECK((atomic_update_of(instruction("atom.min.f32 r, [r], r")) == nullptr));
}

TEST_CASE("only arithmetic on floats counts as flops") {
  CHECK(work_of("fma.rn.f64 r, r, r, r").flops == 2);
  CHECK(work_of("fma.rn.f64 r, r, r, r").float_bits == 64);
  CHECK(work_of("fma.rn.f16x2 r, r, r, r").flops == 4);
  CHECK(work_of("mad.lo.s32 r, r, r, r").flops == 0);
  CHECK(work_of("neg.f32 r, r").flops == 0);
  CHECK(work_of("ex2.approx.f32 r, r").special_function);
  CHECK(
      work_of("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r,r}, {r,r}, {r}, {r,r}").flops ==
      64);
}

TEST_CASE("results may overwrite their own inputs") {
  alignas(32) std::array<uint32_t, size_t{2} * kLanes> words{};
  for (uint32_t i = 0; i < words.size(); ++i) words[i] = i;
  const RegisterFiles files{{reinterpret_cast<std::byte*>(words.data())}};
  const Slot swapped[] = {0, 128, 128, 0};
  const Semantics move = semantics_of(instruction("mov.v2.b32 {r,r}, {r,r}")).value_or(Semantics{});
  REQUIRE((move.compute != nullptr));
  move.compute(files, swapped, move.mode);
  for (uint32_t i = 0; i < words.size(); ++i) CHECK(words[i] == (i ^ 32));
}

TEST_CASE("a collective hears only its members") {
  const auto result = [](const std::string& text) {
    LaneOperands operands{};
    for (int lane = 0; lane < kLanes; ++lane) operands.in[0][lane] = lane;
    collective_of(instruction(text)).value_or(Collective{}).exchange(operands, 0b110100);
    return operands.out[0][4];
  };
  CHECK(result("redux.sync.add.u32 r, r, r") == 2 + 4 + 5);
  CHECK(result("vote.sync.ballot.b32 r, r, r") == 0b110100);
  CHECK(result("vote.sync.all.pred r, r, r") == 1);
  CHECK(result("elect.sync r|r, r") == 2);
}

TEST_CASE("a fragment in shared memory is loaded as rows of 16 bytes") {
  const MatrixTransfer transfer =
      matrix_transfer_of(
          instruction(
              "wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {r,r,r,r,r,r,r,r}, [r], r"))
          .value_or(MatrixTransfer{});
  REQUIRE(transfer.accesses.size() == 1);
  CHECK(transfer.access_bytes == 16);
  CHECK(transfer.address(transfer.accesses[0], 9, 1000, 24) == 1000 + 9 * 48);
  CHECK(transfer.address(transfer.accesses[0], 17, 1000, 24) == 1000 + 48 + 16);
}

}  // namespace
}  // namespace grader::isa
