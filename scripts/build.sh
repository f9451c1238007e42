# shellcheck shell=sh disable=SC2154 # $root and $jdk are set by the scripts sourced before this.
# Builds and starts the cohort command. It has a copy of its jars, which other builds leave alone.

built=$root/target/command

# The stamp names the JDK, and dates from the start of the last good build. Removing a file
# changes its folder, so that is noticed too.
is_built() {
  [ -f "$built/stamp" ] && IFS= read -r built_with <"$built/stamp" &&
    [ "$built_with" = "$jdk" ] &&
    [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main "$root/scripts" \
      "$root"/compat/*/pom.xml "$root"/compat/*/src/main "$jdk/release" -newer "$built/stamp")" ]
}

build_command() {
  find_maven
  mkdir -p "$built"
  locked "$built/lock" build_alone || die 'the build failed'
}

build_alone() {
  is_built && return 0
  echo 'cohort: building' >&2
  rm -rf "$built/stamp" "$root/cli/target/lib" "$root"/cli/target/cohort-cli-*.jar
  printf '%s\n' "$jdk" >"$built/next-stamp"
  (cd "$root" && run_maven --quiet -Dmaven.test.skip --projects cli --also-make package) \
    >"$built/log" 2>&1 </dev/null || {
    cat "$built/log" >&2
    return 1
  }
  install_jars && make_caches && mv "$built/next-stamp" "$built/stamp"
}

# Each jar is replaced by renaming, so a running job keeps the one that it has open.
install_jars() {
  rm -rf "$built/next"
  mkdir -p "$built/next" "$built/lib" &&
    cp "$root"/cli/target/cohort-cli-*.jar "$root"/cli/target/lib/*.jar "$built/next" || return 1
  for jar in "$built"/lib/*.jar; do
    [ -e "$built/next/${jar##*/}" ] || rm -f "$jar"
  done
  mv "$built"/next/*.jar "$built/lib"
}

# Records small jobs in ahead-of-time caches, one for the launcher and one for the ranks. If that
# fails, they only start slower. The ranks' cache has no profiles, which would not be the user's.
make_caches() {
  rm -f "$built"/*.aot
  record rank -Xshare:auto run -n 1 -cp '' "-XX:AOTCacheOutput=$built/next/rank.aot" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining dev.cohort.launcher.program.RankCache
  record launcher "-XX:AOTCacheOutput=$built/next/launcher.aot" \
    run -n 2 "$root/scripts/Rehearsal.java"
}

# record NAME CACHE_OPTION ARGUMENT...
record() {
  cache_file=$built/next/$1.aot
  shift
  { (exec_command "$@") && mv "$cache_file" "$built"; } >>"$built/log" 2>&1 </dev/null || :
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
  # Picocli's class files are too old for the cache. On the boot path they skip verification.
  for picocli in "$built"/lib/picocli-*.jar; do :; done
  exec "$jdk/bin/java" "$cache" -Xlog:disable -XX:TieredStopAtLevel=1 ${collector:+"$collector"} \
    "-Xbootclasspath/a:$picocli" -cp "$built/lib/*" "-Dcohort.rank.cache=$built/rank.aot" \
    dev.cohort.cli.Cohort "$@"
}
