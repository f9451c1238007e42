# shellcheck shell=sh
# Finds a JDK 25 and Maven, or installs them. Sourced by the scripts, and sent with agent.sh.

tools=${XDG_CACHE_HOME:-${HOME:-}/.cache}/cohort

die() {
  printf 'cohort: %s\n' "$1" >&2
  exit 1
}

# answer_help SCRIPT ARGUMENT...: a script's help is the comment at its top.
answer_help() {
  case ${2:-} in
    -h | --help)
      sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$1"
      exit 0
      ;;
  esac
}

# In an ASCII locale, or one that is not installed, a JVM loses all other characters of its
# arguments, paths and output.
use_unicode() {
  case $(locale charmap 2>&1) in
    ANSI_X3.4-1968 | US-ASCII | *' '*) export LC_ALL=C.UTF-8 ;;
  esac
}

# Sets $cache to a folder for the purpose $1, which only this user can open.
find_cache() {
  for cache in "$tools/$1" "${TMPDIR:-/tmp}/cohort-$1-$(id -u)"; do
    # shellcheck disable=SC3067 # Every shell has -O.
    (umask 077 && mkdir -p "$cache") 2>/dev/null && [ -O "$cache" ] && [ -w "$cache" ] &&
      [ ! -L "$cache" ] && return 0
  done
  return 1
}

# Sets $jdk to the folder $1 if that holds a JDK 25.
try_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS= read -r line; do
    case $line in
      JAVA_VERSION=\"25[\".-]*)
        jdk=$1
        return 0
        ;;
    esac
  done <"$1/release"
  return 1
}

search_jdk() {
  path_java=$(command -v java) || path_java=
  for home in "${JAVA_HOME:-}" "${path_java%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* \
    /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    try_jdk "$home" && return 0
  done
  [ -e "$tools/jdk.done" ] && try_jdk "$tools/jdk/lib/jvm" && return 0
  # Last, as it starts a JVM: the java on the PATH may be a link or a version manager's shim.
  try_jdk "$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')"
}

# Sets $jdk.
find_jdk() {
  search_jdk && return 0
  install_tool jdk 'a JDK 25' openjdk=25
  search_jdk || die "the JDK in $tools/jdk is damaged: remove that folder"
}

# Sets $maven.
find_maven() {
  find_builder mvn maven Maven maven=3
  maven=$builder
}

# find_builder COMMAND NAME DESCRIPTION PACKAGE: sets $builder.
find_builder() {
  builder=$(command -v "$1") && return 0
  builder=$tools/$2/bin/$1
  [ -e "$tools/$2.done" ] && [ -x "$builder" ] && return 0
  # Its only dependency is a JDK, and we have one.
  install_tool "$2" "$3" --no-deps "$4"
}

# Runs Maven on the JDK that was found.
run_maven() {
  JAVA_HOME=$jdk "$maven" --batch-mode "$@"
}

# install_tool NAME DESCRIPTION PACKAGE...
install_tool() {
  name=$1 description=$2
  shift 2
  if ! command -v micromamba >/dev/null; then
    search_jdk || command -v mvn >/dev/null || description="$description and Maven"
    die "install $description (or micromamba, and this script will), then try again"
  fi
  mkdir -p "$tools"
  locked "$tools/lock" install_packages "$@" || die "micromamba could not install $description"
}

install_packages() {
  [ -e "$tools/$name.done" ] && [ -d "$tools/$name" ] && return 0
  echo "cohort: installing $description from conda-forge in $tools/$name" >&2
  rm -rf "${tools:?}/$name" "$tools/$name.done"
  micromamba create --yes --quiet --prefix "$tools/$name" --override-channels \
    --channel conda-forge "$@" >&2 </dev/null && : >"$tools/$name.done"
}

# locked LOCK COMMAND...: runs a command while no other script holds the lock, which is a link
# to its holder's process id.
locked() {
  lock=$1
  shift
  [ -w "${lock%/*}" ] || die "cannot write in ${lock%/*}"
  until ln -s "$$" "$lock" 2>/dev/null; do
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then
      # Of all that find the holder dead, only the one that makes this folder removes its lock.
      if mkdir "$lock.$holder" 2>/dev/null; then
        [ "$(readlink "$lock")" != "$holder" ] || rm -f "$lock"
        rmdir "$lock.$holder"
        continue
      fi
    fi
    sleep 1
  done
  status=0
  "$@" || status=$?
  rm -f "$lock"
  return "$status"
}
