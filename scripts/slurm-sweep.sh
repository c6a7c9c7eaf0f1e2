#!/usr/bin/env bash
# Runs a sweep as a Slurm job array, followed by a merge job. docs/sweeps.md is the manual.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: slurm-sweep.sh FOLDER SHARDS [SBATCH_OPTION...] -- count|solve ARGUMENT...

Submits one array task for each shard, and a job that merges their journals into
FOLDER/report.txt and FOLDER/report.json. The same command again spreads what is left
over the array, or prints the report if nothing is.

The sbatch options go to both jobs, except for these:
  --at-once=N  run at most N tasks together
  -W, --wait   wait for both jobs and print the report; exit with 3 if shards are unfinished
  -Q, --quiet  do not say what was submitted
  --test-only  ask Slurm when the shards would start, and submit nothing

The ARGUMENTs are knightsweep's: the puzzle, reader flags such as --hole, --first and --last,
--method, and so on. Of them, only --time-limit, --limit, --all, --memory-cap, --json and the
progress flags may change between calls.

The program is $KNIGHTSWEEP, else on the PATH, else in target/release.

example: slurm-sweep.sh 7x7 64 --time=4:00:00 -c 8 -- count --kind knight --board 7x7
TEXT
}

die() {
  printf 'slurm-sweep.sh: %s\n' "$1" >&2
  exit 2
}

say() {
  ((quiet)) || echo "$1"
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

# Slurm's commands also take options from the environment.
read_environment() {
  # These filter the queue, and a job that is hidden would be submitted twice.
  unset "${!SQUEUE_@}"
  # Of the two names, squeue reads only the first.
  if [[ -n ${SBATCH_CLUSTERS:-} ]]; then export SLURM_CLUSTERS=${SLURM_CLUSTERS:-$SBATCH_CLUSTERS}; fi
  if [[ ${SBATCH_WAIT-no} =~ ^([Yy][Ee][Ss]|0*[1-9][0-9]*)?$ ]]; then wait=1; fi
  if [[ -n ${SBATCH_TRES_PER_TASK:-}${SBATCH_CPUS_PER_GPU:-} ]]; then merge_cpus=(); fi
  # The merge is no array, and the tasks must not inherit the CPU count of a job that calls this.
  unset SBATCH_WAIT SBATCH_ARRAY_INX SLURM_CPUS_PER_TASK
}

# Keeps in `options` what can go to sbatch as it is. As there, short options may be joined and
# long ones cut short.
read_options() {
  while (($#)); do
    case $1 in
      --at-once | --at-once=*)
        at_once=${1#*=}
        [[ $at_once =~ ^[1-9][0-9]*$ ]] || die "--at-once=N takes a positive number"
        ;;
      -[HOQsvW]?*)
        set -- "${1:0:2}" "-${1:2}" "${@:2}"
        continue
        ;;
      -a* | --ar*) die "this script sets --array itself; --at-once=N limits the running tasks" ;;
      -M* | --cluster | --cluster=* | --clusters | --clusters=*)
        die "set SLURM_CLUSTERS instead of $1, so that squeue sees the jobs too"
        ;;
      # With these two, sbatch would hide the job's id, or give the job's exit status as its own.
      -Q | --qu | --qui | --quie | --quiet) quiet=1 ;;
      -W | --wait) wait=1 ;;
      --tes*) test_only=1 ;;
      # sbatch refuses --cpus-per-task beside these.
      --tres-p* | --cpus-per-g*) options+=("$1") merge_cpus=() ;;
      # Free text, which may look like an option.
      -J | --job-name | --comment)
        (($# > 1)) || die "$1 needs a value"
        options+=("$1" "$2")
        shift
        ;;
      *) options+=("$1") ;;
    esac
    shift
  done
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
      --time-limit | --limit | --memory-cap | --progress | --hole | --empty | --first | --last | --method)
        (($# > 1)) || die "$1 needs a value"
        case $1 in
          --hole | --empty | --first | --last | --method) defining+=("$1=$2") ;;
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

# Finds bad input now, not after hours in the queue. The journal is in the folder, so that the
# trial meets the same file system as the jobs.
try_search() {
  local status=0
  [[ -z $time_limit || $time_limit =~ ^[0-9]*\.?[0-9]+$ ]] || die "--time-limit takes seconds"
  trial=$(mktemp -d -- "$folder/.trial.XXXXXX") || die "cannot write to $folder"
  "$knightsweep" "$goal" --threads 1 --time-limit 0.05 --shard "1/$shards" \
    --journal "$trial/journal" "${progress[@]}" "${adjustable[@]}" "${defining[@]}" \
    </dev/null >/dev/null 2>"$trial/log" || status=$?
  if [[ $status != [013] ]]; then
    cat "$trial/log" >&2
    die "nothing was submitted"
  fi
  sed -n '/^warning:/p' "$trial/log" >&2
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

# Leaves the folder as it was found unless a job may have been submitted, so that a corrected
# command is not taken for a different sweep.
# shellcheck disable=SC2317 # a trap calls it
tidy_folder() {
  if [[ -n $trial ]]; then rm -rf -- "$trial"; fi
  ((unused)) || return 0
  rm -f -- "$folder"/{sweep,shard.sh,merge.sh,lock}
  if ((created)); then rmdir --ignore-fail-on-non-empty -- "$folder"; fi
}

claim_folder() {
  folder=$(realpath --canonicalize-missing -- "$folder") || die "FOLDER must be a path"
  [[ $folder != *\\* ]] || die "Slurm cannot write logs to a path with a backslash: $folder"
  [[ -e $folder ]] || created=1
  mkdir -p -- "$folder" || die "cannot make $folder"
  [[ -e $folder/sweep || -z $(find "$folder" -mindepth 1 -maxdepth 1 ! -name lock -print -quit) ]] ||
    die "$folder holds other files: choose an empty or new folder"

  # Status 75 is a lock that is held. Any other failure is a file system without locks.
  local status=0
  [[ -w $folder ]] || die "cannot write to $folder"
  exec 9>>"$folder/lock"
  flock --nonblock --conflict-exit-code 75 9 2>/dev/null || status=$?
  ((status != 75)) || die "another call is submitting to $folder"

  trap tidy_folder EXIT
  if [[ ! -e $folder/sweep ]]; then
    unused=1
    describe_sweep >"$folder/sweep"
  fi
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

# Outlasts a controller that does not answer for a while.
await_jobs() {
  local queued pause=1
  until queued=$(queued_jobs) && [[ -z $queued ]]; do
    sleep $((pause < 30 ? pause++ : pause))
  done
}

# Sets `unfinished` to the shards with work left, parted by commas, and `stopped` to their journals,
# which are named from the folder.
survey_journals() {
  local journal started=() report count status=0
  unfinished='' stopped=()
  for journal in "$folder"/shard-*.journal "$folder"/shard-*.parts-*/*.journal; do
    if [[ -f $journal ]] && (($(head -n 1 "$journal" | wc -l))); then started+=("${journal#"$folder"/}"); fi
  done
  if ((${#started[@]} == 0)); then
    unfinished=$(seq -s , "$shards")
    return
  fi
  report=$(cd -- "$folder" && "$knightsweep" merge --json "${started[@]}" 2>&1) || status=$?
  [[ $status == [013] ]] || die "the journals cannot be merged, so nothing more was submitted: $report"
  [[ $report =~ \"count\":([0-9]+) ]] || die "merge reported no count"
  count=${BASH_REMATCH[1]}
  # A search that has the solutions it was asked for is over, though its shards are not.
  if [[ $goal == solve && -n $limit ]] && ((count >= 10#$limit)); then return; fi
  [[ $report =~ \"unfinished_shards\":\[([0-9,]*)\] ]] || die "merge reported no shards"
  unfinished=${BASH_REMATCH[1]}
  [[ $report =~ \"unfinished_journals\":\[([^]]*)\] ]] || die "merge reported no journals"
  IFS=, read -ra stopped <<<"${BASH_REMATCH[1]//\"/}"
}

# Sets `tasks` to a journal for each array task. A shard that has not begun gets its own task, and
# the other tasks share what the stopped journals have left.
plan_tasks() {
  local shard journal task part into parts free=() serial=1
  local -A is_begun=()
  tasks=() spread=0
  for journal in "${stopped[@]}"; do is_begun[${journal%%.*}]=1; done
  for shard in ${unfinished//,/ }; do
    [[ -n ${is_begun[shard-$shard]:-} ]] || tasks[shard]=shard-$shard.journal
  done
  for ((task = 1; task <= shards; task++)); do [[ -n ${tasks[task]:-} ]] || free+=("$task"); done
  for ((task = 0; task < ${#stopped[@]} && ${#free[@]} > 0; task++)); do
    journal=${stopped[task]} into=$((${#free[@]} / (${#stopped[@]} - task)))
    if ((into < 2 || test_only)); then
      tasks[free[0]]=$journal free=("${free[@]:1}")
      continue
    fi
    while parts=${journal%%.*}.parts-$serial && [[ -e $folder/$parts ]]; do ((serial++)); done
    "$knightsweep" split --quiet --threads 1 --into "$into" --output "$folder/$parts" "$folder/$journal" ||
      die "$journal cannot be split, so nothing more was submitted"
    for ((part = 1; part <= into; part++)); do tasks[free[part - 1]]="$parts/$part.journal"; done
    free=("${free[@]:into}") spread=1
  done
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

# sbatch says only "Invalid job array specification".
check_array_limits() {
  local config numbers=("${!tasks[@]}")
  config=$(scontrol show config 2>/dev/null) || return 0
  if [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]] && ((numbers[-1] >= BASH_REMATCH[1])); then
    die "SHARDS must be below this cluster's MaxArraySize, ${BASH_REMATCH[1]}"
  elif [[ ${config,,} =~ max_array_tasks=([0-9]+) ]] && ((${#tasks[@]} > BASH_REMATCH[1])); then
    die "SHARDS must be at most this cluster's max_array_tasks, ${BASH_REMATCH[1]}"
  fi
}

# Every word of the user's is quoted, so the jobs read none of it as shell.
write_jobs() {
  local search=("${progress[@]}" ${time_limit:+--time-limit "$time_limit"} "${adjustable[@]}" "${defining[@]}")
  cat >"$folder/shard.sh" <<JOB
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
$(declare -p tasks)
journal=\${tasks[SLURM_ARRAY_TASK_ID]}
shard=\${journal%%.*}
exec ${knightsweep@Q} $goal \\
  --threads "\${SLURM_CPUS_PER_TASK:-\${SLURM_CPUS_ON_NODE:-1}}" \\
  --shard "\${shard#shard-}/$shards" \\
  --journal ${folder@Q}/"\$journal" \\
  ${search[*]@Q}
JOB
  cat >"$folder/merge.sh" <<JOB
#!/usr/bin/env bash
cd ${folder@Q} || exit 2
shopt -s nullglob
journals=(shard-*.journal shard-*.parts-*/*.journal)
${knightsweep@Q} merge --json "\${journals[@]}" >report.json 2>/dev/null
${knightsweep@Q} merge "\${journals[@]}" >report.txt
JOB
}

# submit NAME SBATCH_ARGUMENT...: sets `job` to the new job's id, and records it.
submit() {
  local output was_unused=$unused
  # An interrupted sbatch may have submitted the job.
  unused=0
  if ! output=$(sbatch --parsable --open-mode=append --job-name="$1" "${@:2}" </dev/null 9>&-); then
    unused=$was_unused
    return 1
  fi
  # A site's wrapper may print more than the id.
  job=$(sed -En 's/^([0-9]+)(;.*)?$/\1/p' <<<"$output" | tail -n 1)
  [[ -n $job ]] || die "sbatch gave no job id; look for $1 in squeue before you try again. It said: $output"
  echo "$job" >>"$folder/jobs" || die "job $job was submitted, but could not be recorded"
}

# Of two settings, sbatch takes the later: the user's options override only what precedes them.
submit_sweep() {
  local ranges array logs=${folder//%/%%}
  check_array_limits
  ranges=$(printf '%s\n' "${!tasks[@]}" | paste -s -d , | as_ranges)
  # --array comes first, or a last option that lacks its value would swallow it.
  array=(--array="$ranges${at_once:+%$at_once}" --output="$logs/shard-%a.log" "${options[@]}" "$folder/shard.sh")
  if ((test_only)); then
    sbatch --test-only "${array[@]}" </dev/null || die "sbatch would not submit the shards"
    exit
  fi
  submit knightsweep "${array[@]}" || die "sbatch did not submit the shards"
  rm -f "$folder/report.txt" "$folder/report.json"
  say "Submitted shards $(as_ranges <<<"$unfinished") of $shards as job $job"
  if ((spread)); then say "What they had left is spread over ${#tasks[@]} tasks"; fi
  submit knightsweep-merge --output="$logs/merge.log" "${options[@]}" "${merge_cpus[@]}" \
    --dependency="afterany:$job" "$folder/merge.sh" ||
    die "sbatch did not submit the merge; call this script again when job $job has ended"
  say "Submitted the merge as job $job; it writes $folder/report.txt"
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  usage
  exit
elif (($# < 4)); then
  usage >&2
  exit 2
fi
folder=$1 shards=$2 given=() options=() merge_cpus=(--cpus-per-task=1) at_once='' time_limit=''
quiet=0 wait=0 test_only=0 created=0 unused=0 trial=''
shift 2
[[ $shards =~ ^[1-9][0-9]*$ ]] || die "SHARDS must be a positive number, not '$shards'"
while (($#)) && [[ $1 != -- ]]; do
  given+=("$1")
  shift
done
goal=${2:-}
[[ $goal == count || $goal == solve ]] || die "expected '-- count ...' or '-- solve ...'; see --help"
read_environment
read_options "${given[@]}"
read_search "${@:3}"
command -v sbatch >/dev/null || die "sbatch was not found: run this on a cluster's login node"
knightsweep=$(find_knightsweep)
claim_folder
try_search

queued=$(queued_jobs) || die "squeue failed, so nothing was submitted"
if [[ -n $queued ]]; then
  say "Nothing submitted: this sweep's jobs are still queued or running:$queued"
else
  survey_journals
  plan_tasks
  write_jobs
  if [[ -n $unfinished ]]; then submit_sweep; fi
fi

if [[ -n $queued || -n $unfinished ]]; then
  ((wait)) || exit 0
  exec 9>&-
  await_jobs
  survey_journals
  if [[ -n $unfinished ]]; then
    echo "slurm-sweep.sh: shards $(as_ranges <<<"$unfinished") are unfinished; the same command resumes them" >&2
    exit 3
  fi
fi

status=0
bash "$folder/merge.sh" || status=$?
cat "$folder/report.txt"
# Here 3 means that `solve` stopped at its limit, as it was asked to.
exit $((status == 3 ? 0 : status))
