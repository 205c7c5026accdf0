#!/bin/sh
# Usage: workload.sh DIR [SERVER_OPTIONS]
# Commits rows through segment switches, checkpoints and recycling, and prints the number of each once it is acknowledged.
set -eu
pg=$(dirname "$0")/pg.sh
data=$(realpath "$1")

# The only way in is a socket in the data directory.
"$pg" pg_ctl start -D "$data" -o "-h '' -k '$data' ${2:-}" >&2
for round in 0 1 2 3; do
  for row in 1 2 3; do
    n=$((3 * round + row))
    echo "insert into ledger values ($n, repeat('x', 1000));"
    printf '\\echo %d\n' "$n"
  done
  echo "select pg_switch_wal() \\gset"
  [ "$round" = 3 ] || echo "checkpoint;"
done | "$pg" psql -Xq -v ON_ERROR_STOP=1 -h "$data" -U postgres
"$pg" pg_ctl stop -D "$data" >&2
