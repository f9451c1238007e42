# shellcheck shell=sh disable=SC2154 # $tools, $cache and $jdk are set by toolchain.sh.
# Turns a shell on another host into the launcher's agent there. The launcher sends this after
# toolchain.sh, and answers each line that asks for a jar with that jar's bytes.

refuse() {
  printf '%s\n' "$1" >&2
  exit 1
}

# fetch DIGEST BYTES. Hosts may share the cache, so a jar gets its name only when it is whole,
# and one that has it is replaced only if it has been cut short.
fetch() {
  jar=$cache/$1.jar
  touch -c "$jar"
  if [ -f "$jar" ]; then
    [ $(($(wc -c <"$jar"))) = "$2" ] && return 0
    rm -f "$jar"
  fi
  part=$(mktemp "$cache/part-XXXXXX") || exit 1
  echo "cohort-lacks-$1"
  head -c "$2" >"$part" && [ $(($(wc -c <"$part"))) = "$2" ] &&
    { ln "$part" "$jar" 2>/dev/null || [ -f "$jar" ] || mv "$part" "$jar"; }
  rm -f "$part"
  [ -f "$jar" ] || refuse "cannot copy Cohort into $cache"
}

# start_agent CLASS JAVA_HOME OTHER_JAVA_HOME FOLDER OUT_ENCODING ERR_ENCODING (DIGEST BYTES)...
start_agent() {
  class=$1 folder=$4 out=$5 err=$6
  use_unicode
  try_jdk "$2" || try_jdk "$3" || search_jdk ||
    refuse "there is no JDK 25 in $3, in JAVA_HOME, on the PATH or in the usual folders"
  find_cache staged || refuse "cannot write in $tools/staged"
  shift 6
  jars=
  while [ $# -gt 0 ]; do
    fetch "$1" "$2"
    jars=$jars${jars:+:}$jar
    shift 2
  done
  cd "$folder" 2>/dev/null || :
  # Standard output is the connection. The last flag picks the collector, yet clashes with no other.
  exec "$jdk/bin/java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:TieredStopAtLevel=1 \
    -XX:+NeverActAsServerClassMachine "-Dstdout.encoding=$out" "-Dstderr.encoding=$err" \
    -cp "$jars" "$class"
}
