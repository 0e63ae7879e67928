#!/bin/sh
# Drives one week's report through gather, write and deliver, as a managed flow.
# Run it as often as you like, one run at a time: it goes on from where the last run stopped.
#
# Usage: run.sh FOLDER [WEEK]    Needs remit and jq. The work itself is in steps.sh.
set -eu

folder=${1:?usage: run.sh FOLDER [WEEK]}
steps=${REPORT_STEPS:-$(dirname "$0")/steps.sh}
controller=examples/weekly-report

# flow holds the flow as it was last read, so every change is checked against that revision.
get() { printf '%s\n' "$flow" | jq -r "$@"; }
load() { flow=$(remit tasks flow show "$id" --json); }
stop() { echo "$week: $*" >&2 && exit 1; }
work() { sh "$steps" "$1" "$folder" "$week"; }
tasks() { get --arg step "$1" ".tasks[] | select(.label == \$step and ($2)) | .taskId"; }

change() {
  verb=$1 && shift
  answer=$(remit tasks flow "$verb" "$id" --revision "$(get .revision)" --json "$@") || stop "$verb was refused: $answer"
  flow=$(printf '%s\n' "$answer" | jq '.flow + {task}')
}

# A delivery that began may have arrived. Only the receiver knows; if it cannot say, a person decides.
arrived() {
  known=0 && work delivered || known=$?
  [ "$known" -gt 1 ] || return "$known"
  change wait --blocked-summary "Did the report arrive? If so, finish this flow; if not, resume it."
  stop "flow $id is blocked: the report may have been delivered"
}

step() {
  load
  [ -z "$(tasks "$1" '.status == "succeeded"')" ] || return 0
  for task in $(tasks "$1" '.status == "running"'); do
    remit tasks end "$task" --status failed --error "The run was interrupted." >/dev/null
    load
  done
  # A flow that a person has resumed is queued, which is the word to deliver again.
  if [ "$1" = deliver ] && [ -n "$(tasks deliver true)" ] && [ "$(get .status)" != queued ] && arrived; then
    return 0
  fi
  change resume --status running --step "$1"
  change add-task --label "$1" --task "The $1 step of the report for $week" --status running
  task=$(get .task.taskId)
  if work "$1"; then
    remit tasks end "$task" --status succeeded >/dev/null
  else
    remit tasks end "$task" --status failed --error "Exit status $?." >/dev/null
    stop "$1 failed; the next run tries again"
  fi
}

# An interrupted week comes before this one.
flow=$(remit tasks flow list --json)
flow=$(get --arg controller "$controller" '[.flows[] | select(.controllerId == $controller)]')
week=${2:-$(get --arg now "$(date +%G-W%V)" 'map(select(.status == "running" or .status == "queued")) | last.stateJson.week // $now')}
flow=$(get --arg week "$week" 'map(select(.stateJson.week == $week)) | first')
if [ "$flow" = null ]; then
  state=$(jq -n --arg week "$week" '{week: $week}')
  flow=$(remit tasks flow create --goal "Weekly report $week" --controller "$controller" --state "$state" --json)
  flow=$(get .flow)
fi
id=$(get .flowId)

case $(get 'if .cancelRequestedAt then "cancelled" else .status end') in
succeeded) exit 0 ;;
queued | running) ;;
*) stop "flow $id will not go on: see remit tasks flow show $id" ;;
esac

step gather
step write
step deliver
load
change finish
echo "$week: delivered"
