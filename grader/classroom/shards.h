// One class graded on several machines: each takes a share of the students into OUT/shard-I-of-N.
#pragma once

#include "classroom/records.h"

namespace grader {

// "2/8". Throws Error.
Shard parse_shard(const std::string& text);

// Copies into `out` the outcomes of the shards found in or below `folders`. Throws Error unless
// there is exactly one finished copy of each, and all graded the class that has this digest.
void merge_shards(const std::vector<fs::path>& folders, const std::string& digest,
                  const fs::path& out);

}  // namespace grader
