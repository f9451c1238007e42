# shellcheck shell=sh disable=SC2154 # $root, $jdk, $lib and $caches are set by its user.
# Starts the cohort command, in a checkout or a release: on the JDK in $jdk, from the jars in $lib,
# and with the ahead-of-time caches that it has made in $caches.

# Records small jobs in ahead-of-time caches, one for the launcher and one for the ranks. If that
# fails, they only start slower. The ranks' cache has no profiles, which would not be the user's.
make_caches() {
  rm -f "$caches"/*.aot
  mkdir -p "$caches/next"
  record rank -Xshare:auto run -n 1 -cp '' "-XX:AOTCacheOutput=$caches/next/rank.aot" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining dev.cohort.launcher.program.RankCache
  record launcher "-XX:AOTCacheOutput=$caches/next/launcher.aot" \
    run -n 2 "$root/scripts/Rehearsal.java"
}

# record NAME CACHE_OPTION ARGUMENT...
record() {
  cache_file=$caches/next/$1.aot
  shift
  { (exec_command "$@") && mv "$cache_file" "$caches"; } </dev/null || :
}

# exec_command CACHE_OPTION ARGUMENT...
exec_command() {
  cache=$1
  shift
  # A JVM refuses to start with two collectors.
  case "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
    *-XX:+Use*GC*) collector= ;;
    *) collector=-XX:+UseSerialGC ;;
  esac
  # Java cannot tell this itself. It is for the progress line.
  if [ -t 2 ]; then terminal=true; else terminal=false; fi
  # Picocli's class files are too old for the cache. On the boot path they skip verification.
  for picocli in "$lib"/picocli-*.jar; do :; done
  exec "$jdk/bin/java" "$cache" -Xlog:disable -XX:TieredStopAtLevel=1 ${collector:+"$collector"} \
    "-Xbootclasspath/a:$picocli" -cp "$lib/*" "-Dcohort.rank.cache=$caches/rank.aot" \
    "-Dcohort.terminal=$terminal" dev.cohort.cli.Cohort "$@"
}

start_command() {
  exec_command "-XX:AOTCache=$caches/launcher.aot" "$@"
}
