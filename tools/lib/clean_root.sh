# shellcheck shell=bash
# Sourced by the slow checks that try the grader on a new Debian system. They need root.

((EUID == 0)) || die "Run this as root."
have debootstrap || die "Install debootstrap first."

# new_system SUITE [PACKAGES]: sets $system to the smallest Debian of that release, with a user `student`.
new_system() {
  system=$(mktemp -d -p /var/tmp)
  chmod 755 "$system"
  debootstrap --variant=minbase --include="ca-certificates${2:+,$2}" "$1" "$system" >/dev/null
  # The new system reaches the network as this one does.
  cp /etc/resolv.conf /etc/hosts "$system/etc"
  cp /etc/ssl/certs/ca-certificates.crt "$system/etc/ssl/certs"
  cp -r /usr/local/share/ca-certificates "$system/usr/local/share"
  chroot "$system" useradd -m student
}

remove_system() { [[ -z ${system:-} ]] || rm -rf --one-file-system "$system"; }
trap remove_system EXIT

# inside ACCOUNT COMMAND: the mounts last only as long as the command. A plain chroot would forbid
# user namespaces, which a real system allows.
inside() {
  local home=/home/$1
  [[ $1 != root ]] || home=/root
  # shellcheck disable=SC2016 # The inner shell expands its arguments.
  unshare --mount sh -ec 'mount --bind "$1" "$1"; cd "$1"
    mount -t proc proc proc; mount --rbind /dev dev; mount --rbind /sys sys
    pivot_root . mnt; cd /; /bin/umount -l /mnt
    exec /usr/sbin/chroot --userspec="$2:$2" / /usr/bin/env -i -C "$3" HOME="$3" \
      PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin bash -eo pipefail -c "$4"' \
    inside "$system" "$1" "$home" "$2"
}

# timed WHAT ACCOUNT COMMAND
timed() {
  local started=$SECONDS
  inside "$2" "$3" || return
  echo "== $1: $((SECONDS - started)) s"
}
