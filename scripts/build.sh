# shellcheck shell=sh disable=SC2034,SC2154 # It shares its variables with command.sh.
# Builds the cohort command of a checkout. It has a copy of its jars, which other builds leave alone.

built=$root/target/command

# Sets $jdk, $lib and $caches.
prepare_command() {
  lib=$built/lib caches=$built
  find_jdk
  is_built || build_command
}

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
  install_jars && make_caches >>"$built/log" 2>&1 && mv "$built/next-stamp" "$built/stamp"
}

# Each jar is replaced by renaming, so a running job keeps the one that it has open.
install_jars() {
  replace_jars "$lib" "$root"/cli/target/cohort-cli-*.jar "$root"/cli/target/lib/*.jar &&
    replace_jars "$lib/executive" "$root"/cli/target/lib/executive/*.jar
}

# replace_jars FOLDER JAR...
replace_jars() {
  folder=$1
  shift
  rm -rf "$built/next"
  mkdir -p "$built/next" "$folder" && cp "$@" "$built/next" || return 1
  for jar in "$folder"/*.jar; do
    [ -e "$built/next/${jar##*/}" ] || rm -f "$jar"
  done
  mv "$built"/next/*.jar "$folder"
}
