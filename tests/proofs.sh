#!/usr/bin/env bash
# Tests scripts/prove.sh on the flagship and a puzzle of each board and clue. Needs cadical and rate.
set -euo pipefail

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
KNIGHTSWEEP=$(realpath -- "$(command -v -- "${KNIGHTSWEEP:-$root/target/release/knightsweep}")")
export KNIGHTSWEEP
prove=$root/scripts/prove.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# expect WHAT STATUS TEXT COMMAND...
expect() {
  local what=$1 wanted=$2 text=$3 status=0 started=$SECONDS output
  shift 3
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $output == *"$text"* ]] ||
    fail "$what: expected status $wanted and '$text', got status $status and: $output"
  echo "ok: $what ($((SECONDS - started)) s)"
}

for name in knight-moves-7 knight-8x8 hidato-10x10 numbrix-9x9 leaper-6x6 hex-flower numbrix-torus \
  numbrix-walls box-3x3x3 dodecahedron zip-6x6 knight-sums knight-message; do
  expect "$name is proved" 0 Proved "$prove" "$name" "$root/configs/$name.toml"
  grep -qx 's VERIFIED' "$name/verdict.txt" || fail "$name has no verdict"
done

expect "a variant is proved" 0 Proved "$prove" variant --example knight-sums --length any
expect "an erased clue leaves a rival" 1 "" "$prove" rival --example numbrix-walls --erase 1

printf '1 . .\n8 @ .\n. . .\n' >"a ring's grid.txt"
expect "a typed grid is proved" 0 Proved "$prove" "a ring" "a ring's grid.txt" --kind numbrix --hole @
mv "a ring" moved
expect "a moved folder checks again" 0 "s VERIFIED" moved/check.sh
expect "a folder is never overwritten" 2 "exists already" "$prove" moved --example knight-moves-7
printf 'p cnf 1 2\n1 0\n-1 0\n' >moved/formula.cnf
expect "another formula fails the check" 1 "differ" moved/check.sh

printf 'S . .\n< . .\n' >ends.txt
expect "the marks of the ends reach every step" 0 Proved "$prove" ends ends.txt --kind numbrix --first S --last '<'

# Stand-ins for macOS's tools, which take no long option and none after an operand.
mkdir bsd
cat >bsd-tool <<'TOOL'
#!/usr/bin/env bash
operands=0
for word; do
  case $word in
    --) ((operands)) || break ;;
    --*) ;;
    -?*) ((operands)) || continue ;;
    *) operands=1 && continue ;;
  esac
  echo "${0##*/}: illegal option $word" >&2
  exit 64
done
command -p "${0##*/}" "$@"
TOOL
chmod +x bsd-tool
for tool in basename cat chmod cmp dirname grep mkdir mktemp mv rm; do ln -s ../bsd-tool "bsd/$tool"; done
ln -s "$BASH" "$(command -v cadical)" "$(command -v rate)" "$KNIGHTSWEEP" bsd
printf '1 . 3\n. . .\n' >one.txt
expect "BSD's tools make a proof in a new parent folder" 0 Proved \
  env PATH="$work/bsd" BASH_COMPAT=3.2 KNIGHTSWEEP="bsd/${KNIGHTSWEEP##*/}" \
  "$prove" new/parent/proof/ one.txt --kind numbrix
mkdir -p decoy/new/parent/proof
expect "BSD's tools check it, whatever CDPATH says" 0 "s VERIFIED" \
  env PATH="$work/bsd" CDPATH="$work/decoy" new/parent/proof/check.sh
expect "a folder that cannot be made is bad input" 2 "cannot make" "$prove" one.txt/proof one.txt --kind numbrix

printf '1 .\n. .\n' >two.txt
expect "a second solution fails" 1 "second solution" "$prove" refused two.txt --kind numbrix

# A stand-in for CaDiCaL that claims success, but writes only half of the flagship's proof.
truncate --size=$(($(wc -c <knight-moves-7/proof.drat) / 2)) knight-moves-7/proof.drat
mkdir bin
cat >bin/cadical <<'SOLVER'
#!/usr/bin/env bash
[[ $1 != --version ]] || exit 0
cp "$HALF_PROOF" "${!#}"
exit 20
SOLVER
chmod +x bin/cadical
expect "a truncated proof fails" 1 "the check failed" \
  env PATH="$work/bin:$PATH" HALF_PROOF="$work/knight-moves-7/proof.drat" \
  "$prove" refused --example knight-moves-7

expect "a missing checker is named" 2 "cargo install rate" \
  env PATH="$work/bin" "$BASH" "$prove" refused --example knight-moves-7
expect "a missing solver is named" 2 "apt-get install cadical" \
  env PATH="$work/none" "$BASH" "$prove" refused --example knight-moves-7
[[ -z $(find . -name 'refused*') ]] || fail "a failed proof left files behind"
