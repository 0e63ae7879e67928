//go:build slow

package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
)

// reader leaves in the title what the page shows of each host.
const reader = `{
  const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
  const {host} = document.forms[0].elements;
  document.title = JSON.stringify([...host.options].map((_, i) => {
    host.selectedIndex = i;
    render();
    const names = [...document.querySelectorAll("#picture thead span.agent")];
    return {
      names: names.filter((e) => e.scrollHeight <= e.clientHeight + 1).map((e) => e.textContent),
      fits: byId("picture").scrollWidth <= byId("picture").clientWidth,
      folded: texts("#picture .folded"), expired: texts("#findings .expired, .tasks .expired"),
      code: texts("#findings p code, header code, footer code"), prose: texts("#findings p, header p, footer td"),
    };
  }));
}`

type shownHost struct {
	Names, Folded, Expired, Code, Prose []string
	Fits                                bool
}

func TestTheReportCanBeRead(t *testing.T) {
	const path = "/srv/a `b` c"
	worded := review(t, 0)
	worded.Evidence.NotSeen = []string{"all of " + path + "; run `remit doctor`"}
	f := &worded.Findings[0]
	f.Path, f.Subject.Name = path, "Run `remit confine` or `"
	f.Message, f.Fix = path+" is in `never`", "Run `remit confine` or `remit grant`."

	results, sizes := []audit.Result{worded}, []int{13, 30, 50, 500}
	for _, agents := range sizes {
		var r audit.Result
		for i := range agents {
			id := fmt.Sprint("customer-support-escalations-europe-", i)
			r.Access = append(r.Access, audit.Access{
				Path: "/srv/" + id, Writable: true, Holder: audit.Subject{Kind: "agent", ID: id}, Via: "workspace",
			})
		}
		results = append(results, r)
	}
	var page bytes.Buffer
	must(t, Audit(&page, "html", results...))
	var shown []shownHost
	must(t, json.Unmarshal([]byte(drive(t, page.String(), reader)), &shown))

	t.Run("code", func(t *testing.T) {
		code := slices.Compact(slices.Sorted(slices.Values(shown[0].Code)))
		if !slices.Equal(code, []string{"never", "remit confine", "remit doctor", "remit grant"}) {
			t.Errorf("the code is %q", code)
		}
		prose := strings.Join(shown[0].Prose, "\n")
		if strings.Count(prose, path) != 2 || strings.Contains(strings.ReplaceAll(prose, path, ""), "`") {
			t.Errorf("the texts are:\n%s", prose)
		}
	})
	t.Run("an expired suppression", func(t *testing.T) {
		if !slices.Equal(shown[0].Expired, []string{expiredNote, expiredNote}) {
			t.Errorf("the task and the finding say %q", shown[0].Expired)
		}
	})
	t.Run("the picture", func(t *testing.T) {
		for i, agents := range sizes {
			host, named := shown[i+1], 0
			for _, a := range results[i+1].Access {
				if slices.Contains(host.Names, a.Holder.ID) {
					named++
				}
			}
			explained := len(host.Folded) == 1 && strings.HasPrefix(host.Folded[0], "500 agents are too many")
			if !host.Fits || explained != (agents == 500) || !explained && named != agents {
				t.Errorf("of %d agents %d are named; it fits: %v; it says %q", agents, named, host.Fits, host.Folded)
			}
		}
	})
}
