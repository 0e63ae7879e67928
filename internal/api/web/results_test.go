//go:build unix

package web_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/testenv"
)

func TestOnlyThePageGetsTheCauseOfARefusal(t *testing.T) {
	s := emptySite(t, "--as", "operator.write")
	id := s.elsewhere("workboard.cards.create", object{"title": "Sound"}).ID
	for _, c := range []struct {
		method string
		params object
		want   board.Cause
	}{
		{"comment", object{"id": id, "body": "sound"}, board.Cause{}},
		{"comment", object{"id": "gone", "body": "sound"}, board.Cause{Code: board.CodeNoCard}},
		{"comment", object{"id": id}, board.Cause{Code: board.CodeRequired, Parameter: "body", Problem: "is required"}},
		{"heartbeat", object{"id": id}, board.Cause{Code: board.CodeCardState, CardID: id, Problem: "is not claimed"}},
		{
			"create", object{"title": "Wide", "workspace": object{"kind": "dir", "path": s.root}},
			board.Cause{Code: "path.outside_caller"},
		},
	} {
		method := "workboard.cards." + c.method
		got := s.call(method, c.params)
		if got.Error.Details != c.want || got.OK != (c.want.Code == "") {
			t.Errorf("%s %v: got %+v, want %+v", method, c.params, got.Error, c.want)
		}
		rpc := s.command("rpc")
		rpc.Stdin = strings.NewReader(request(t, method, c.params) + "\n")
		line := testenv.Run(t, rpc).Stdout
		if strings.Contains(line, `"details"`) || !strings.Contains(line, got.Error.Message) {
			t.Errorf("remit rpc answers %s", line)
		}
	}
}
