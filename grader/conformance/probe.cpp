#include "conformance/probe.h"

#include <fmt/format.h>

#include <cctype>

#include "conformance/operands.h"
#include "support/random.h"

namespace grader::isa {
namespace {

constexpr size_t kTileWords = 256;

constexpr std::string_view kKernel = R"(.version 8.4
.target sm_90
.address_size 64
.visible .entry probe(.param .u64 inputs, .param .u64 memory) {{
.reg .b32 lane, block, word;
.reg .b64 in, out, offset, tile, cell, home, moved;
.shared .align 128 .b8 buffer[2048];
mov.u32 lane, %tid.x;
mov.u32 block, %ctaid.x;
mad.lo.u32 word, block, 32, lane;
ld.param.u64 in, [inputs];
ld.param.u64 out, [memory];
mad.wide.u32 tile, block, 2048, out;
add.u64 tile, tile, {tiles};
mad.wide.u32 home, lane, 64, tile;
mad.wide.u32 in, word, 8, in;
mad.wide.u32 out, word, 8, out;
{place}
mad.wide.u32 cell, lane, 64, tile;
{before}
{body};
{after}
ret;
}}
)";

class ProbeBuilder {
 public:
  Probe build(std::string_view form) {
    for (size_t i = 0; i < form.size();) {
      const char mark = form[i++];
      if (mark != '=' && mark != '%' && mark != '~') {
        body_ += mark;
        continue;
      }
      std::string type;
      while (i < form.size() && std::isalnum(form[i]) != 0) type += form[i++];
      if (mark == '=')
        add_output(type);
      else
        add_input(type, mark == '~');
    }
    const size_t tiles = 8 * probe_.memory.size();
    const bool shared = form.find("shared") != std::string_view::npos;
    if (shared) copy_through_shared();
    if (form.find("tile") != std::string_view::npos ||
        form.find("cell") != std::string_view::npos) {
      Random random(1);
      for (size_t i = 0; i < kProbeBlocks * kTileWords; ++i) probe_.memory.push_back(random.next());
    }
    probe_.ptx = fmt::format(
        kKernel, fmt::arg("tiles", tiles), fmt::arg("place", shared ? "mov.u64 tile, buffer;" : ""),
        fmt::arg("before", before_), fmt::arg("body", body_), fmt::arg("after", after_));
    return probe_;
  }

 private:
  std::string declare(int bits) {
    std::string name = fmt::format("v{}", registers_++);
    before_ += bits == 1 ? fmt::format(".reg .pred {};\n", name)
                         : fmt::format(".reg .b{} {};\n", bits, name);
    body_ += name;
    return name;
  }

  void add_input(const std::string& type, bool tame) {
    const int bits = probe_register_bits(type);
    const std::string name = declare(bits);
    const size_t offset = 8 * probe_.inputs.size();
    before_ += bits == 1 ? fmt::format("ld.global.b32 word, [in+{}]; setp.ne.b32 {}, word, 0;\n",
                                       offset, name)
                         : fmt::format("ld.global.b{} {}, [in+{}];\n", bits, name, offset);
    const auto& values = probe_operands(type, tame, probe_.inputs.size() / kProbeThreads);
    probe_.inputs.insert(probe_.inputs.end(), values.begin(), values.end());
  }

  void add_output(const std::string& type) {
    const int bits = probe_register_bits(type);
    const std::string name = declare(bits);
    const size_t offset = 8 * probe_.memory.size();
    after_ += bits == 1 ? fmt::format("selp.b32 word, 1, 0, {}; st.global.b32 [out+{}], word;\n",
                                      name, offset)
                        : fmt::format("st.global.b{} [out+{}], {};\n", bits, offset, name);
    probe_.memory.resize(probe_.memory.size() + kProbeThreads);
  }

  void copy_through_shared() {
    after_ += "bar.sync 0;\n";
    for (int byte = 0; byte < 64; byte += 8) {
      before_ +=
          fmt::format("ld.global.b64 moved, [home+{0}]; st.shared.b64 [cell+{0}], moved;\n", byte);
      after_ +=
          fmt::format("ld.shared.b64 moved, [cell+{0}]; st.global.b64 [home+{0}], moved;\n", byte);
    }
    before_ += "bar.sync 0;\n";
  }

  Probe probe_;
  std::string before_, body_, after_;
  int registers_ = 0;
};

}  // namespace

Probe make_probe(std::string_view form) { return ProbeBuilder().build(form); }

std::string digest_of(const std::vector<uint64_t>& memory) {
  uint64_t digest = 0;
  for (const uint64_t word : memory) digest = Random(digest ^ word).next();
  return fmt::format("{:08x}", digest >> 32);
}

}  // namespace grader::isa
