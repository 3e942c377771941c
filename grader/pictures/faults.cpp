// A race, and where an output is wrong.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "pictures/pictures.h"
#include "support/text.h"

namespace grader::pictures {
namespace {

void draw_racer(Canvas& canvas, const Actor& actor, double centre, Point target) {
  const Box card{centre - 125, 10, 250, 72};
  const char* verb = std::array{"reads", "writes", "updates"}.at(static_cast<size_t>(actor.access));
  canvas.box(card, "plain");
  canvas.text({centre, 28}, fmt::format("line {} {}", actor.where.line, verb), "title");
  canvas.text({centre, 50}, "thread " + coordinates(actor.thread));
  canvas.text({centre, 68}, "of block " + coordinates(actor.block), "soft");
  canvas.wire(card.bottom(), target, "clash");
}

const char* style_of(char cell) {
  return cell == OutputMap::kRight ? "plain" : cell == OutputMap::kUnwritten ? "waste" : "alarm";
}

}  // namespace

std::string coordinates(Dim3 index) {
  if (index.z != 0) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return index.y != 0 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

Picture draw_race(const Finding& race) {
  constexpr double kCell = 44;
  constexpr double kTop = 146;
  constexpr double kCentre = kWidth / 2;
  Canvas canvas;
  draw_racer(canvas, race.actor, 170, {kCentre - 8, kTop});
  draw_racer(canvas, race.other_actor, kWidth - 170, {kCentre + 8, kTop});
  canvas.line({{300, 56}, {kWidth - 300, 56}}, "guide");
  canvas.text({kCentre, 42}, "which is first?", "alarm strong");
  for (int i = -6; i <= 6; ++i) canvas.box({kCentre + (i - 0.5) * kCell, kTop, kCell, 30}, "plain");
  canvas.box({kCentre - kCell / 2, kTop, kCell, 30}, "waste");
  canvas.text({kCentre, kTop + 48},
              fmt::format("byte {} of {}, in {} memory", with_commas(race.place.offset),
                          race.place.variable.substr(0, 50),
                          race.place.space == MemorySpace::kShared ? "shared" : "global"));
  const bool same_block = race.actor.block == race.other_actor.block;
  return canvas.finish(
      "Two threads meet at one address, in no fixed order",
      same_block ? "No barrier stands between the two accesses, so either may come first."
                 : "The threads are in different blocks, which no __syncthreads() can order.",
      kTop + 66);
}

Picture draw_output_map(const OutputMap& map) {
  constexpr double kLeft = 70;
  constexpr double kTop = 26;
  const double columns = std::max(map.cell_columns, 1U);
  const double pitch = std::min({28.0, 620 / columns, 384.0 / std::max(map.cell_rows, 1U)});
  const double row_height = map.cell_rows == 1 ? 28 : pitch;
  const double bottom = kTop + row_height * map.cell_rows;
  Canvas canvas;
  for (size_t first = 0; first < map.cells.size() && map.cell_columns > 0;) {
    const size_t row = first / map.cell_columns;
    const size_t end = std::min({map.cells.find_first_not_of(map.cells[first], first),
                                 (row + 1) * map.cell_columns, map.cells.size()});
    canvas.box({kLeft + pitch * static_cast<double>(first % map.cell_columns),
                kTop + row_height * static_cast<double>(row),
                pitch * static_cast<double>(end - first), row_height},
               style_of(map.cells[first]));
    first = end;
  }
  canvas.box({kLeft, kTop, pitch * columns, bottom - kTop}, "frame");
  canvas.text({kLeft, 14}, "0", "start small soft");
  if (map.columns > 1)
    canvas.text({kLeft + pitch * columns, 14}, with_commas(map.columns - 1), "end small soft");
  if (map.rows > 1) {
    canvas.text({kLeft - 6, kTop + 6}, "row 0", "end small soft");
    canvas.text({kLeft - 6, bottom - 6}, with_commas(map.rows - 1), "end small soft");
  }
  canvas.legend({kLeft, bottom + 22},
                {{"plain", "right"}, {"alarm", "wrong"}, {"waste", "never written"}});
  const std::string size =
      map.rows > 1 ? fmt::format("{} × {}", with_commas(map.rows), with_commas(map.columns))
                   : with_commas(map.columns);
  return canvas.finish(fmt::format("Where {} is wrong ({} elements)", map.buffer, size),
                       "Look for a shape: an edge points to a guard, stripes to an index, one "
                       "corner to the block's offset.",
                       bottom + 38);
}

}  // namespace grader::pictures
