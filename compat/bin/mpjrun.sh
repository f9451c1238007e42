#!/bin/sh
# MPJ Express's launcher, on Cohort.
exec "$(dirname "$(readlink -f "$0")")/../../cohort" mpjrun.sh "$@"
