#!/usr/bin/env bash
# Runs a sweep as a Slurm job array, followed by a merge job. docs/sweeps.md is the manual.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: slurm-sweep.sh FOLDER SHARDS [SBATCH_OPTION...] -- count|solve ARGUMENT...

Submits one array task for each shard, and a job that merges their journals into
FOLDER/report.txt and FOLDER/report.json. The same command again submits only the
unfinished shards, or prints the report if there are none.

The sbatch options go to both jobs. Among them, --at-once=N limits how many tasks run
together. The program is $KNIGHTSWEEP, else on the PATH, else in target/release.

example: slurm-sweep.sh 7x7 64 --time=4:00:00 -c 8 -- count --kind knight --board 7x7
TEXT
}

die() {
  printf 'slurm-sweep.sh: %s\n' "$1" >&2
  exit 2
}

find_knightsweep() {
  local built found
  built=$(dirname -- "${BASH_SOURCE[0]}")/../target/release/knightsweep
  if [[ -n ${KNIGHTSWEEP:-} ]]; then
    found=$(command -v -- "$KNIGHTSWEEP") || die "KNIGHTSWEEP names no program: $KNIGHTSWEEP"
  else
    found=$(command -v knightsweep || command -v -- "$built") ||
      die "knightsweep was not found: run 'cargo build --release', or set KNIGHTSWEEP"
  fi
  realpath -- "$found"
}

# Sorts the search's arguments. Those in `defining` say which sweep this is; the rest may
# change from one call to the next.
read_search() {
  defining=() adjustable=() progress=(--progress plain) limit=2
  while (($#)); do
    case $1 in
      -j* | --threads | --threads=*) die "the threads follow sbatch's --cpus-per-task: leave out $1" ;;
      --journal | --journal=* | --shard | --shard=*) die "this script sets ${1%%=*} itself" ;;
      --estimate) die "an estimate takes seconds: run it without Slurm" ;;
      -) die "a job cannot read standard input: save the puzzle in a file" ;;
      --time-limit=* | --limit=* | --memory-cap=* | --progress=*)
        set -- "${1%%=*}" "${1#*=}" "${@:2}"
        continue
        ;;
      --time-limit | --limit | --memory-cap | --progress | --hole | --empty)
        (($# > 1)) || die "$1 needs a value"
        case $1 in
          --hole | --empty) defining+=("$1=$2") ;;
          --progress) progress=("$1" "$2") ;;
          --time-limit) time_limit=$2 ;;
          --limit) adjustable+=("$1" "$2") limit=$2 ;;
          *) adjustable+=("$1" "$2") ;;
        esac
        shift
        ;;
      --all) adjustable+=("$1") limit= ;;
      -q | --quiet) progress=(--quiet) ;;
      --json) adjustable+=("$1") ;;
      *) defining+=("$1") ;;
    esac
    shift
  done
}

# Finds bad input now, not after hours in the queue.
try_search() {
  local scratch status=0
  [[ -z $time_limit || $time_limit =~ ^[0-9]*\.?[0-9]+$ ]] || die "--time-limit takes seconds"
  scratch=$(mktemp -d)
  "$knightsweep" "$goal" --threads 1 --time-limit 0.05 --shard "1/$shards" \
    --journal "$scratch/journal" "${progress[@]}" "${adjustable[@]}" "${defining[@]}" \
    </dev/null >"$scratch/log" 2>&1 || status=$?
  [[ $status == [013] ]] || cat "$scratch/log" >&2
  rm -r "$scratch"
  [[ $status == [013] ]] || die "nothing was submitted"
}

describe_sweep() {
  local argument
  printf '%s shards of: %s' "$shards" "$goal"
  printf ' %q' "${defining[@]}"
  echo
  for argument in "${defining[@]}"; do
    if [[ -f $argument ]]; then echo "puzzle checksum: $(cksum <"$argument")"; fi
  done
}

claim_folder() {
  mkdir -p -- "$folder"
  folder=$(realpath -- "$folder")
  [[ $folder != *\\* ]] || die "Slurm cannot write logs to a path with a backslash: $folder"
  [[ -e $folder/sweep || -z $(find "$folder" -mindepth 1 ! -name lock -print -quit) ]] ||
    die "$folder holds other files: choose an empty or new folder"

  # Status 75 is a lock that is held. Any other failure is a file system without locks.
  local status=0
  exec 9>>"$folder/lock"
  flock --nonblock --conflict-exit-code 75 9 2>/dev/null || status=$?
  ((status != 75)) || die "another call is submitting to $folder"

  [[ -e $folder/sweep ]] || describe_sweep >"$folder/sweep"
  [[ $(describe_sweep) == "$(<"$folder/sweep")" ]] ||
    die "$folder belongs to a different sweep; choose another folder. It holds
$(<"$folder/sweep")"
}

# Prints this sweep's jobs that Slurm has not finished with.
queued_jobs() {
  [[ -s $folder/jobs ]] || return 0
  squeue --all --noheader --user="$(id -u)" --format=%F |
    awk 'NR == FNR { ours[$1]; next } $1 in ours && !seen[$1]++ { printf " %s", $1 }' "$folder/jobs" -
}

# Prints the shards still to run, parted by commas.
unfinished_shards() {
  local journal started=() report count status=0
  for journal in "$folder"/shard-*.journal; do
    if [[ -f $journal ]] && (($(head -n 1 "$journal" | wc -l))); then started+=("$journal"); fi
  done
  if ((${#started[@]} == 0)); then
    seq -s , "$shards"
    return
  fi
  report=$("$knightsweep" merge --json "${started[@]}") || status=$?
  [[ $status == [013] ]] || die "the journals cannot be merged, so nothing was submitted"
  [[ $report =~ \"count\":([0-9]+) ]] || die "merge reported no count"
  count=${BASH_REMATCH[1]}
  # A search that has the solutions it was asked for is over, though its shards are not.
  if [[ $goal == solve && -n $limit ]] && ((count >= 10#$limit)); then return; fi
  [[ $report =~ \"unfinished_shards\":\[([0-9,]*)\] ]] || die "merge reported no shards"
  echo "${BASH_REMATCH[1]}"
}

# 1,2,3,5 becomes 1-3,5: Slurm limits the length of the list.
as_ranges() {
  awk -F , '{
    for (i = 1; i <= NF; i = j + 1) {
      for (j = i; j < NF && $(j + 1) == $j + 1; j++) {}
      printf "%s%s%s", (i > 1 ? "," : ""), $i, (j > i ? "-" $j : "")
    }
  }'
}

# Every word of the user's is quoted, so the jobs read none of it as shell.
write_jobs() {
  local search=("${progress[@]}" ${time_limit:+--time-limit "$time_limit"} "${adjustable[@]}" "${defining[@]}")
  cat >"$folder/shard.sh" <<JOB
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
exec ${knightsweep@Q} $goal \\
  --threads "\${SLURM_CPUS_PER_TASK:-\${SLURM_CPUS_ON_NODE:-1}}" \\
  --shard "\$SLURM_ARRAY_TASK_ID/$shards" \\
  --journal ${folder@Q}/"shard-\$SLURM_ARRAY_TASK_ID.journal" \\
  ${search[*]@Q}
JOB
  cat >"$folder/merge.sh" <<JOB
#!/usr/bin/env bash
cd ${folder@Q} || exit 2
${knightsweep@Q} merge --json shard-*.journal >report.json
${knightsweep@Q} merge shard-*.journal >report.txt
JOB
}

# Prints the new job's id, and records it.
submit() {
  local id
  id=$(sbatch --parsable --open-mode=append "$@" 9>&-) || return
  id=${id%%;*}
  [[ $id =~ ^[0-9]+$ ]] || return
  echo "$id" | tee -a "$folder/jobs"
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  usage
  exit
elif (($# < 4)); then
  usage >&2
  exit 2
fi
folder=$1 shards=$2 options=() at_once='' time_limit=''
shift 2
[[ $shards =~ ^[1-9][0-9]*$ ]] || die "SHARDS must be a positive number, not '$shards'"
while (($#)) && [[ $1 != -- ]]; do
  case $1 in
    --at-once=*)
      at_once=${1#*=}
      [[ $at_once =~ ^[1-9][0-9]*$ ]] || die "--at-once takes a positive number"
      ;;
    -a* | --array | --array=*) die "this script sets --array itself; --at-once=N limits the running tasks" ;;
    -M* | --clusters | --clusters=*) die "set SLURM_CLUSTERS instead of $1, so that squeue sees the jobs too" ;;
    *) options+=("$1") ;;
  esac
  shift
done
goal=${2:-}
[[ $goal == count || $goal == solve ]] || die "expected '-- count ...' or '-- solve ...'; see --help"
read_search "${@:3}"
command -v sbatch >/dev/null || die "sbatch was not found: run this on a cluster's login node"
knightsweep=$(find_knightsweep)
try_search
claim_folder

queued=$(queued_jobs) || die "squeue failed, so nothing was submitted"
if [[ -n $queued ]]; then
  echo "Nothing submitted: this sweep's jobs are still queued or running:$queued"
  exit
fi

unfinished=$(unfinished_shards)
write_jobs
if [[ -z $unfinished ]]; then
  status=0
  bash "$folder/merge.sh" || status=$?
  cat "$folder/report.txt"
  # Here 3 means that `solve` stopped at its limit, as it was asked to.
  exit $((status == 3 ? 0 : status))
fi

ranges=$(as_ranges <<<"$unfinished")
logs=${folder//%/%%}
# Of two settings, sbatch takes the later: the user's options override only what precedes them.
array=$(submit --job-name=knightsweep --output="$logs/shard-%a.log" "${options[@]}" \
  --array="$ranges${at_once:+%$at_once}" "$folder/shard.sh") || die "sbatch did not submit the shards"
rm -f "$folder/report.txt" "$folder/report.json"
echo "Submitted shards $ranges of $shards as job $array"
merge=$(submit --job-name=knightsweep-merge --output="$logs/merge.log" "${options[@]}" \
  --cpus-per-task=1 --dependency="afterany:$array" "$folder/merge.sh") ||
  die "sbatch did not submit the merge; call this script again when job $array has ended"
echo "Submitted the merge as job $merge; it writes $folder/report.txt"
