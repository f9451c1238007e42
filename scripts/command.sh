# shellcheck shell=sh disable=SC2154 # $root, $jdk, $lib and $caches are set by its user.
# Starts the cohort command, in a checkout or a release: on the JDK in $jdk, from the jars in $lib,
# and with the ahead-of-time caches that it has made in $caches.

# Records small jobs in ahead-of-time caches. If that fails, they only start slower. The ranks'
# cache has no profiles, which would not be the user's. A JVM loads all of its cache at once, so
# the launcher has a plain one, without picocli and the compiler, beside its full one.
make_caches() {
  rm -f "$caches"/*.aot
  mkdir -p "$caches/next"
  rehearsal=dev.cohort.launcher.program.RankCache
  record rank plain -Xshare:auto run -n 1 -cp '' "-XX:AOTCacheOutput=$caches/next/rank.aot" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining "$rehearsal"
  record plain plain "-XX:AOTCacheOutput=$caches/next/plain.aot" run -n 2 -cp '' "$rehearsal"
  record full full "-XX:AOTCacheOutput=$caches/next/full.aot" \
    run --ranks 2 "$root/scripts/Rehearsal.java"
  # The executive that this starts leaves when its folder goes.
  (
    export COHORT_HOME="$caches/next/queue"
    record submit plain "-XX:AOTCacheOutput=$caches/next/submit.aot" \
      submit -n 1 --wait -cp "$caches/none" "$rehearsal"
    rm -rf "$COHORT_HOME"
  )
}

# record NAME plain|full CACHE_OPTION ARGUMENT...
record() {
  cache_file=$caches/next/$1.aot
  shift
  { (exec_command "$@") && mv "$cache_file" "$caches"; } </dev/null || :
}

# exec_command plain|full CACHE_OPTION ARGUMENT...
exec_command() {
  extent=$1 cache=$2
  shift 2
  # A JVM refuses to start with two collectors.
  case "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
    *-XX:+Use*GC*) collector= ;;
    *) collector=-XX:+UseSerialGC ;;
  esac
  # Java cannot tell this itself. It is for the progress line.
  if [ -t 2 ]; then terminal=true; else terminal=false; fi
  if [ "$extent" = plain ]; then
    # Little of a launch runs long enough to repay the JIT.
    tuning=-XX:CompileThresholdScaling=20
  else
    # Picocli's class files are too old for the cache. On the boot path they skip verification.
    for picocli in "$lib"/picocli-*.jar; do tuning=-Xbootclasspath/a:$picocli; done
  fi
  exec "$jdk/bin/java" "$cache" -Xlog:disable -XX:TieredStopAtLevel=1 ${collector:+"$collector"} \
    -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
    -Djdk.reflect.useNativeAccessorOnly=true \
    "$tuning" -cp "$lib/*" "-Dcohort.rank.cache=$caches/rank.aot" \
    "-Dcohort.terminal=$terminal" dev.cohort.cli.Cohort "$@"
}

# Any cache serves any command, so a wrong guess costs only time.
start_command() {
  case "$* " in
    'submit'*' --'[!nw]*) extent=full cache=full ;;
    'submit '*) extent=plain cache=submit ;;
    *'.java '* | *' --'*) extent=full cache=full ;;
    'run '*) extent=plain cache=plain ;;
    *) extent=full cache=full ;;
  esac
  exec_command "$extent" "-XX:AOTCache=$caches/$cache.aot" "$@"
}
