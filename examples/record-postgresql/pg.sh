#!/bin/sh
# Usage: pg.sh PROGRAM ARGUMENT...
# Runs one of PostgreSQL's programs, from MINIWAL_PG18_BIN or Debian's folder for release 18.
set -eu
program=$(realpath "${MINIWAL_PG18_BIN:-/usr/lib/postgresql/18/bin}/$1")
shift
cd /
# The server refuses to run as root.
[ "$(id -u)" != 0 ] || exec runuser -u postgres -- "$program" "$@"
exec "$program" "$@"
