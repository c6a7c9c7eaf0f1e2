#!/usr/bin/env bash
# Tests scripts/slurm-sweep.sh on a one-node Slurm cluster that only this test can reach.
# Run as root, with Debian's slurmctld, slurmd, slurm-client, munge, iproute2 and jq installed.
# The arguments name the tests to run; by default, all.
set -euo pipefail

if [[ ${1:-} != --isolated ]]; then
  exec unshare --net -- bash "${BASH_SOURCE[0]}" --isolated "$@"
fi
shift

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
program=$(realpath -- "$(command -v -- "${KNIGHTSWEEP:-$root/target/release/knightsweep}")")
work=$(mktemp -d)
cluster=$work/cluster
services=()
small=(count --kind knight --board 5x5)
export KNIGHTSWEEP=$program SLURM_CONF=$cluster/slurm.conf

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

clean_up() {
  local status=$? index
  set +e
  if ((status != 0)); then
    find "$work" -name '*.log' -exec tail -v -n 15 {} + >&2
    timeout 10 scancel --user=root && sleep 3
  fi
  for ((index = ${#services[@]} - 1; index >= 0; index--)); do
    kill "${services[index]}"
    timeout 10 tail --pid="${services[index]}" -s 0.1 -f /dev/null || kill -KILL "${services[index]}"
  done
  rm -rf "$work"
  exit "$status"
}
trap clean_up EXIT

# await WHAT COMMAND...: waits for the command to succeed.
await() {
  local what=$1 deadline=$((SECONDS + 600))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $what"
    sleep 0.2
  done
}

start_service() {
  "$@" >"$cluster/$1.log" 2>&1 </dev/null &
  services+=("$!")
}

node_is_idle() {
  kill -0 "${services[@]}" || fail "a service of the cluster has died"
  [[ $(sinfo -h -o %T 2>/dev/null) == idle ]]
}

queue_is_empty() {
  local jobs
  jobs=$(squeue -h) && [[ -z $jobs ]]
}

start_cluster() {
  local host
  host=$(uname -n)
  host=${host%%.*}
  ip link set dev lo up
  # getaddrinfo ignores IPv4 on a host whose only address is 127.0.0.1.
  ip address add 127.0.1.1/8 dev lo
  mkdir "$cluster"
  chmod a+rx "$work" "$cluster"
  printf '%s\n' >"$SLURM_CONF" \
    "ClusterName=knightsweep" "SlurmUser=root" "SlurmctldHost=$host(127.0.0.1)" \
    "NodeName=worker NodeHostname=$host NodeAddr=127.0.0.1 CPUs=2" \
    "PartitionName=sweeps Nodes=worker Default=YES" \
    "SlurmdParameters=config_overrides" "ReturnToService=2" \
    "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny" "AuthInfo=socket=$cluster/socket" \
    "StateSaveLocation=$cluster/controller" "SlurmctldPidFile=$cluster/controller.pid" \
    "SlurmdSpoolDir=$cluster/worker" "SlurmdPidFile=$cluster/worker.pid" \
    "SelectType=select/cons_tres" "SelectTypeParameters=CR_CPU" \
    "SchedulerParameters=sched_interval=1,sched_min_interval=0,batch_sched_delay=0,max_array_tasks=10" \
    "MaxArraySize=20" \
    "ProctrackType=proctrack/linuxproc" "TaskPlugin=task/none" "MailProg=/bin/true"

  (umask 077 && head -c 128 /dev/urandom >"$cluster/key")
  start_service munged --foreground --socket="$cluster/socket" --key-file="$cluster/key" \
    --seed-file="$cluster/seed" --pid-file="$cluster/munged.pid"
  await "munged" test -S "$cluster/socket"
  start_service slurmctld -D
  start_service slurmd -D -N worker
  await "the node" node_is_idle
}

# expect STATUS TEXT ARGUMENT...: calls the script, and checks how it ends and what it says.
expect() {
  local wanted=$1 text=$2 status=0 output
  shift 2
  output=$("$root/scripts/slurm-sweep.sh" "$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $output == *"$text"* ]] ||
    fail "expected status $wanted and '$text', got status $status and: $output"
}

holds() {
  [[ $(jq "$2" "$1") == true ]] || fail "$2 does not hold of $(<"$1")"
}

# stand_in NAME: makes standard input a program, which can call the real one as $REAL.
stand_in() {
  mkdir -p stand-ins
  { printf '#!/usr/bin/env bash\nREAL=%q\n' "$(command -v -- "$1")" && cat; } >"stand-ins/${1##*/}"
  chmod +x "stand-ins/${1##*/}"
}

# queue_is FORMAT LINE...: checks the queue, in order of submission, and then empties it.
queue_is() {
  local queue
  queue=$(squeue -h --sort=i -o "$1")
  [[ $queue == "$(printf '%s\n' "${@:2}")" ]] || fail "expected the queue '${*:2}', got: $queue"
  scancel --user=root
  await "the cancellation" queue_is_empty
}

test_a_cancelled_task_is_spread_over_the_array() {
  local folder=$work/6x7 array
  local sweep=("$folder" 8 -- count --kind knight --board 6x7 --method search --json)

  # The first run of shard 3 is frozen once it has recorded some work, so that it is certain to
  # be part done when it is cancelled, on a machine of any speed. Slurm thaws what it cancels.
  cat >"$work/freezing" <<'WRAPPER'
#!/usr/bin/env bash
if [[ ${SLURM_ARRAY_TASK_ID:-} == 3 && ! -e $FOLDER/frozen ]]; then
  (
    until grep -qs '^{"unit"' "$FOLDER/shard-3.journal"; do sleep 0.02; done
    kill -STOP $$ && touch "$FOLDER/frozen"
  ) &
fi
exec "$PROGRAM" "$@"
WRAPPER
  chmod +x "$work/freezing"
  local -x KNIGHTSWEEP=$work/freezing PROGRAM=$program FOLDER=$folder

  expect 0 "shards 1-8 of 8" "${sweep[@]}"
  array=$(head -n 1 "$folder/jobs")
  await "shard 3 to be part done" test -e "$folder/frozen"
  expect 0 "Nothing submitted" "${sweep[@]}"
  scancel "${array}_3"
  await "the first round" queue_is_empty
  holds "$folder/report.json" '.exhaustive == false and .unfinished_shards == [3]'

  holds "$folder/report.json" '.unfinished_journals == ["shard-3.journal"] and .fraction > 0.8'

  expect 0 "spread over 8 tasks" "${sweep[@]}"
  await "the second round" queue_is_empty
  holds "$folder/report.json" '.exhaustive and .count == 779938932'
  grep '^{' "$folder/shard-5.log" | tail -n 1 >"$work/part.json"
  holds "$work/part.json" '.shard == [3, 8] and .part == [5, 8]'

  # With a part lost, the journal that it came from is split afresh.
  rm "$folder/shard-3.parts-1/2.journal"
  expect 0 "779,938,932" "$folder" 8 --wait "${sweep[@]:2}"
  [[ -e $folder/shard-3.parts-2/8.journal ]] || fail "the shard was not split again"

  expect 0 "779,938,932" "${sweep[@]}"
  queue_is_empty || fail "a finished sweep was submitted again"
  expect 2 "different sweep" "$folder" 8 -- count --kind knight --board 6x6
  expect 2 "different sweep" "$folder" 4 -- count --kind knight --board 6x7
}

test_options_and_odd_names_reach_the_jobs() {
  local folder="100%a \"odd\" folder" puzzle="it's a \$(puzzle); *.toml"
  local sweep=("$folder" 2 --at-once=1 -c 2 --comment "two words" --hold -- solve "$puzzle" --json)
  cp "$root/configs/knight-moves-7.toml" "$puzzle"
  expect 0 "shards 1-2 of 2" "${sweep[@]}"
  [[ $(squeue -h -o %k) == $'two words\ntwo words' ]] || fail "an sbatch option was lost"
  xargs -n 1 scontrol release <"$folder/jobs"
  await "the sweep" queue_is_empty
  holds "$folder/report.json" '.verdict == "unique" and .solutions[0].answer == 33609'
  grep -q '"threads":2' "$folder/shard-1.log" || fail "the task did not use its two CPUs"

  echo "k_max = 6" >>"$puzzle"
  expect 2 "different sweep" "${sweep[@]}"
}

test_marks_and_method_define_a_sweep_but_memory_does_not() {
  local sweep=(ends 2 --wait -- count ends.txt --kind numbrix)
  printf 'S . .\n. . .\n. . <\n' >ends.txt
  expect 0 "the merge as job" "${sweep[@]}" --first S --last '<' --method search --memory-cap 64
  holds ends/report.json '.exhaustive and .count == 2'
  expect 0 "2 solutions" "${sweep[@]}" --first=S '--last=<' --method=search --memory-cap=32
  expect 2 "different sweep" "${sweep[@]}" --first S --last '<' --method frontier
  expect 2 "different sweep" "${sweep[@]}" --first '<' --last S --method search
}

test_solve_is_over_at_its_limit() {
  local sweep=(limit 2 -- solve --kind knight --board 5x5)
  expect 0 "shards 1-2 of 2" "${sweep[@]}"
  await "the sweep" queue_is_empty
  expect 0 "multiple" "${sweep[@]}"
}

test_bad_input_submits_nothing() {
  expect 2 "missing.toml" bad 2 -- count missing.toml
  expect 2 "SHARDS" bad 0 -- count --kind knight --board 5x5
  expect 2 "--cpus-per-task" bad 2 -- count --kind knight --board 5x5 -j 4
  expect 2 "other files" "$cluster" 2 -- count --kind knight --board 5x5
  expect 2 "did not submit" bad 2 --partition=absent -- count --kind knight --board 5x5
  expect 2 "did not submit" bad 2 --mail-user -- "${small[@]}"
  expect 2 "sets --array itself" bad 2 --arr=1-2 -- "${small[@]}"
  expect 2 "sets --array itself" bad 2 -Ha1-2 -- "${small[@]}"
  expect 2 "SLURM_CLUSTERS" bad 2 --cluster=other -- "${small[@]}"
  expect 2 "max_array_tasks, 10" bad 11 -- "${small[@]}"
  expect 2 "MaxArraySize, 20" bad 20 -- "${small[@]}"
  expect 0 "to start at" bad 10 --test-only -- "${small[@]}"
  queue_is_empty || fail "bad input was submitted"
  [[ ! -e bad ]] || fail "a folder was left behind"
}

test_quiet_submits_both_jobs() {
  local option output
  for option in --quiet --qui -HQ; do
    output=$("$root/scripts/slurm-sweep.sh" quiet 2 --hold "$option" --comment -Wide -- "${small[@]}" 2>&1) ||
      fail "$option failed: $output"
    [[ -z $output ]] || fail "$option said: $output"
    queue_is '%j %k' "knightsweep -Wide" "knightsweep-merge -Wide"
  done
}

test_wait_ends_with_the_report() {
  # Every task fails, which sbatch --wait would give as its own failure.
  stand_in "$program" <<'PROGRAM'
[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || exit 2
exec "$REAL" "$@"
PROGRAM
  KNIGHTSWEEP=stand-ins/${program##*/} SBATCH_WAIT=1 expect 3 "shards 1-2 are unfinished" waited 2 -- "${small[@]}"
  expect 0 "1,728" waited 2 --wait -- "${small[@]}"
  queue_is_empty || fail "--wait did not wait for the merge"
}

test_the_environment_neither_hides_nor_multiplies_jobs() {
  local setting sweep=(hidden 2 --hold -- "${small[@]}")
  SBATCH_ARRAY_INX=1-5 expect 0 "shards 1-2 of 2" "${sweep[@]}"
  for setting in SQUEUE_STATES=running SQUEUE_NAMES=other SQUEUE_PARTITION=other SQUEUE_ACCOUNT=other; do
    (export "${setting?}" && expect 0 "Nothing submitted" "${sweep[@]}")
  done

  # A second cluster would need an accounting database.
  stand_in squeue <<'PROGRAM'
[[ ${SLURM_CLUSTERS:-} != other ]] || exec env -u SLURM_CLUSTERS "$REAL" "$@"
PROGRAM
  PATH=$work/stand-ins:$PATH SBATCH_CLUSTERS=other expect 0 "Nothing submitted" "${sweep[@]}"
  queue_is '%j %K' "knightsweep 1-2" "knightsweep-merge N/A"

  SLURM_CPUS_PER_TASK=7 expect 0 "1,728" hidden 2 -W -- "${small[@]}" --json
  grep -q '"threads":1' hidden/shard-1.log || fail "a task took its caller's CPU count"
}

test_the_merge_asks_for_no_conflicting_cpus() {
  expect 0 "the merge as job" cpus 2 --hold -c 2 -- "${small[@]}"
  queue_is %c 2 1

  # These options need Slurm 23.02 or a GPU, so this sbatch only checks them as the real one does.
  stand_in sbatch <<'PROGRAM'
kept=() other=${SBATCH_TRES_PER_TASK:-}
for word; do
  if [[ $word == --tres-per-task=* || $word == --cpus-per-gpu=* ]]; then other=$word; else kept+=("$word"); fi
done
[[ -z $other || $* != *--cpus-per-task* ]] || exit 1
exec env -u SBATCH_TRES_PER_TASK "$REAL" "${kept[@]}"
PROGRAM
  local PATH=$work/stand-ins:$PATH
  expect 0 "the merge as job" tres 2 --hold --tres-per-task=cpu=2 -- "${small[@]}"
  expect 0 "the merge as job" gpu 2 --hold --cpus-per-gpu=2 -- "${small[@]}"
  SBATCH_TRES_PER_TASK=cpu=2 expect 0 "the merge as job" variable 2 --hold -- "${small[@]}"
  queue_is %j knightsweep{,-merge} knightsweep{,-merge} knightsweep{,-merge}
}

test_the_job_id_is_found_in_a_wrappers_output() {
  stand_in sbatch <<'PROGRAM'
echo "2 projects are over quota"
"$REAL" "$@" | sed "${EDIT:-s/$/;cluster/}"
PROGRAM
  local PATH=$work/stand-ins:$PATH
  expect 0 "the merge as job" wrapped 2 --hold -- "${small[@]}"
  queue_is %F "$(<wrapped/jobs)"
  EDIT=d expect 2 "look for knightsweep in squeue" wrapped 2 --hold -- "${small[@]}"
  queue_is %j knightsweep
}

test_the_trial_runs_in_the_folder_and_its_warnings_show() {
  stand_in "$program" <<'PROGRAM'
echo "warning: $*" >&2
exec "$REAL" "$@"
PROGRAM
  KNIGHTSWEEP=stand-ins/${program##*/} TMPDIR=$work/absent \
    expect 0 "--journal $(realpath .)/tried/" tried 2 --hold -- "${small[@]}"
  [[ -z $(find tried -name '*journal' -o -name '.*') ]] || fail "the trial left files behind"
  queue_is %j knightsweep knightsweep-merge
}

cd "$work"
start_cluster
mapfile -t names < <(compgen -A function test_)
for name in "${@:-${names[@]}}"; do
  "$name"
  rm -rf stand-ins
  echo "ok: $name"
done
