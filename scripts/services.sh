#!/usr/bin/env bash
# Runs PostgreSQL with pgvector, and Temporal's development server, on loopback for the tests.
#
#   services.sh install                         fetch both from conda-forge
#   services.sh start|stop [postgres|temporal]
#   services.sh halt|restart postgres           as in a crash, so its data stays
#   services.sh with COMMAND...                 start both, run the command, and stop them
#
# SERVICES_PORT is PostgreSQL's port, and Temporal has the next. Each port has data of its own.
set -euo pipefail

programs=${SERVICES_PROGRAMS:-${TMPDIR:-/tmp}/unrepeat-services}
port=${SERVICES_PORT:-25432}
data=${TMPDIR:-/tmp}/unrepeat-services-$port
PATH=$programs/bin:$PATH

# PostgreSQL refuses to run as root.
unprivileged() {
  if [ "$(id -u)" -eq 0 ]; then (cd / && setpriv --reuid nobody --regid nogroup --clear-groups "$@"); else "$@"; fi
}

install() {
  [ -x "$programs/bin/temporal" ] && return
  command -v micromamba > /dev/null || { echo 'Install micromamba first.' >&2 && exit 1; }
  micromamba create --quiet --yes --prefix "$programs" --channel conda-forge postgresql 'pgvector>=0.8' temporalio-cli
}

start_postgres() {
  if [ ! -d "$data/postgres" ]; then
    mkdir -p "$data/postgres"
    [ "$(id -u)" -ne 0 ] || chown nobody "$data/postgres"
    # A language's collation, as on most servers, under which text does not sort by its bytes.
    unprivileged initdb --pgdata "$data/postgres" --username postgres --auth trust --encoding UTF8 \
      --locale C --locale-provider icu --icu-locale en-US --no-sync > /dev/null
  fi
  unprivileged pg_ctl status --pgdata "$data/postgres" > /dev/null ||
    unprivileged pg_ctl start --silent --wait --pgdata "$data/postgres" --log "$data/postgres/log" \
      --options "-h 127.0.0.1 -p $port -k '' -N 200" > /dev/null
}

halt_postgres() {
  unprivileged pg_ctl stop --silent --wait --pgdata "$data/postgres" --mode immediate 2> /dev/null || true
}

stop_postgres() {
  halt_postgres
  rm -rf "$data/postgres"
}

temporal_is_up() {
  temporal operator namespace describe --namespace default --address "127.0.0.1:$((port + 1))" &> /dev/null
}

start_temporal() {
  temporal_is_up && return
  mkdir -p "$data"
  temporal server start-dev --headless --ip 127.0.0.1 --port $((port + 1)) --log-level error &> "$data/temporal.log" &
  echo $! > "$data/temporal.pid"
  for _ in $(seq 120); do temporal_is_up && return || sleep 0.5; done
  cat "$data/temporal.log" >&2 && exit 1
}

stop_temporal() {
  [ ! -f "$data/temporal.pid" ] || kill "$(cat "$data/temporal.pid")" 2> /dev/null || true
  rm -f "$data/temporal.pid"
}

case "${1:-} ${2:-}" in
  'install ') install ;;
  'start postgres' | 'start temporal' | 'stop postgres' | 'stop temporal' | 'halt postgres') "$1_$2" ;;
  'start ' | 'stop ') "$1_postgres" && "$1_temporal" ;;
  'restart postgres') halt_postgres && start_postgres ;;
  'with '?*)
    trap 'stop_postgres; stop_temporal' EXIT
    install
    start_postgres
    start_temporal
    "${@:2}"
    ;;
  *) sed -n '2,9s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
