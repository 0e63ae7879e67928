//go:build slow

package render

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/auditcase"
)

// driver uses the page as a reader would, and leaves what it saw in the title.
const driver = `{
  const seen = [];
  const text = (id) => document.getElementById(id).textContent;
  const counts = (name) => seen.push(name + ": " + text("finding-count") + ", " + text("access-count"));
  const clear = () => document.getElementById("clear").click();
  counts("all");
  seen.push("injected: " + document.querySelectorAll("img, svg").length);
  seen.push("as text: " + ["<img src=x onerror", "<svg onload"].every((s) => text("findings").includes(s)));
  seen.push("fits: " + (document.querySelectorAll("#picture tr").length < 50));
  seen.push("styled: " + getComputedStyle(document.forms[0]).position);
  const filters = {severity: "error", kind: "agent", text: "SERVICE 1990", path: "/srv/team-1/job-1", seen: "running"};
  for (const [name, value] of Object.entries(filters)) {
    const input = document.forms[0].elements[name];
    input.value = value;
    input.dispatchEvent(new Event("input", {bubbles: true}));
    counts(name);
    clear();
  }
  for (const path of ["~/link/../link//x", "/mnt/link/x", "/srv/team-2/x", "relative"]) {
    document.forms[0].elements.path.value = path;
    document.forms[0].dispatchEvent(new Event("input"));
    seen.push(path + ": " + text("access-count") + ", " + text("route-count") + " routes, " +
      text("findings").includes("access.escalation") + ", " + text("unsure").split(" ", 4).join(" "));
  }
  document.title = seen.join("|");
}`

func TestPageInABrowser(t *testing.T) {
	r := review(t, 2000)
	front, team := audit.Subject{Kind: "agent", ID: "front"}, audit.Subject{Kind: "agent", ID: "team-2"}
	r.Evidence.Home, r.Evidence.Routes = "/mnt", "all"
	step := input.Step{Hub: "sessions", By: "sessions_send", Writable: true}
	r.Graph = []graph.Node{
		{Holders: []audit.Subject{front}, Steps: []input.Step{step}},
		{Holders: []audit.Subject{team}, Relay: true, Hears: []string{step.Hub}, Paths: []graph.HeldPath{
			{Path: "/b"}, {Path: "/srv/team-2", Writable: true},
		}},
	}
	r.Access = append(r.Access, audit.Access{
		Path: "/b", Holder: front, Seen: "configured", Route: []audit.Step{{From: front, To: team, By: step.By}},
	})
	r.Findings = append(r.Findings, audit.Finding{
		Code: "access.escalation", Severity: "warning", Subject: front, Path: "/b",
	})
	want := "all: 203 of 203, 4015 of 4015|injected: 0|as text: true|fits: true|styled: sticky" +
		"|severity: 1 of 203, 4015 of 4015|kind: 2 of 203, 11 of 4015|text: 1 of 203, 2 of 4015" +
		"|path: 24 of 203, 227 of 4015|seen: 203 of 203, 2 of 4015" +
		`|~/link/../link//x: 2 of 4015, 0 routes, false, Read as /mnt/"><svg onload=alert(1)>/x.|/mnt/link/x: ` +
		`2 of 4015, 0 routes, false, Read as /mnt/"><svg onload=alert(1)>/x.` +
		"|/srv/team-2/x: 226 of 4015, 1 routes, true, Read as /srv/team-2/x. " +
		"A|relative: 0 of 4015, 0 routes, false, This report cannot tell"
	if got := drive(t, formatted(t, "html", r), driver); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// asker types each host's paths into the page, and leaves the holders that it lists in the title.
const asker = `{
  const {host, path} = document.forms[0].elements;
  document.title = JSON.stringify(%s.map((paths, i) => paths.map((typed) => {
    [host.selectedIndex, path.value] = [i, typed];
    const holders = {};
    const {access, total} = filtered(reports[i], tables[i]);
    for (const a of access) holders[keyOf(a.holder)] ||= a.writable;
    return {holders, total};
  })));
}`

func TestThePageNamesTheHoldersOfAPathAsTheCommandDoes(t *testing.T) {
	var hosts []auditcase.Installation
	var results []audit.Result
	var paths [][]string
	for seed := range 16 {
		in := auditcase.Random(t, seed)
		hosts, results, paths = append(hosts, in), append(results, in.Review("")), append(paths, in.Paths)
	}
	var page bytes.Buffer
	must(t, Audit(&page, "html", results...))
	typed, err := json.Marshal(paths)
	must(t, err)
	var shown [][]struct {
		Holders auditcase.Holders
		Total   string
	}
	must(t, json.Unmarshal([]byte(drive(t, page.String(), fmt.Sprintf(asker, typed))), &shown))
	for seed, in := range hosts {
		for i, path := range in.Paths {
			got, asked := shown[seed][i], in.Review(path)
			want := auditcase.HoldersIn(asked.Access, path)
			if !maps.Equal(got.Holders, want) || got.Total != holdersLine(asked) {
				t.Errorf("seed %d, %s: the page has %v, want %v, %s", seed, path, got, want, holdersLine(asked))
			}
		}
	}
}

// drive opens a page with a further script, and gives the title that it leaves.
func drive(t *testing.T, page, script string) string {
	t.Helper()
	chromium, dir := testenv.Program(t, "chromium"), t.TempDir()
	// Only that script is let in: the page's own script and style still have to match their hashes.
	page = strings.Replace(page, "script-src ", "script-src "+cspHash(script)+" ", 1)
	page = strings.Replace(
		page, "</body>", "<script>"+script+`</script><script>document.title = "an unlisted script ran"</script></body>`, 1,
	)
	file := filepath.Join(dir, "review.html")
	must(t, os.WriteFile(file, []byte(page), 0o600))

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom",
		"--window-size=1280,900",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, file)...)
	cmd.Env = append(os.Environ(), "HOME="+dir)
	run := testenv.Run(t, cmd)
	title := regexp.MustCompile(`<title>(.*)</title>`).FindStringSubmatch(run.Stdout)
	if title == nil {
		t.Fatalf("exit %d, no page:\n%s", run.Exit, run.Stderr)
	}
	return html.UnescapeString(title[1])
}
