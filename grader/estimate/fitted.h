// The time model's constants that no microbenchmark measures. They were fitted to the recorded
// launches that testdata/programs.tsv marks so, and are the same for every card.
#pragma once

namespace grader::estimate::fitted {

// The share of its measured rate that an arithmetic pipe keeps up on real code.
constexpr double kPipeEfficiency = 0.917;
// Against the measured costs, which are of the best order of lines and of stores that stay in L2.
constexpr double kTagConflicts = 1.77;
constexpr double kL2WriteScatter = 1.11;

// Cycles of L1 for each global request, and for each sector that comes from L2 or goes to it.
constexpr double kCyclesPerRequest = 0.0961;
constexpr double kCyclesPerFilledSector = 0.175;
constexpr double kCyclesPerLinkSector = 0.339;
constexpr double kCyclesPerLinkLine = 1.12;
constexpr double kCyclesPerMatch = 16;
// Against the measured costs of scattered accesses.
constexpr double kDramReadScatter = 1.11;
constexpr double kDramWriteScatter = 0.769;
// Of the time of an atomic on one address, when the next is on another of the same slice of L2.
constexpr double kSameSliceAtomic = 1.04;
// In a shared floating-point atomic, by each other warp that aims at the same address.
constexpr double kSpoiltTriesPerWarp = 0.45;
// Stacks may be so many times larger than L1 before they miss, as not all of each is in use.
constexpr double kStackSlack = 2.23;

// Cycles on one warp's path.
constexpr double kCyclesPerBranch = 5.59;
constexpr double kCyclesPerMemoryIssue = 1.71;
constexpr double kCyclesPerExtraLine = 2.27;
constexpr double kCyclesPerExtraWavefront = 2.08;
constexpr double kSpecialRegisterCycles = 20.1;
constexpr double kBlockTurnoverCycles = 182;
constexpr double kTurnoverCyclesPerWarp = 24.2;
constexpr double kFirstWaveCycles = 837;
constexpr double kMemoryLatencyFactor = 1.09;

// Bounds are joined by a p-norm: 1 would add them, and infinity take the largest.
constexpr double kPipeNorm = 5.94;
constexpr double kMemoryNorm = 2.98;
constexpr double kUnitNorm = 2.68;
constexpr double kLatencyNormAlone = 1.72;
constexpr double kLatencyNormPerWaves = 0.971;

}  // namespace grader::estimate::fitted
