// The roofline, Amdahl's law and occupancy.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "pictures/pictures.h"
#include "support/text.h"

namespace grader::pictures {
namespace {

constexpr double kChartHeight = 330;
constexpr Box kPlot{76, 22, 614, 256};

struct Axis {
  std::string name;
  std::vector<double> ticks;  // The first and the last are its ends.
  bool logarithmic = false;

  [[nodiscard]] double share(double value) const {
    const auto scaled = [&](double x) { return logarithmic ? std::log(x) : x; };
    const double kept = std::clamp(value, ticks.front(), ticks.back());
    return (scaled(kept) - scaled(ticks.front())) / (scaled(ticks.back()) - scaled(ticks.front()));
  }
};

std::string number(double x) {
  return x >= 100 ? with_commas(std::llround(x)) : fmt::format("{:.3g}", x);
}

struct Chart {
  Chart(Axis across, Axis up) : x(std::move(across)), y(std::move(up)) {
    for (const double tick : x.ticks) {
      canvas.line({at(tick, y.ticks.front()), at(tick, y.ticks.back())}, "grid");
      canvas.text({at(tick, 0).x, kPlot.y + kPlot.height + 14}, number(tick), "small soft");
    }
    for (const double tick : y.ticks) {
      canvas.line({at(x.ticks.front(), tick), at(x.ticks.back(), tick)}, "grid");
      canvas.text({kPlot.x - 8, at(0, tick).y}, number(tick), "end small soft");
    }
    canvas.text({kPlot.bottom().x, kPlot.bottom().y + 36}, x.name, "soft");
    canvas.text({12, 8}, y.name, "start soft");
  }

  [[nodiscard]] Point at(double across, double up) const {
    return {kPlot.x + kPlot.width * x.share(across), kPlot.y + kPlot.height * (1 - y.share(up))};
  }

  // The label goes below, `row` lines down, on the side that has room.
  void mark(Point point, const std::string& label, int row = 0) {
    const bool on_left = point.x > kPlot.x + kPlot.width * 0.7;
    const double drop = point.y > kPlot.bottom().y - 24 ? -16 : 18;
    canvas.dot(point, "alarm");
    canvas.text({point.x + (on_left ? -10 : 10), point.y + drop * (row + 1)}, label,
                on_left ? "end strong" : "start strong");
  }

  Axis x, y;
  Canvas canvas;
};

// NVIDIA's published peaks, for single-precision multiply-adds.
struct Machine {
  const char* name;
  double gigaflops, gigabytes;

  [[nodiscard]] double ceiling(double intensity) const {
    return std::min(gigaflops, intensity * gigabytes);
  }
};

Machine machine_of(Profile profile) {
  if (profile == Profile::kG80) return {"a GeForce 8800 GTX", 346, 86.4};
  return profile == Profile::kGt200 ? Machine{"a Tesla C1060", 622, 102}
                                    : Machine{"an H200", 67000, 4800};
}

Chart roofline_chart(const Machine& machine, const std::string& across, std::vector<double> rates) {
  const double ridge = machine.gigaflops / machine.gigabytes;
  Chart chart({across, {0.01, 0.1, 1, 10, 100, 1000}, true}, {"GFLOP/s", std::move(rates), true});
  chart.canvas.line({chart.at(0.01, machine.ceiling(0.01)), chart.at(ridge, machine.gigaflops),
                     chart.at(1000, machine.gigaflops)},
                    "curve");
  chart.canvas.line({chart.at(ridge, 0), chart.at(ridge, machine.gigaflops)}, "guide");
  const Point foot = chart.at(ridge, 0);
  chart.canvas.text({foot.x - 8, foot.y - 12}, "limited by memory", "end soft");
  chart.canvas.text({foot.x + 8, foot.y - 12}, "limited by arithmetic", "start soft");
  return chart;
}

}  // namespace

std::optional<Picture> draw_roofline(const Estimate& estimate) {
  if (!(estimate.flops > 0)) return std::nullopt;
  const Machine machine{"", estimate.flops_per_microsecond / 1000,
                        estimate.dram_bytes_per_microsecond / 1000};
  Chart chart =
      roofline_chart(machine, "flops for each byte to or from DRAM", {10, 100, 1e3, 1e4, 1e5, 1e6});
  chart.mark(chart.at(estimate.flops / std::max(estimate.dram_bytes, 1.0),
                      estimate.flops / estimate.microseconds / 1000),
             "your code");
  return chart.canvas.finish(
      "Its estimated place on the roofline",
      "The further below the roof, the more time goes to something other than DRAM and arithmetic.",
      kChartHeight);
}

std::optional<Picture> draw_roofline(const std::vector<LaunchReport>& launches, Profile profile) {
  constexpr size_t kMostKernels = 6;
  std::map<std::string, Counts> kernels;
  for (const LaunchReport& launch : launches) kernels[launch.kernel] += launch.counts;
  std::erase_if(kernels,
                [](const auto& kernel) { return !(kernel.second.arithmetic_intensity() > 0); });
  if (kernels.empty()) return std::nullopt;

  const Machine machine = machine_of(profile);
  const auto ceiling = [&](double intensity) { return machine.ceiling(intensity); };
  Chart chart =
      roofline_chart(machine, "flops for each byte of global memory that the kernel asks for",
                     profile == Profile::kModern ? std::vector<double>{10, 100, 1e3, 1e4, 1e5}
                                                 : std::vector<double>{0.1, 1, 10, 100, 1e3});
  std::vector<Point> marked;
  for (const auto& [name, counts] : kernels) {
    const Point point =
        chart.at(counts.arithmetic_intensity(), ceiling(counts.arithmetic_intensity()));
    const auto near = std::ranges::count_if(
        marked, [&](Point other) { return std::abs(other.y - point.y) < 16; });
    chart.mark(point, name.substr(0, 28), static_cast<int>(near));
    marked.push_back(point);
    if (marked.size() == kMostKernels) break;
  }
  const double intensity = kernels.begin()->second.arithmetic_intensity();
  return chart.canvas.finish(
      kernels.size() > 1 ? fmt::format("The roofline of {}", machine.name)
                         : fmt::format("{} flop/byte allows {} GFLOP/s on {}", number(intensity),
                                       number(ceiling(intensity)), machine.name),
      "A ceiling from the counts, not a measured speed. It takes single precision, and no help "
      "from the caches.",
      kChartHeight);
}

Picture draw_amdahl(double parallel_fraction, int processors) {
  const auto speedup = [&](double count) {
    return 1 / (1 - parallel_fraction + parallel_fraction / count);
  };
  const double limit = 1 / (1 - parallel_fraction);
  Chart chart({"processors", {1, 4, 16, 64, 256, 1024}, true},
              {"speedup", {1, 2, 5, 10, 20, 50, 100, 200}, true});
  std::vector<Point> curve;
  for (int step = 0; step <= 40; ++step)
    curve.push_back(chart.at(std::exp2(step / 4.0), speedup(std::exp2(step / 4.0))));
  chart.canvas.line({chart.at(1, limit), chart.at(1024, limit)}, "guide");
  chart.canvas.text({kPlot.x + 8, chart.at(1, limit).y - 10}, "never more than " + number(limit),
                    "start soft");
  chart.canvas.line(curve, "curve");
  chart.mark(chart.at(processors, speedup(processors)), number(speedup(processors)) + "×");
  return chart.canvas.finish(
      fmt::format("{}: a speedup of {}, at {:.0f}% efficiency", counted(processors, "processor"),
                  number(speedup(processors)), 100 * speedup(processors) / processors),
      "The serial part sets a limit that no number of processors passes.", kChartHeight);
}

Picture draw_occupancy(const std::vector<Occupancy>& by_warps, size_t chosen) {
  Chart chart({"threads in a block", {0, 128, 256, 384, 512, 640, 768, 896, 1024}},
              {"resident warps", {0, 16, 32, 48, 64}});
  std::vector<Point> curve;
  for (size_t i = 0; i < by_warps.size(); ++i)
    curve.push_back(chart.at(32 * static_cast<double>(i + 1), by_warps[i].resident_warps));
  chart.canvas.line(curve, "curve");
  const Occupancy& here = by_warps.at(chosen);
  chart.mark(curve[chosen], counted(here.resident_blocks, "block"));
  const std::string limit =
      here.resident_warps < here.max_warps ? ", limited by " + here.limited_by : "";
  return chart.canvas.finish(
      fmt::format("{} of {} warps ({}%){}", here.resident_warps, here.max_warps,
                  100 * here.resident_warps / std::max(here.max_warps, 1U), limit),
      "Only whole blocks fit on a multiprocessor, which makes the steps.", kChartHeight);
}

}  // namespace grader::pictures
