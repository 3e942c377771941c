// Lanes to sectors, and lanes to banks.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "pictures/lane_row.h"
#include "pictures/pictures.h"
#include "support/rounding.h"
#include "support/text.h"

namespace grader::pictures {
namespace {

constexpr double kLanesTop = 8;
constexpr double kRowWidth = kLanes * kLanePitch;

bool follows(const std::vector<Transfer>& transfers, size_t i) {
  return i == 0 ||
         transfers[i].start == transfers[i - 1].start + std::ssize(transfers[i - 1].wanted);
}

// Side by side and to scale, with a break wherever memory is skipped.
std::vector<Box> place_transfers(const std::vector<Transfer>& transfers, double y) {
  constexpr double kBreakBytes = 7;
  constexpr double kLargestScale = 4;
  double bytes = 0;
  for (size_t i = 0; i < transfers.size(); ++i) {
    bytes +=
        static_cast<double>(transfers[i].wanted.size()) + (follows(transfers, i) ? 0 : kBreakBytes);
  }
  const double scale = std::min(kRowWidth / std::max(bytes, 1.0), kLargestScale);
  double x = kLanesLeft + (kRowWidth - scale * bytes) / 2;
  std::vector<Box> boxes;
  for (size_t i = 0; i < transfers.size(); ++i) {
    if (!follows(transfers, i)) x += scale * kBreakBytes;
    boxes.push_back({x, y, scale * static_cast<double>(transfers[i].wanted.size()), 34});
    x += boxes.back().width;
  }
  return boxes;
}

void draw_transfer(Canvas& canvas, const WarpAccess& access, const Transfer& transfer, Box box) {
  const std::vector<bool>& wanted = transfer.wanted;
  Canvas used;
  const double scale = box.width / static_cast<double>(wanted.size());
  const auto x_of = [&](auto byte) { return box.x + scale * static_cast<double>(byte); };
  canvas.box({box.x, box.y - 3, box.width, box.height + 6}, "frame");
  for (auto run = wanted.begin(); run != wanted.end();) {
    const auto end = std::find(run, wanted.end(), !*run);
    // A lone word must stay visible, however many sectors share the row.
    const double width = std::max(scale * static_cast<double>(end - run), *run ? 3.5 : 0);
    (*run ? used : canvas)
        .box({x_of(run - wanted.begin()), box.y, width, box.height}, *run ? "used" : "waste",
             fmt::format("bytes {} to {}", transfer.start + (run - wanted.begin()),
                         transfer.start + (end - wanted.begin()) - 1));
    run = end;
  }
  canvas.overlay(used);
  canvas.line({{box.x, box.y}, {box.x, box.y + box.height}}, "edge");

  for (int lane = 0; lane < kLanes; ++lane) {
    if (!has_lane(transfer.lanes, lane)) continue;
    canvas.wire(
        lane_box(lane, kLanesTop).bottom(),
        {x_of(access.offsets[lane] - transfer.start) + scale * access.bytes_per_lane / 2, box.y});
  }
}

std::string needed(const WarpAccess& access) {
  return access.cost > access.ideal_cost ? fmt::format(", where {} would do", access.ideal_cost)
                                         : "";
}

Picture draw_sectors(const WarpAccess& access, Profile profile) {
  constexpr double kMemoryTop = 112;
  const std::vector<Transfer> transfers = transfers_of(access, profile);
  const std::vector<Box> boxes = place_transfers(transfers, kMemoryTop);
  const char* unit = profile == Profile::kModern ? "sector" : "transaction";
  Canvas canvas;
  draw_lanes(canvas, kLanesTop, access.lanes, "lane");
  draw_row_name(canvas, kMemoryTop + 17, profile == Profile::kModern ? "sectors" : "segments");
  draw_row_name(canvas, kMemoryTop + 46, "byte");
  size_t moved = 0;
  size_t wanted = 0;
  double labelled_to = 0;
  for (size_t i = 0; i < transfers.size(); ++i) {
    draw_transfer(canvas, access, transfers[i], boxes[i]);
    moved += transfers[i].wanted.size();
    wanted += std::count(transfers[i].wanted.begin(), transfers[i].wanted.end(), true);
    const std::string label = std::to_string(transfers[i].start);
    const double label_end = boxes[i].x + 7 * static_cast<double>(label.size());
    if (boxes[i].x < labelled_to || label_end > kWidth) continue;
    canvas.line({{boxes[i].x, kMemoryTop + 34}, {boxes[i].x, kMemoryTop + 52}}, "grid");
    canvas.text({boxes[i].x + 3, kMemoryTop + 46}, label, "start small soft");
    labelled_to = label_end + 12;
  }
  canvas.legend({kLanesLeft, kMemoryTop + 76},
                {{"used", "bytes that a lane wants"}, {"waste", "moved for nothing"}});
  return canvas.finish(
      counted(access.cost, unit) + needed(access),
      fmt::format("The warp uses {} of the {} bytes that are moved ({}%).", with_commas(wanted),
                  with_commas(moved), 100 * wanted / std::max<size_t>(moved, 1)),
      kMemoryTop + 92);
}

std::string lane_list(uint32_t lanes) {
  std::vector<std::string> numbers;
  for (; lanes != 0; lanes &= lanes - 1) numbers.push_back(std::to_string(std::countr_zero(lanes)));
  return (numbers.size() == 1 ? "lane " : "lanes ") + join(numbers, ", ");
}

std::string bank_title(const WarpAccess& access) {
  const std::string cost = counted(access.cost, "wavefront");
  if (access.cost <= access.ideal_cost) return "No conflict: " + cost;
  const uint32_t ideal = std::max(access.ideal_cost, 1U);
  return fmt::format("{}-way bank conflict: {}{}", units_to_hold(access.cost, ideal), cost,
                     needed(access));
}

Picture draw_banks(const WarpAccess& access, Profile profile) {
  constexpr double kBanksTop = 84;
  const std::vector<Wavefront> wavefronts = wavefronts_of(access, profile);
  const int banks = bank_count(profile);
  const double pitch = kRowWidth / banks;
  const double row_height = wavefronts.size() > 16 ? 11.5 : 20;
  const auto bank_box = [&](int bank, double y, double height) {
    return Box{kLanesLeft + bank * pitch + 1, y, pitch - 2, height};
  };

  Canvas canvas;
  draw_lanes(canvas, kLanesTop, access.lanes, "lane");
  draw_row_name(canvas, kBanksTop + 10, "bank");
  for (int bank = 0; bank < banks; ++bank)
    canvas.labelled_box(bank_box(bank, kBanksTop, 20), "plain", std::to_string(bank));
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto bank = static_cast<int>(access.offsets[lane] >> 2 & (banks - 1));
    if (has_lane(access.lanes, lane))
      canvas.wire(lane_box(lane, kLanesTop).bottom(), bank_box(bank, kBanksTop, 20).top());
  }
  double y = kBanksTop + 26;
  for (size_t i = 0; i < wavefronts.size(); ++i, y += row_height) {
    draw_row_name(canvas, y + row_height / 2, fmt::format("{}{}", i == 0 ? "pass " : "", i + 1));
    canvas.line({{kLanesLeft, y + row_height / 2}, {kLanesLeft + kRowWidth, y + row_height / 2}},
                "grid");
    for (int bank = 0; bank < banks; ++bank) {
      const BankVisit& visit = wavefronts[i].banks[bank];
      if (visit.lanes == 0) continue;
      const std::string label = std::has_single_bit(visit.lanes)
                                    ? std::to_string(std::countr_zero(visit.lanes))
                                    : fmt::format("×{}", std::popcount(visit.lanes));
      canvas.labelled_box(bank_box(bank, y, row_height - (row_height < 20 ? 0 : 2)),
                          wavefronts[i].is_conflict ? "late" : "used", label,
                          fmt::format("word {}: {}", visit.word, lane_list(visit.lanes)));
    }
  }
  canvas.legend({kLanesLeft, y + 16},
                {{"used", "served at once"}, {"late", "waits for another pass"}});
  return canvas.finish(bank_title(access),
                       "A row is a wavefront, and a cell names the lane served. ×4 is a broadcast.",
                       y + 32);
}

std::string sectors_as_text(const WarpAccess& access, Profile profile) {
  constexpr size_t kMostColumns = 60;
  const std::vector<Transfer> transfers = transfers_of(access, profile);
  std::string row;
  size_t shown = 0;
  for (; shown < transfers.size() && row.size() < kMostColumns; ++shown) {
    row += follows(transfers, shown) ? "[" : " [";
    const std::vector<bool>& wanted = transfers[shown].wanted;
    for (auto word = wanted.begin(); word != wanted.end(); word += kWordBytes) {
      row += std::count(word, word + kWordBytes, true) > 0 ? '#' : '.';
    }
    row += ']';
  }
  if (shown < transfers.size()) row += fmt::format(" and {} more", transfers.size() - shown);
  return row + "\n# a word that is used   . moved for nothing\n";
}

std::string banks_as_text(const WarpAccess& access, Profile profile) {
  const std::vector<Wavefront> wavefronts = wavefronts_of(access, profile);
  std::string numbers = "bank  ";
  std::string depths = "words ";
  for (int bank = 0; bank < bank_count(profile); ++bank) {
    const auto depth = std::ranges::count_if(
        wavefronts, [&](const Wavefront& pass) { return pass.banks[bank].lanes != 0; });
    const std::string cell = depth == 0 ? "." : std::to_string(depth);
    if (bank % 4 == 0)
      numbers += std::string(depths.size() - numbers.size(), ' ') + std::to_string(bank);
    depths += cell + ' ';
  }
  depths.pop_back();
  return numbers + '\n' + depths + '\n';
}

}  // namespace

Picture draw_request(const WarpAccess& access, Profile profile) {
  return access.space == MemorySpace::kShared ? draw_banks(access, profile)
                                              : draw_sectors(access, profile);
}

std::string request_as_text(const WarpAccess& access, Profile profile) {
  return access.space == MemorySpace::kShared ? banks_as_text(access, profile)
                                              : sectors_as_text(access, profile);
}

}  // namespace grader::pictures
