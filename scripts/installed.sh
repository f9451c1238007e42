# shellcheck shell=sh disable=SC2034,SC2154 # It shares its variables with command.sh.
# Prepares the cohort command of a release, whose folder it never writes in. An ahead-of-time cache
# belongs to one JDK and to jars in one place, so each user makes them on first use.

# prepare_command ARGUMENT...: sets $jdk, $lib and $caches.
prepare_command() {
  lib=$root/lib
  try_jdk "$root/runtime" || find_jdk
  caches=$tools/start$root$jdk
  has_caches && return 0
  caches=$root/none
  find_cache start || return 0
  # A question is answered sooner than the caches are made.
  case "${1:---help} ${2:-}" in
    -* | 'completion '* | *' --help' | *' -h' | *' --version' | *' -V') ;;
    *)
      caches=$cache$root$jdk
      has_caches || { mkdir -p "$caches" && locked "$caches/lock" make_stamped_caches; } || :
      ;;
  esac
}

# An upgrade may bring files that are older than the caches, so the stamps have those files' times.
has_caches() {
  is_dated_as "$jdk/release" "$caches/jdk.stamp" && is_dated_as "$root/VERSION" "$caches/lib.stamp"
}

# shellcheck disable=SC3013,SC3067 # Every shell has -O, -nt and -ot.
is_dated_as() {
  [ -O "$2" ] && [ ! "$1" -nt "$2" ] && [ ! "$1" -ot "$2" ]
}

make_stamped_caches() {
  has_caches && return 0
  [ ! -t 2 ] || echo 'cohort: preparing a quick start, once for this JDK' >&2
  make_caches >"$caches/log" 2>&1
  touch -r "$jdk/release" "$caches/jdk.stamp" && touch -r "$root/VERSION" "$caches/lib.stamp"
}
