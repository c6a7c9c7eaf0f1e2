#!/usr/bin/env bash
# Proves that a puzzle has exactly one solution. docs/proofs.md is the manual.
# It keeps to what macOS has: Bash 3.2, BSD's tools and no realpath.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: prove.sh FOLDER (PUZZLE | --example NAME) [READER_FLAG...] [--max-size MIB]

Makes FOLDER, with the puzzle, its verified solution, a formula for any other solution,
a DRAT proof that there is none, the checker's verdict and a script to check it all again.
The reader flags are --kind, --closed, --moves, --wrap, --length, --letters, --hole, --empty,
--first, --last, --start, --end, --ignore-keys, --as-shown, --erase and --blur.

Needs cadical and rate. knightsweep is $KNIGHTSWEEP, else on the PATH, else in target/release.
Exit status: 0 proved; 1 not proved; 2 bad input or a missing program.
TEXT
}

# die STATUS MESSAGE
die() {
  printf 'prove.sh: %s\n' "$2" >&2
  exit "$1"
}

absolute() {
  if [[ $1 == /* ]]; then printf '%s\n' "$1"; else printf '%s\n' "$PWD/$1"; fi
}

# Prints each word after a space, quoted for the shell.
quoted() {
  (($# == 0)) || printf ' %q' "$@"
}

find_knightsweep() {
  local built found
  built=$(dirname -- "${BASH_SOURCE[0]}")/../target/release/knightsweep
  if [[ -n ${KNIGHTSWEEP:-} ]]; then
    found=$(command -v -- "$KNIGHTSWEEP") || die 2 "KNIGHTSWEEP names no program: $KNIGHTSWEEP"
  else
    found=$(command -v knightsweep || command -v -- "$built") ||
      die 2 "knightsweep was not found: run 'cargo build --release', or set KNIGHTSWEEP"
  fi
  absolute "$found"
}

write_check() {
  cat <<SCRIPT
#!/usr/bin/env bash
# Checks that the puzzle in this folder has exactly one solution.
# Needs rate (cargo install rate) and knightsweep, on the PATH or in \$KNIGHTSWEEP.
# Made with $("$knightsweep" --version), CaDiCaL $(cadical --version) and $(rate --version).
set -euo pipefail
knightsweep=\${KNIGHTSWEEP:-knightsweep}
[[ \$knightsweep != */* || \$knightsweep == /* ]] || knightsweep=\$PWD/\$knightsweep
CDPATH='' cd -- "\$(dirname -- "\$0")"

# The solution obeys the rules.
"\$knightsweep" verify$(quoted "$copy" solution.json ${flags[@]+"${flags[@]}"})

# The formula is the puzzle's rules, less that solution.
"\$knightsweep" cnf$(quoted "${puzzle[@]}" --max-size "$max_size") --exclude solution.json | cmp - formula.cnf

# The formula is unsatisfiable. Any DRAT checker can take this step.
verdict=\$(rate --skip-unit-deletions formula.cnf proof.drat) || { echo "\$verdict"; exit 1; }
echo "\$verdict"
grep -qx 's VERIFIED' <<<"\$verdict"
SCRIPT
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  usage
  exit
elif (($# < 2)) || [[ $1 == -* ]]; then
  usage >&2
  exit 2
fi
folder=$1 sources=0 file='' example='' max_size=100 flags=()
shift
while (($#)); do
  case $1 in
    --example | --max-size | --kind | --moves | --wrap | --length | --hole | --empty | --first | --last | --erase | --blur | \
      --start | --end | --ignore-keys)
      (($# > 1)) || die 2 "$1 needs a value"
      set -- "$1=$2" "${@:3}"
      continue
      ;;
    --example=*) example=${1#*=} sources=$((sources + 1)) ;;
    --max-size=*) max_size=${1#*=} ;;
    --kind=* | --moves=* | --wrap=* | --length=* | --closed | --erase=* | --blur=*) flags+=("$1") ;;
    --hole=* | --empty=* | --first=* | --last=* | --letters) flags+=("$1") ;;
    --start=* | --end=* | --ignore-keys=* | --as-shown) flags+=("$1") ;;
    -?*) die 2 "unknown option $1; see --help" ;;
    *) file=$1 sources=$((sources + 1)) ;;
  esac
  shift
done
((sources == 1)) || die 2 "give one puzzle: a file, or --example NAME"
[[ -n $folder ]] || die 2 "the folder needs a name"
[[ ! -e $folder && ! -L $folder ]] || die 2 "$folder exists already: name a new folder"
command -v cadical >/dev/null ||
  die 2 "cadical was not found: install it with 'apt-get install cadical' or 'brew install cadical'"
command -v rate >/dev/null || die 2 "rate was not found: install it with 'cargo install rate'"
knightsweep=$(find_knightsweep)

# The folder gets its name last, so that a failed proof leaves nothing to publish.
parent=$(absolute "$(dirname -- "$folder")")
target=$parent/$(basename -- "$folder")
{ mkdir -p -- "$parent" && scratch=$(mktemp -d -- "$target.XXXXXX"); } || die 2 "cannot make $folder"
trap 'rm -rf -- "$scratch"' EXIT
mkdir "$scratch/proof"
if [[ -n $example ]]; then
  copy=puzzle.toml
  "$knightsweep" examples -- "$example" >"$scratch/proof/$copy"
else
  copy=puzzle.txt
  if [[ $file =~ \.[[:alnum:]]+$ ]]; then copy=puzzle${BASH_REMATCH[0]}; fi
  cat -- "$file" >"$scratch/proof/$copy" || die 2 "cannot read $file"
fi
# Before Bash 4.4, an empty array counts as unset.
puzzle=("$copy" ${flags[@]+"${flags[@]}"})
cd "$scratch/proof"

# The search only supplies a solution. Whether there is another is left to the SAT solver.
echo "Solving" >&2
status=0
"$knightsweep" solve "${puzzle[@]}" --limit 1 --json >solution.json || status=$?
((status != 1)) || die 1 "not proved: the search finds no solution"
((status == 0)) || die "$status" "could not solve ${file:-$example}"
"$knightsweep" cnf "${puzzle[@]}" --max-size "$max_size" --exclude solution.json >formula.cnf

echo "Proving that there is no other solution" >&2
status=0
cadical -q -n formula.cnf proof.drat >/dev/null || status=$?
((status != 10)) || die 1 "not proved: the puzzle has a second solution, which 'knightsweep solve' shows"
((status == 20)) || die 1 "not proved: cadical ended with status $status"

echo "Checking the proof" >&2
write_check >check.sh
chmod +x check.sh
if ! KNIGHTSWEEP=$knightsweep bash check.sh >verdict.txt; then
  cat verdict.txt >&2
  die 1 "not proved: the check failed"
fi

mv -- "$scratch/proof" "$target"
echo "Proved: exactly one solution. To check it again, run $folder/check.sh"
