#include "web/gallery.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <tuple>

#include "pictures/pictures.h"
#include "support/rounding.h"
#include "support/text.h"

namespace grader::web {
namespace {

using pictures::coordinates;

constexpr size_t kMostViews = 40;
constexpr size_t kMostFramesInAll = 400;
constexpr double kWeightOfError = std::numeric_limits<double>::max();

// One array, read or written on one line.
struct Requests {
  SourceLine where;
  uint64_t wasted = 0;
  std::vector<WarpAccess> accesses;
};

uint32_t waste_of(const WarpAccess& access) {
  return access.cost - std::min(access.cost, access.ideal_cost);
}

uint64_t wasted_on(const Counts& counts, const WarpAccess& access) {
  const bool shared = access.space == MemorySpace::kShared;
  if (access.kind == AccessKind::kLoad)
    return (shared ? counts.shared_load : counts.global_load).wasted();
  if (access.kind == AccessKind::kStore)
    return (shared ? counts.shared_store : counts.global_store).wasted();
  return (shared ? counts.shared_atomic : counts.global_atomic).wasted();
}

void add_requests(const LineReport& line, std::vector<Requests>& all) {
  const auto first = static_cast<ptrdiff_t>(all.size());
  const auto group_of = [&](const WarpAccess& access) -> std::vector<WarpAccess>& {
    const auto found = std::find_if(all.begin() + first, all.end(), [&](const Requests& group) {
      const WarpAccess& other = group.accesses.front();
      return other.space == access.space && other.kind == access.kind &&
             other.variable == access.variable;
    });
    if (found != all.end()) return found->accesses;
    return all.emplace_back(Requests{line.where, wasted_on(line.counts, access)}).accesses;
  };
  for (const WarpAccess& access : line.trace) {
    if (access.space == MemorySpace::kShared || access.space == MemorySpace::kGlobal)
      group_of(access).push_back(access);
  }
  for (const auto& worst : {line.worst_global, line.worst_shared}) {
    if (!worst) continue;
    std::vector<WarpAccess>& group = group_of(*worst);
    const auto as_bad = [&](const WarpAccess& access) {
      return waste_of(access) >= waste_of(*worst);
    };
    if (std::ranges::none_of(group, as_bad)) group.push_back(*worst);
  }
}

std::string verdict_on(const WarpAccess& access, Profile profile) {
  if (waste_of(access) == 0) return "";
  const uint32_t ideal = std::max(access.ideal_cost, 1U);
  if (access.space == MemorySpace::kShared)
    return fmt::format("{}-way conflict", units_to_hold(access.cost, ideal));
  return fmt::format("{} for {}",
                     counted(access.cost, profile == Profile::kModern ? "sector" : "transaction"),
                     ideal);
}

View request_view(const Requests& requests, Profile profile, size_t most_frames) {
  const std::vector<WarpAccess>& accesses = requests.accesses;
  const WarpAccess& worst = *std::ranges::max_element(accesses, {}, waste_of);
  const char* deed = std::array{"read", "write", "update"}.at(static_cast<size_t>(worst.kind));
  View view{requests.where,
            fmt::format("{} {}", deed, worst.variable.empty() ? "memory" : worst.variable),
            verdict_on(worst, profile)};
  // With nothing amiss, shared memory has more to show than global.
  view.weight = waste_of(worst) > 0                   ? 1 + static_cast<double>(requests.wasted)
                : worst.space == MemorySpace::kShared ? 0.6
                                                      : 0.5;
  std::map<std::string, int> made;
  for (const WarpAccess& access : accesses) {
    const std::string warp =
        fmt::format("block {}, warp {}", coordinates(access.block), access.warp);
    const int number = ++made[warp];
    if (&access == &worst) {
      view.first_frame = view.frames.size();
    } else if (view.frames.size() + (&access < &worst ? 1 : 0) >= most_frames) {
      continue;  // Room is kept for the worst.
    }
    view.frames.push_back({accesses.size() > 1 ? fmt::format("{}, request {}", warp, number) : warp,
                           pictures::draw_request(access, profile)});
  }
  return view;
}

void add_timelines(const LaunchReport& launch, const std::vector<std::string>& source,
                   size_t most_frames, std::vector<View>& views) {
  constexpr size_t kMostPages = 4;
  View view{.name = "lanes over time"};
  for (const WarpTimeline& timeline : launch.timelines) {
    const size_t steps = std::min(timeline.steps.size(), kMostPages * pictures::kStepsPerTimeline);
    for (size_t first = 0; first < steps && view.frames.size() < most_frames;
         first += pictures::kStepsPerTimeline) {
      view.frames.push_back(
          {fmt::format("{}, warp {}, from step {}", launch.kernel, timeline.warp, first + 1),
           pictures::draw_timeline(timeline, first, source)});
    }
  }
  if (!view.frames.empty()) views.push_back(std::move(view));
}

void add_faults(const LaunchReport& launch, std::vector<View>& views) {
  for (const Finding& race : launch.findings) {
    if (race.kind != FindingKind::kRace) continue;
    if (views.size() >= kMostViews) return;
    const Frame frame{"", pictures::draw_race(race)};
    views.push_back(
        {race.other, "race on " + race.place.variable, "race", kWeightOfError, {frame}});
  }
  for (const LineReport& line : launch.lines) {
    if (!line.divergent_branch || views.size() >= kMostViews) continue;
    views.push_back({line.where,
                     "branch",
                     "diverges " + counted(line.counts.divergent_branches, "time"),
                     static_cast<double>(line.counts.divergent_branches),
                     {{"block " + coordinates(line.divergent_branch->block),
                       pictures::draw_branch(*line.divergent_branch)}}});
  }
}

// A kernel's busiest launch stands for all of them.
std::vector<const LaunchReport*> telling_launches(const std::vector<LaunchReport>& launches) {
  std::vector<const LaunchReport*> chosen;
  const auto rank = [](const LaunchReport& launch) {
    return std::tuple(launch.first_race() != nullptr, !launch.lines.empty(),
                      launch.counts.instructions);
  };
  for (const LaunchReport& launch : launches) {
    const auto same = std::ranges::find(chosen, launch.kernel, &LaunchReport::kernel);
    if (same == chosen.end())
      chosen.push_back(&launch);
    else if (rank(launch) > rank(**same))
      *same = &launch;
  }
  return chosen;
}

}  // namespace

std::vector<View> gallery_of(const std::vector<LaunchReport>& launches, Profile profile,
                             const OutputMap* output_map, const std::string& source,
                             size_t most_frames) {
  constexpr size_t kMostTimelines = 3;
  const std::vector<const LaunchReport*> telling = telling_launches(launches);
  std::vector<View> views;
  std::vector<Requests> requests;
  for (const LaunchReport* launch : telling) {
    add_faults(*launch, views);
    for (const LineReport& line : launch->lines) add_requests(line, requests);
  }
  std::ranges::stable_sort(requests, std::ranges::greater(), &Requests::wasted);
  requests.resize(std::min(requests.size(), kMostViews));
  for (const Requests& group : requests) {
    views.push_back(
        request_view(group, profile, std::min(most_frames, kMostFramesInAll / requests.size())));
  }
  std::ranges::stable_sort(views, [](const View& a, const View& b) {
    return std::tie(a.where.file, a.where.line) < std::tie(b.where.file, b.where.line);
  });

  if (output_map != nullptr) {
    const Frame frame{"", pictures::draw_output_map(*output_map)};
    views.push_back({{}, "wrong elements", "wrong", kWeightOfError / 2, {frame}});
  }
  for (size_t i = 0; i < std::min(telling.size(), kMostTimelines); ++i)
    add_timelines(*telling[i], split_lines(source), most_frames, views);
  if (const auto roofline = pictures::draw_roofline(launches, profile)) {
    views.push_back({.name = "roofline", .frames = {{"", *roofline}}});
  }
  return views;
}

}  // namespace grader::web
