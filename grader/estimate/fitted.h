// The time model's constants that no microbenchmark measures. They were fitted to the recorded
// launches that testdata/programs.tsv marks so, and are the same for every card.
#pragma once

namespace grader::estimate::fitted {

// The share of its peak rate that a unit keeps up on real code.
constexpr double kIssueEfficiency = 0.978;
constexpr double kPipeEfficiency = 0.893;
constexpr double kTensorEfficiency = 1.05;
constexpr double kL1Efficiency = 0.952;
constexpr double kL2Efficiency = 1.03;
constexpr double kDramEfficiency = 1;

// Cycles of L1 for each global request, and for each sector that comes from L2 or goes to it.
constexpr double kCyclesPerRequest = 0.225;
constexpr double kCyclesPerFilledSector = 0.113;
constexpr double kCyclesPerLinkSector = 0.444;
constexpr double kCyclesPerLinkLine = 1.79;
constexpr double kCyclesPerMatch = 16;
// Real scatter has some order in it. As shares of the measured cost of none.
constexpr double kDramReadScatter = 1.15;
constexpr double kDramWriteScatter = 0.7;
// Of the time of an atomic on one address, when the next is on another of the same slice of L2.
constexpr double kSameSliceAtomic = 1.04;
constexpr double kSpoiltTriesPerWarp = 0.422;
// The share of L1 that holds stacks, when they are larger than it.
constexpr double kStackShareOfL1 = 2.12;

// Cycles on one warp's path.
constexpr double kCyclesPerBranch = 6.35;
constexpr double kCyclesPerMemoryIssue = 2.5;
constexpr double kCyclesPerExtraLine = 2.59;
constexpr double kCyclesPerExtraWavefront = 5.08;
constexpr double kSpecialRegisterCycles = 25.7;
constexpr double kBlockTurnoverCycles = 439;
constexpr double kFirstWaveCycles = 793;
constexpr double kMemoryLatencyFactor = 1.12;

// Bounds are joined by a p-norm: 1 would add them, and infinity take the largest.
constexpr double kPipeNorm = 7.81;
constexpr double kMemoryNorm = 2.84;
constexpr double kUnitNorm = 2.55;
constexpr double kLatencyNormAlone = 2.04;
constexpr double kLatencyNormPerDoubling = 0.101;
constexpr double kLatencyNormPerWaves = 0.312;

}  // namespace grader::estimate::fitted
