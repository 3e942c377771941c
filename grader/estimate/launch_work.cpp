#include "estimate/launch_work.h"

namespace grader::estimate {

void Traffic::add(const Traffic& other, double factor) {
  for (double Traffic::*count :
       {&Traffic::requests, &Traffic::sectors, &Traffic::lines, &Traffic::wavefronts,
        &Traffic::missing_requests, &Traffic::l2_lines, &Traffic::l2_sectors,
        &Traffic::atomic_passes, &Traffic::dram_read_sectors, &Traffic::dram_written_sectors,
        &Traffic::dram_lines, &Traffic::dram_written_lines, &Traffic::on_chip_requests,
        &Traffic::turns})
    this->*count += factor * other.*count;
}

}  // namespace grader::estimate
