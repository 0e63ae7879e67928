#!/bin/sh
# The work of the weekly report. Replace it with your own; gather and write must be safe to repeat.
#
# Usage: steps.sh STEP FOLDER WEEK
set -eu

drafts=$2/drafts/$3 outbox=$2/outbox week=$3
mkdir -p "$drafts" "$outbox"

case $1 in
gather)
  remit workboard list --status done --json >"$drafts/cards.json"
  ;;
write)
  jq -r --arg week "$week" '
    [.cards[] | select((.completedAt // .updatedAt) / 1000 > now - 7 * 86400)]
    | "# Report for \($week)\n\nCards done in the last seven days: \(length)\n", "- \(.[].title)"
  ' "$drafts/cards.json" >"$drafts/report.md"
  ;;
deliver)
  cp "$drafts/report.md" "$outbox/.$week.part"
  mv "$outbox/.$week.part" "$outbox/$week.md"
  ;;
delivered)
  # Exit 0 if the report has arrived, 1 if it has not, and 2 if that cannot be known, as with mail.
  [ -e "$outbox/$week.md" ]
  ;;
*)
  echo "unknown step: $1" >&2
  exit 2
  ;;
esac
