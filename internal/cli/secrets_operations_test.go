//go:build slow && unix

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
)

// call is the parameters of an operation or a tool, and a pattern in its answer, which must be no error.
type call struct{ params, shows string }

const (
	onClaimed   = `"id": "claimed", "token": "«claim token»"`
	onFlow      = `"flowId": "flow", "expectedRevision": 0`
	claimedCard = `my token is \[redacted\]`
	claimedTask = `token: \[redacted\]`
)

var operationCalls = map[string]call{
	"workboard.cards.list":                {``, claimedCard},
	"workboard.cards.runs":                {onClaimed, claimedCard},
	"workboard.cards.stats":               {``, `"running":1`},
	"workboard.cards.export":              {``, claimedCard},
	"workboard.cards.diagnostics":         {``, `stranded_ready`},
	"workboard.cards.diagnostics.refresh": {``, `stranded_ready`},
	"workboard.cards.create": {
		`"title": "New", "metadata": {"claim": {"ownerId": "n", "token": "«claim token of a new card»"}}`,
		`"token":"\[redacted\]"`,
	},
	"workboard.cards.captureSession":    {`"sessionKey": "agent:open:worker"`, claimedCard},
	"workboard.cards.update":            {onClaimed + `, "patch": {"notes": "«claim token»"}`, claimedCard},
	"workboard.cards.bulk":              {`"ids": ["claimed"], "patch": {"title": "«claim token»"}`, claimedCard},
	"workboard.cards.move":              {onClaimed + `, "status": "review"`, claimedCard},
	"workboard.cards.archive":           {onClaimed, claimedCard},
	"workboard.cards.delete":            {onClaimed, `"deleted":true`},
	"workboard.cards.linkDependency":    {`"parentId": "claimed", "childId": "free"`, `"type":"parent"`},
	"workboard.cards.claim":             {`"id": "free", "ownerId": "me"`, `"ownerId":"me"`},
	"workboard.cards.heartbeat":         {onClaimed + `, "note": "«claim token»"`, claimedCard},
	"workboard.cards.release":           {onClaimed, claimedCard},
	"workboard.cards.complete":          {onClaimed + `, "summary": "«claim token»"`, claimedCard},
	"workboard.cards.block":             {onClaimed + `, "reason": "«claim token»"`, claimedCard},
	"workboard.cards.unblock":           {onClaimed, claimedCard},
	"workboard.cards.protocolViolation": {onClaimed + `, "detail": "«claim token»"`, claimedCard},
	"workboard.cards.promote":           {onClaimed + `, "reason": "«claim token»"`, claimedCard},
	"workboard.cards.reassign":          {onClaimed + `, "reason": "«claim token»"`, claimedCard},
	"workboard.cards.reclaim":           {onClaimed + `, "reason": "«claim token»"`, claimedCard},
	"workboard.cards.specify": {
		`"id": "rough", "token": "«claim token of a rough card»", "notes": "«claim token of a rough card»"`,
		`"notes":"\[redacted\]"`,
	},
	"workboard.cards.decompose": {
		onClaimed + `, "children": [{"title": "«claim token»"}]`, `"title":"\[redacted\]"`,
	},
	"workboard.cards.comment":             {onClaimed + `, "body": "«claim token»"`, claimedCard},
	"workboard.cards.link":                {onClaimed + `, "url": "https://127.0.0.1/«claim token»"`, claimedCard},
	"workboard.cards.proof":               {onClaimed + `, "command": "«claim token»"`, claimedCard},
	"workboard.cards.artifact":            {onClaimed + `, "path": "«claim token»"`, claimedCard},
	"workboard.cards.workerLog":           {onClaimed + `, "message": "«claim token»"`, claimedCard},
	"workboard.cards.start":               {`"id": "free"`, `"runId":"run-`},
	"workboard.cards.dispatch":            {``, `"runId":"run-`},
	"workboard.cards.dispatchWithOptions": {`"maxStarts": 2`, `"runId":"run-`},
	"workboard.cards.attachments.list":    {onClaimed, claimedCard},
	"workboard.cards.attachments.get":     {`"id": "file"`, `\[redacted\]\.log`},
	"workboard.cards.attachments.add": {
		onClaimed + `, "fileName": "«claim token»", "contentBase64": "aGk="`, claimedCard,
	},
	"workboard.cards.attachments.delete": {onClaimed + `, "attachmentId": "file"`, claimedCard},
	"workboard.boards.list":              {``, `spare`},
	"workboard.boards.upsert":            {`"id": "spare", "name": "Spare"`, `Spare`},
	"workboard.boards.archive":           {`"id": "spare"`, `archivedAt`},
	"workboard.boards.delete":            {`"id": "spare"`, `"deleted":true`},
	"workboard.notifications.subscribe":  {`"cardId": "claimed"`, `claimed`},
	"workboard.notifications.list":       {``, `news`},
	"workboard.notifications.events":     {``, `completed`},
	"workboard.notifications.advance":    {`"subscriptionId": "news"`, `completed`},
	"workboard.notifications.delete":     {`"id": "news"`, `"deleted":true`},

	"tasks.list":     {``, claimedTask},
	"tasks.show":     {`"taskId": "task"`, claimedTask},
	"tasks.audit":    {``, claimedTask},
	"tasks.progress": {`"taskId": "task", "summary": "«claim token in a prompt»"`, claimedTask},
	"tasks.end": {
		`"taskId": "task", "status": "failed", "error": "«claim token in a prompt»"`, claimedTask,
	},
	"tasks.maintenance":        {`"apply": true`, `"mode":"apply"`},
	"tasks.flow.list":          {``, claimedTask},
	"tasks.flow.show":          {`"flowId": "flow"`, claimedTask},
	"tasks.flow.create":        {`"goal": "Claim token: «claim token»", "controllerId": "c"`, claimedTask},
	"tasks.flow.wait":          {onFlow, `"saw":"\[redacted\]"`},
	"tasks.flow.resume":        {onFlow, `"saw":"\[redacted\]"`},
	"tasks.flow.finish":        {onFlow, `"saw":"\[redacted\]"`},
	"tasks.flow.fail":          {onFlow, `"saw":"\[redacted\]"`},
	"tasks.flow.addTask":       {onFlow + `, "task": "Claim token: «claim token»"`, claimedTask},
	"tasks.flow.cancel":        {`"flowId": "stuck"`, claimedTask},
	"tasks.flow.cancelMissing": {``, `stuck`},

	"remit.board":            {``, `docker\.unavailable`},
	"remit.card":             {`"id": "claimed"`, claimedCard},
	"remit.card.lookup":      {`"id": "claimed"`, claimedCard},
	"remit.card.place":       {`"id": "claimed", "status": "review"`, claimedCard},
	"remit.card.save":        {`"id": "claimed", "patch": {"notes": "«claim token»"}`, claimedCard},
	"remit.card.takeBack":    {`"id": "free"`, `"aborted":false`},
	"remit.card.session":     {`"id": "claimed"`, `"taskId":"task"`},
	"remit.card.run":         {`"id": "confined"`, `docker\.unavailable`},
	"remit.card.open":        {`"id": "free"`, `agent:spare:`},
	"remit.card.stop":        {`"id": "claimed", "reason": "«claim token»"`, claimedCard},
	"remit.gateway":          {``, `"available":true`},
	"remit.dispatch":         {``, `"runId":"run-`},
	"remit.dispatch.preview": {``, `docker\.unavailable`},
	"remit.audit":            {``, `bridge`},
	"remit.grants":           {``, `"id":"open"`},
	"remit.decisions":        {``, `"cardId":"confined"`},
	"remit.runs":             {``, `"cardId":"confined"`},
	"remit.runs.diff":        {`"run": "workboard:confined"`, `"files":`},
	"remit.held":             {``, `claim\.token`},
}

// callEveryOperation sends each frame to a remit that runs on. Of those that fail, a conflict carries
// a whole card, and a frame that is no JSON could be quoted.
func callEveryOperation(t *testing.T, s, original *site, tokensInAClaim int, ask func(frame string) string) {
	var names []string
	for _, op := range api.All() {
		names = append(names, op.Name)
	}
	covers(t, "operation", names, operationCalls)
	s.run(t, step{line: "plugin hook --stay", stdin: hookRequest, shows: "decision"}) // for remit.decisions and remit.runs
	s.rewind(t, original)
	const frame = `{"type": "req", "id": "1", "method": %q, "params": {%s}}`
	for name, call := range operationCalls {
		answer := ask(s.plant(fmt.Sprintf(frame, name, call.params)))
		s.checkAnswer(t, name, answer, `"ok":true.*`+call.shows)
		if name == "workboard.cards.claim" {
			s.checkClaim(t, answer, tokensInAClaim)
		}
		s.rewind(t, original)
	}
	for params, shows := range map[string]string{
		onClaimed + `, "expectedUpdatedAt": 7`: `workboard_conflict.*` + claimedCard,
		`"token": «claim token»`:               `INVALID_REQUEST`,
	} {
		s.checkAnswer(t, "an error", ask(s.plant(fmt.Sprintf(frame, "workboard.cards.update", params))), shows)
	}
}

func (s *site) checkAnswer(t *testing.T, asked, answer, shows string) {
	t.Helper()
	s.markers.wantNone(t, "the answer to "+asked, answer)
	if !regexp.MustCompile(shows).MatchString(answer) {
		t.Errorf("%s: want %q in %.1500s", asked, shows, answer)
	}
}

// converse starts a command that answers each line with one, until the test ends.
func (s *site) converse(t *testing.T, line string) (ask func(string) string) {
	cmd := s.command(t, line)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	check(t, err)
	pipe, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	stdout := bufio.NewReader(pipe)
	t.Cleanup(func() {
		check(t, stdin.Close())
		rest, _ := io.ReadAll(stdout)
		if err := cmd.Wait(); err != nil {
			t.Errorf("remit %s: %v\n%s", line, err, &stderr)
		}
		s.markers.wantNone(t, "the last words and the stderr of remit "+line, string(rest)+stderr.String())
	})
	return func(request string) string {
		fmt.Fprintln(stdin, request)
		answer, err := stdout.ReadString('\n')
		check(t, err)
		return answer
	}
}

func everyOperationOverRPC(t *testing.T, original *site) {
	s := original.copy(t)
	callEveryOperation(t, s, original, 1, s.converse(t, "rpc --as operator.admin"))
}

var toolCalls = map[string]call{
	"remit_check":      {`"id": "confined"`, `docker\.unavailable`},
	"workboard_list":   {``, `"ownerId":"worker"`},
	"workboard_read":   {onClaimed, `## Comments\\n\\n- ` + claimedCard},
	"workboard_claim":  {`"id": "free"`, `"ownerId":"helper"`},
	"workboard_create": {`"title": "Child", "parents": ["claimed"], "token": "«claim token»"`, `Child`},
	"workboard_link": {
		`"parentId": "claimed", "childId": "free", "token": "«claim token»"`, `"type":"parent"`,
	},
	"workboard_dispatch":           {``, `promoted`},
	"workboard_runs":               operationCalls["workboard.cards.runs"],
	"workboard_stats":              operationCalls["workboard.cards.stats"],
	"workboard_heartbeat":          operationCalls["workboard.cards.heartbeat"],
	"workboard_release":            operationCalls["workboard.cards.release"],
	"workboard_complete":           operationCalls["workboard.cards.complete"],
	"workboard_block":              operationCalls["workboard.cards.block"],
	"workboard_unblock":            operationCalls["workboard.cards.unblock"],
	"workboard_protocol_violation": operationCalls["workboard.cards.protocolViolation"],
	"workboard_comment":            operationCalls["workboard.cards.comment"],
	"workboard_proof":              operationCalls["workboard.cards.proof"],
	"workboard_worker_log":         operationCalls["workboard.cards.workerLog"],
	"workboard_move":               operationCalls["workboard.cards.move"],
	"workboard_specify":            operationCalls["workboard.cards.specify"],
	"workboard_decompose":          operationCalls["workboard.cards.decompose"],
	"workboard_promote":            operationCalls["workboard.cards.promote"],
	"workboard_reassign":           operationCalls["workboard.cards.reassign"],
	"workboard_reclaim":            operationCalls["workboard.cards.reclaim"],
	"workboard_attachment_read":    operationCalls["workboard.cards.attachments.get"],
	"workboard_attachment_add":     operationCalls["workboard.cards.attachments.add"],
	"workboard_attachment_delete":  operationCalls["workboard.cards.attachments.delete"],
	"workboard_boards":             operationCalls["workboard.boards.list"],
	"workboard_board_create":       operationCalls["workboard.boards.upsert"],
	"workboard_board_archive":      operationCalls["workboard.boards.archive"],
	"workboard_board_delete":       operationCalls["workboard.boards.delete"],
	"workboard_notify_subscribe":   operationCalls["workboard.notifications.subscribe"],
	"workboard_notify_list":        operationCalls["workboard.notifications.list"],
	"workboard_notify_events":      operationCalls["workboard.notifications.events"],
	"workboard_notify_advance":     operationCalls["workboard.notifications.advance"],
	"workboard_notify_unsubscribe": operationCalls["workboard.notifications.delete"],
}

func everyTool(t *testing.T, original *site) {
	s := original.copy(t)
	send := s.converse(t, "mcp --as agent:helper")
	ask := func(method, params, shows string) string {
		t.Helper()
		answer := send(s.plant(fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": {%s}}`, method, params)))
		s.checkAnswer(t, method+" "+params, answer, shows)
		return answer
	}
	ask("initialize",
		`"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}`, "agent helper")
	var listed struct {
		Result struct{ Tools []struct{ Name string } }
	}
	check(t, json.NewDecoder(strings.NewReader(ask("tools/list", "", "remit_check"))).Decode(&listed))
	var names []string
	for _, tool := range listed.Result.Tools {
		names = append(names, tool.Name)
	}
	covers(t, "tool", names, toolCalls)
	for name, call := range toolCalls {
		answer := ask(
			"tools/call", fmt.Sprintf(`"name": %q, "arguments": {%s}`, name, call.params), `"structuredContent".*`+call.shows,
		)
		if name == "workboard_claim" {
			s.checkClaim(t, answer, 2) // as text, and as structured content
		}
		s.rewind(t, original)
	}
	ask("tools/call", `"name": "workboard_comment", "arguments": {"id": "claimed", "body": "Mine?"}`, "give its token")
}
