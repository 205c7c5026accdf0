#!/bin/sh
# Usage: prepare.sh DIR
# Makes a cluster with 1 MB segments and an empty table. Run as root, DIR must lie where the user postgres can reach it.
set -eu
pg=$(dirname "$0")/pg.sh
mkdir -m 700 "$1"
data=$(realpath "$1")
[ "$(id -u)" != 0 ] || chown postgres: "$data"

"$pg" initdb -D "$data" -U postgres -A trust --no-locale --no-sync --wal-segsize=1 >/dev/null
echo "create table ledger (n int primary key, filler text)" |
  "$pg" postgres --single -D "$data" -c fsync=off -c exit_on_error=on -c log_checkpoints=off postgres >/dev/null

# initdb leaves spare segments. Without them, the workload has to make its own, and to write into recycled ones.
"$pg" pg_resetwal -D "$data" >/dev/null
