#!/bin/sh
# Passes if PostgreSQL recovers, and has every row that was acknowledged before the cut.
set -eu
acknowledged=$(wc -l <"$MINIWAL_OUTPUT")

# After a real power cut, no process would have the old server's id.
rm -f "$MINIWAL_STATE/postmaster.pid"

found=$(echo "select count(*) as found from ledger where n <= $acknowledged and filler = repeat('x', 1000)" |
  "$(dirname "$0")/pg.sh" postgres --single -D "$MINIWAL_STATE" -c fsync=off -c shared_buffers=1MB postgres |
  sed -n 's/.*found = "\([0-9]*\)".*/\1/p')
echo "$acknowledged acknowledged, ${found:-no answer on how many were} found"
[ "$found" = "$acknowledged" ]
