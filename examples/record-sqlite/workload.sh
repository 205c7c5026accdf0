#!/bin/sh
# Usage: workload.sh DIR JOURNAL_MODE SYNCHRONOUS
# Makes a database, commits five rows, and prints the number of each once its commit has returned.
set -eu
{
  echo ".output /dev/null"
  echo "pragma journal_mode = $2; pragma synchronous = $3;"
  echo ".output stdout"
  echo "create table ledger (n integer primary key, filler text);"
  for n in 1 2 3 4 5; do
    echo "insert into ledger values ($n, printf('%.3000c', 'x'));"
    echo "select $n;"
  done
} | sqlite3 -bail "$1/ledger.db"
