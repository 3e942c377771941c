#include "pictures/pictures.h"

#include <doctest/doctest.h>

#include "analysis/access_cost.h"
#include "pictures/request_layout.h"
#include "support/random.h"

namespace grader::pictures {
namespace {

WarpAccess floats(MemorySpace space, int stride, int offset = 0) {
  WarpAccess access{.space = space, .lanes = ~0U, .bytes_per_lane = 4};
  for (int lane = 0; lane < kLanes; ++lane)
    access.offsets[lane] = int64_t{4} * (offset + lane * stride);
  return access;
}

std::vector<size_t> sizes(const WarpAccess& access, Profile profile) {
  std::vector<size_t> bytes;
  for (const Transfer& transfer : transfers_of(access, profile))
    bytes.push_back(transfer.wanted.size());
  return bytes;
}

TEST_CASE("an offset of one float costs each generation differently") {
  const WarpAccess access = floats(MemorySpace::kGlobal, 1, 1);
  CHECK(sizes(access, Profile::kModern) == std::vector<size_t>(5, 32));
  CHECK(sizes(access, Profile::kGt200) == std::vector<size_t>{128, 64, 32});
  CHECK(sizes(access, Profile::kG80) == std::vector<size_t>(32, 32));
  CHECK(draw_request(access, Profile::kModern).caption ==
        "The warp uses 128 of the 160 bytes that are moved (80%).");
}

TEST_CASE("every pass after the first over one bank is a conflict") {
  const std::vector<Wavefront> passes =
      wavefronts_of(floats(MemorySpace::kShared, 32), Profile::kModern);
  REQUIRE(passes.size() == 32);
  CHECK(!passes[0].is_conflict);
  CHECK(passes[1].is_conflict);
  CHECK(passes[5].banks[0].lanes == 1U << 5);
  CHECK(wavefronts_of(floats(MemorySpace::kShared, 0), Profile::kModern).at(0).banks[0].lanes ==
        ~0U);
}

TEST_CASE("a picture shows as many steps as the simulator counts") {
  Random random(1);
  for (int round = 0; round < 600; ++round) {
    LaneAddresses lanes{.lanes = round % 3 == 0 ? static_cast<uint32_t>(random.next()) | 1 : ~0U,
                        .bytes = 1U << random.below(5)};
    WarpAccess access{.kind = round % 2 == 0 ? AccessKind::kLoad : AccessKind::kStore,
                      .lanes = lanes.lanes,
                      .bytes_per_lane = lanes.bytes};
    const uint64_t stride = random.below(5), sharing = random.below(3),
                   spread = 1 << random.below(9);
    for (int lane = 0; lane < kLanes; ++lane) {
      lanes.addresses[lane] = lanes.bytes * ((lane >> sharing) * stride +
                                             (round % 5 < 2 ? random.below(spread) : spread));
      access.offsets[lane] = lanes.addresses[lane];
    }
    for (const Profile profile : {Profile::kModern, Profile::kGt200, Profile::kG80}) {
      INFO("round ", round, ", profile ", static_cast<int>(profile), ", bytes ", lanes.bytes);
      REQUIRE(transfers_of(access, profile).size() == global_cost(lanes, profile).cost);
      REQUIRE(wavefronts_of(access, profile).size() ==
              shared_cost(lanes, access.kind, profile).cost);
    }
  }
}

TEST_CASE("the text forms") {
  CHECK(request_as_text(floats(MemorySpace::kGlobal, 2), Profile::kModern)
            .starts_with("[#.#.#.#.][#.#.#.#.]"));
  CHECK(request_as_text(floats(MemorySpace::kShared, 8), Profile::kG80) ==
        "bank  0        4       8        12\n"
        "words 16 . . . . . . . 16 . . . . . . .\n");
  CHECK(branch_as_text({.lanes = 0xff, .taken = 0x0f}).starts_with("lanes BBBBAAAA ........"));
}

TEST_CASE("names and source stay text") {
  const std::string name = "<b>\"&";
  for (const Picture& picture :
       {draw_race({.place = {name}}), draw_output_map({name, 1, 2, 1, 2, ".x"}),
        draw_timeline({0, {{1, ~0U}}}, 0, {name})}) {
    const std::string html = figure_html(picture, name).str() + svg_file(picture, Paper::kWhite);
    CHECK(html.find("<b>") == std::string::npos);
    CHECK(html.find("&lt;b&gt;") != std::string::npos);
  }
}

TEST_CASE("the charts state their figures") {
  CHECK(draw_amdahl(0.9, 16).title == "16 processors: a speedup of 6.4, at 40% efficiency");
  LaunchReport launch;
  CHECK(!draw_roofline({launch}, Profile::kModern));
  launch.counts.flops = 100;
  launch.counts.global_load.bytes = 1200;
  CHECK(draw_roofline({launch}, Profile::kModern).value_or(Picture{}).title ==
        "0.0833 flop/byte allows 400 GFLOP/s on an H200");
}

TEST_CASE("a figure on white paper names its colours, for viewers without CSS variables") {
  const std::string file = svg_file(draw_amdahl(0.9, 8), Paper::kWhite);
  CHECK(file.find("var(") == std::string::npos);
  CHECK(file.find(".paper{fill:#fff}") != std::string::npos);
}

}  // namespace
}  // namespace grader::pictures
