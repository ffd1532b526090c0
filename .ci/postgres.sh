# A PostgreSQL server on loopback, for the proofs. Its data is in the work directory, and it stops with the run.

find_postgres_programs() {
  local initdb prefix
  for initdb in /usr/lib/postgresql/*/bin/initdb; do
    if [[ -x $initdb ]]; then
      dirname "$initdb"
      return
    fi
  done
  # The server does not run as root, so its files must be where any user can read them.
  prefix=$(XDG_CACHE_HOME=$work install_conda_package postgresql 17) && echo "$prefix/bin"
}

run_as_postgres_user() {
  if ((EUID == 0)); then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

# Sets postgres_url.
start_postgres() {
  [[ -z ${postgres_url:-} ]] || return 0
  postgres_bin=$(find_postgres_programs)
  chmod a+x "$work"
  mkdir -m 700 "$work/postgres"
  ((EUID != 0)) || chown nobody "$work/postgres"
  run_as_postgres_user "$postgres_bin/initdb" -D "$work/postgres" -U testkit -A trust -E UTF8 --no-locale >/dev/null
  local port
  for port in $(shuf -i 20000-29999 -n 5); do
    if run_as_postgres_user "$postgres_bin/pg_ctl" -D "$work/postgres" -l "$work/postgres/log" -w \
      -o "-h 127.0.0.1 -p $port -k '' -F" start >/dev/null; then
      postgres_url=jdbc:postgresql://127.0.0.1:$port/postgres
      return
    fi
  done
  fail "PostgreSQL did not start: $(cat "$work/postgres/log")"
}

stop_postgres() {
  [[ -z ${postgres_url:-} ]] || run_as_postgres_user "$postgres_bin/pg_ctl" -D "$work/postgres" -m immediate stop >/dev/null
}
