#!/usr/bin/env bash
# What tools/slow-checks/arm64 does inside its new system, which this changes.
set -euo pipefail
cd "$(dirname "$0")/../.."
cat >cross.ini <<'END'
[binaries]
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'aarch64-linux-gnu-pkg-config'
exe_wrapper = 'qemu-aarch64'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
[[ -d build ]] || meson setup build --cross-file cross.ini -Dwerror=true >/dev/null
ninja -C build --quiet all grader/testing/{unit,command}-tests

ln -sfn x86_64-linux /usr/local/cuda/targets/sbsa-linux
for tool in g++ addr2line; do ln -sf "/usr/bin/aarch64-linux-gnu-$tool" "/usr/local/bin/$tool"; done

with_qemu() {
  local elf='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
  local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
  # shellcheck disable=SC2016 # The inner shell expands its arguments.
  unshare --map-root-user --mount bash -ec 'mount -t binfmt_misc none /mnt
    echo "$1" >/mnt/register; exec "${@:2}"' with_qemu ":arm64:M::$elf:$mask:/usr/bin/qemu-aarch64:F" "$@"
}

# The first takes too long here. The others need NVRTC, or a vfork that QEMU does not have.
with_qemu build/grader/testing/unit-tests \
  --test-case-exclude='over 200 seeds*,the usual headers*,errors point at*,a process gets its input*'
with_qemu build/grader/testing/command-tests --test-case='*mistakes*,learners*,*programs print*,a call waits*,textures*'
with_qemu build/grader/grader --all --work solutions | tail -n 1 | grep -E '^([0-9,]+) of \1 marks'
