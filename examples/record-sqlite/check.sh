#!/bin/sh
# Usage: check.sh [ALLOWED]
# Passes if the database is sound, and has lost no more than ALLOWED acknowledged commits: none by default.
set -eu
ask() { sqlite3 "$MINIWAL_STATE/ledger.db" "pragma synchronous = off; $1"; }

soundness=$(ask "pragma integrity_check")
[ "$soundness" = ok ] || { echo "$soundness"; exit 1; }

acknowledged=$(wc -l <"$MINIWAL_OUTPUT")
found=$(ask "create table if not exists ledger (n, filler);
             select count(*) from ledger where n <= $acknowledged and length(filler) = 3000")
echo "$acknowledged acknowledged, $found found"
[ "$((acknowledged - found))" -le "${1:-0}" ]
