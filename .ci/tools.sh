# Functions that all steps share, and the installation of tools other than the JDK and Maven.

fail() {
  echo "$*" >&2
  exit 1
}

run_maven() { mvn -B -ntp "$@"; }

# Prints the directory of a conda-forge package, which is installed on first use.
install_conda_package() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/table-testkit/$1-$2
  if [[ ! -f $prefix/.complete ]]; then
    command -v micromamba >/dev/null || fail "This step needs micromamba, to install $1 $2."
    micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2" >&2 || fail "Could not install $1 $2."
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# The following four functions use the file $log.
assert_succeeds() {
  "$@" >"$log" 2>&1 || { cat "$log"; fail "Expected exit code 0 from: $*"; }
}

assert_fails() {
  if "$@" >"$log" 2>&1; then
    cat "$log"
    fail "Expected a non-zero exit code from: $*"
  fi
}

assert_printed() {
  local text
  for text in "$@"; do
    grep -qF -- "$text" "$log" || { cat "$log"; fail "Expected the output to contain: $text"; }
  done
}

assert_no_jvm_warning() {
  if grep -E '^WARNING: |^OpenJDK .* warning' "$log"; then fail "Expected no JVM warning."; fi
}
