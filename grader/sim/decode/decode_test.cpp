// Each pass, from a few lines of PTX to the dump of what it makes of them.
#include "sim/decode/decode.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace grader::sim {
namespace {

std::string module_around(std::string_view body, bool debug) {
  return fmt::format(R"(.target sm_90{}
.global .u32 table[4];
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
.entry k(.param .u64 out) {{
  .reg .pred %p<3>; .reg .b32 %r<6>; .reg .b64 %rd<3>;
  .loc 1 1 1
  {}
}}
.file 1 "k.cu")",
                     debug ? ", debug" : "", body);
}

// Registers are numbered in the order in which the body first names them.
std::string after(std::string_view pass, std::string_view body, bool debug = false) {
  return "\n" + dump(decode_kernel(Module({module_around(body, debug)}), "k", pass).entry());
}

TEST_CASE("an instruction becomes steps with explicit operands, and a guard a branch") {
  CHECK(after("lower", R"(
    ld.param.u64 %rd1, [out];
    mov.u64 %rd2, table;
    setp.eq.u32 %p1, %r1, 0;
    @%p1 st.global.v2.u32 [%rd1+8], {%r1, 7};)") == R"(
0: r0 = ld argument+0
1: r1 = mov symbol0+0
2: p2 = setp r3, 0
3: branch p2 -> 6 negated library
4: st r0, r3, 7 [#0 global+8 2x4]
5: jump -> 6
6: exit
)");
}

TEST_CASE("what is not implemented becomes a step that names it") {
  CHECK(after("lower", R"(
    frobnicate.u32 %r1, %r2;)") == R"(
0: other lacks frobnicate.u32
1: jump -> 2
2: exit
)");
}

TEST_CASE("readers of a copy of an argument or a special register read the original") {
  CHECK(after("bypass_copies", R"(
    ld.param.u64 %rd1, [out];
    mov.u32 %r1, %tid.x;
    mov.u32 %r2, 1;
    add.u32 %r2, %r2, %r1;
    st.global.u32 [%rd1], %r2;)") == R"(
0: r0 = ld argument+0 elided
1: r1 = mov special0 elided
2: r2 = mov 1
3: r2 = add r2, special0
4: st argument+0, r2 [#0 global+0 1x4]
5: jump -> 6
6: exit
)");
}

TEST_CASE("a constant that a branch may skip stays a copy, so that its absence is seen") {
  CHECK(after("bypass_copies", R"(
    @%p1 bra END;
    mov.u32 %r1, 5;
    END: add.u32 %r2, %r1, 1;)") == R"(
0: branch p0 -> 2
1: r1 = mov 5
2: r2 = add r1, 1
3: jump -> 4
4: exit
)");
}

TEST_CASE("a load whose value is only selected is checked at the selection") {
  CHECK(after("probe_speculative_loads", R"(
    ld.global.u32 %r1, [%rd1];
    selp.u32 %r2, 0, %r1, %p1;)") == R"(
0: r0 = ld r1 [#0 global+0 1x4] speculative
1: probe r1, p3 [#0 global+0 1x4] negated
2: r2 = selp 0, r0, p3
3: jump -> 4
4: exit
)");
}

TEST_CASE("the debug build has no speculative loads") {
  CHECK(after("probe_speculative_loads", R"(
    ld.global.u32 %r1, [%rd1];
    selp.u32 %r2, 0, %r1, %p1;)",
              true) == R"(
0: r0 = ld r1 [#0 global+0 1x4]
1: r2 = selp 0, r0, p3
2: jump -> 3
3: exit
)");
}

TEST_CASE("the two sides of a branch reconverge after both") {
  CHECK(after("build_blocks", R"(
    @%p1 bra ELSE;
    add.u32 %r1, %r1, 1;
    bra END;
    ELSE: add.u32 %r1, %r1, 2;
    END: add.u32 %r1, %r1, 3;)") == R"(
block 0 -> 2 -> 1 reconverges at 3
0: branch p0 -> 3
block 1 -> 3
1: r1 = add r1, 1
2: jump -> 4
block 2 -> 3
3: r1 = add r1, 2
block 3 -> 4
4: r1 = add r1, 3
5: jump -> 6
block 4
6: exit
)");
}

TEST_CASE("drawing from an atomic counter starts a block that gives way") {
  CHECK(after("build_blocks", R"(
    add.u32 %r2, %r2, 1;
    atom.global.add.u32 %r1, [%rd1], 1;
    st.global.u32 [%rd2], %r1;)") == R"(
block 0 -> 1
0: r0 = add r0, 1
block 1 -> 2 gives-way
1: r1 = atom r2, 1 [#0 global+0 1x4]
2: st r3, r1 [#1 global+0 1x4]
3: jump -> 4
block 2
4: exit
)");
}

TEST_CASE("a test of a number's size is the user's, however like the maths library's it looks") {
  CHECK(after("mark_division_shortcuts", R"(
    abs.f32 %r2, %r1;
    setp.lt.f32 %p1, %r2, 0f47CE4780;
    @%p1 bra END;
    mul.f32 %r1, %r1, %r1;
    END: add.f32 %r1, %r1, %r1;)")
            .find("library") == std::string::npos);
}

TEST_CASE("the test that picks a 32-bit division for small 64-bit numbers is the compiler's") {
  CHECK(after("mark_division_shortcuts", R"(
    and.b64 %rd2, %rd1, -4294967296;
    setp.eq.s64 %p1, %rd2, 0;
    @%p1 bra NARROW;
    div.s64 %rd1, %rd1, %rd1;
    bra END;
    NARROW: div.u32 %r1, %r1, %r1;
    END: add.f32 %r1, %r1, %r1;)")
            .find("2: branch p2 -> 5 library") != std::string::npos);
}

TEST_CASE("a branch in a loop can skip a barrier") {
  CHECK(after("mark_barrier_bypasses", R"(
    LOOP: @%p1 bra SKIP;
    bar.sync 0;
    SKIP: @%p2 bra LOOP;)",
              true) == R"(
block 0 -> 2 -> 1 reconverges at 2 skips-barrier
0: branch p0 -> 2
block 1 -> 2
1: barrier 0, 0
block 2 -> 0 -> 3 reconverges at 3
2: branch p1 -> 0
block 3 -> 4
3: jump -> 4
block 4
4: exit
)");
}

TEST_CASE("the stores of printf's arguments are not counted") {
  CHECK(after("mark_printf_arguments", R"(
    .param .b64 format; .param .b64 values; .param .b32 printed;
    st.local.u32 [%rd1], %r1;
    call (printed), vprintf, (format, values);
    st.local.u32 [%rd1], %r1;)") == R"(
block 0 -> 1
0: st r0, r1 [#0 local+0 1x4] uncounted
1: r3 = call r4, r5, r6, r7
2: st r0, r1 [#1 local+0 1x4]
3: jump -> 4
block 1
4: exit
)");
}

TEST_CASE("a volatile load that decides whether it runs again polls") {
  CHECK(after("classify_accesses", R"(
    WAIT: ld.volatile.global.u32 %r1, [%rd1];
    setp.eq.u32 %p1, %r1, 0;
    @%p1 bra WAIT;
    ld.volatile.global.u32 %r2, [%rd1];)") == R"(
block 0 -> 0 -> 1 reconverges at 1
0: r0 = ld r1 [#0 global+0 1x4] polls may-spin
1: p2 = setp r0, 0
2: branch p2 -> 0
block 1 -> 2
3: r3 = ld r1 [#1 global+0 1x4]
4: jump -> 5
block 2
5: exit
)");
}

TEST_CASE("neighbouring stores copy a struct, and an unread atomic's result is dropped") {
  CHECK(after("classify_accesses", R"(
    st.global.u32 [%rd1], %r1;
    st.global.u32 [%rd1+4], %r2;
    st.global.u32 [%rd1+16], %r2;
    atom.global.max.u32 %r3, [%rd2], 1;)") == R"(
block 0 -> 1
0: st r0, r1 [#0 global+0 1x4] aggregate
1: st r0, r2 [#1 global+4 1x4] aggregate
2: st r0, r2 [#2 global+16 1x4]
3: r3 = atom r4, 1 [#3 global+0 1x4] dropped
4: jump -> 5
block 1
5: exit
)");
}

TEST_CASE("accesses are twins until their register changes") {
  CHECK(after("find_twin_accesses", R"(
    ld.global.u32 %r1, [%rd1];
    ld.global.u32 %r2, [%rd1+128];
    add.u64 %rd1, %rd1, %rd2;
    ld.global.u32 %r3, [%rd1];)") == R"(
block 0 -> 1
0: r0 = ld r1 [#0 global+0 1x4]
1: r2 = ld r1 [#1 global+128 1x4] twin #0
2: r1 = add r1, r3
3: r4 = ld r1 [#2 global+0 1x4]
4: jump -> 5
block 1
5: exit
)");
}

TEST_CASE("three shared loads through one register are a series, which a store ends") {
  CHECK(after("find_load_series", R"(
    ld.shared.u32 %r1, [%r4+8];
    ld.shared.u32 %r2, [%r4];
    ld.shared.u32 %r3, [%r4+128];
    st.shared.u32 [%r5], %r1;
    ld.shared.u32 %r3, [%r4+256];)") == R"(
block 0 -> 1
0: r0 = ld r1 [#0 shared+8 1x4] series #0+0
1: r2 = ld r1 [#1 shared+0 1x4] twin #0 series #0-8
2: r3 = ld r1 [#2 shared+128 1x4] twin #0 series #0+120
3: st r4, r0 [#3 shared+0 1x4]
4: r3 = ld r1 [#4 shared+256 1x4] twin #0
5: jump -> 6
block 1
6: exit
)");
}

TEST_CASE("short-lived registers share slots, and one that is read unset is listed") {
  CHECK(after("assign_slots", R"(
    add.u32 %r2, %r1, 1;
    add.u32 %r3, %r2, 1;
    add.u32 %r4, %r3, 1;)") == R"(
unset r1
block 0 -> 1
0: r0@384 = add r1@0, 1
1: r2@512 = add r0@384, 1
2: r3@384 = add r2@512, 1
3: jump -> 4
block 1
4: exit
)");
}

TEST_CASE("a module decodes each kernel once") {
  const Module module({module_around("", false)});
  CHECK(&module.kernel("k") == &module.kernel("k"));
  CHECK_THROWS_WITH(static_cast<void>(module.kernel("other")), "the module has no kernel other");
}

}  // namespace
}  // namespace grader::sim
