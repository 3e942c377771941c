// The time model's constants that no microbenchmark measures. They were fitted to the recorded
// launches that testdata/programs.tsv marks so, and are the same for every card.
#pragma once

namespace grader::estimate::fitted {

// The share of its peak rate that a unit keeps up on real code.
constexpr double kIssueEfficiency = 0.95;
constexpr double kPipeEfficiency = 1;
constexpr double kTensorEfficiency = 1;
constexpr double kL1Efficiency = 1;
constexpr double kL2Efficiency = 1;
constexpr double kDramEfficiency = 1;

// Cycles of L1 for each global request, and for each sector that comes from L2 or goes to it.
constexpr double kCyclesPerRequest = 0.5;
constexpr double kCyclesPerFilledSector = 0.1;
constexpr double kCyclesPerLinkSector = 0.5;
constexpr double kCyclesPerLinkLine = 1;
constexpr double kCyclesPerMatch = 16;
// Real scatter has some order in it. As shares of the measured cost of none.
constexpr double kDramReadScatter = 0.8;
constexpr double kDramWriteScatter = 0.7;
// Of the time of an atomic on one address, when the next is on another of the same slice of L2.
constexpr double kSameSliceAtomic = 0.8;
constexpr double kSpoiltTriesPerWarp = 0.36;
// The share of L1 that holds stacks, when they are larger than it.
constexpr double kStackShareOfL1 = 1;

// Cycles on one warp's path.
constexpr double kCyclesPerBranch = 8;
constexpr double kCyclesPerMemoryIssue = 3;
constexpr double kCyclesPerExtraLine = 2.5;
constexpr double kCyclesPerExtraWavefront = 2;
constexpr double kSpecialRegisterCycles = 25;
constexpr double kBlockTurnoverCycles = 200;
constexpr double kFirstWaveCycles = 500;
constexpr double kMemoryLatencyFactor = 1;

// Bounds are joined by a p-norm: 1 would add them, and infinity take the largest.
constexpr double kPipeNorm = 8;
constexpr double kMemoryNorm = 4;
constexpr double kUnitNorm = 4;
constexpr double kLatencyNormAlone = 1.3;
constexpr double kLatencyNormPerDoubling = 0.3;
constexpr double kLatencyNormPerWaves = 0.3;

}  // namespace grader::estimate::fitted
