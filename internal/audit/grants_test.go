package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
)

// roamers has two agents with no sandbox, and a grants file.
func roamers(t *testing.T, grants string) *installation {
	in := bare(t, `{tools: {codeMode: false, allow: ["read", "write"]}, agents: {entries: {
		main: {default: true, workspace: "$ROOT/ws/main"}, web: {workspace: "$ROOT/ws/web"}}}}`)
	in.write("state/remit/grants.json5", []byte(grants))
	return in
}

// changes words the direct entries of an effect.
func (in *installation) changes(list []audit.Access) string {
	var words []string
	for _, a := range list {
		word := fmt.Sprintf("%s %s %t", a.Holder.ID, strings.TrimPrefix(a.Path, in.Root+"/"), a.Writable)
		if a.Also != nil {
			word = a.Holder.ID + " many"
		}
		words = append(words, word)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), ", ")
}

func TestTheEffectOfGrantsIsAsIfTheyWereEnforced(t *testing.T) {
	const web = `agents: {web: {host: true}}`
	for name, c := range map[string]struct{ before, after, gained, lost string }{
		"a further never": {
			`{never: ["~/a"], ` + web + `}`, `{never: ["~/a", "~/b"], ` + web + `}`, "", "main home/b true",
		},
		"a never less":    {`{never: ["~/a", "~/b"], ` + web + `}`, `{never: ["~/a"], ` + web + `}`, "main home/b true", ""},
		"the first never": {`{` + web + `}`, `{never: ["~/a"], ` + web + `}`, "", "main home/a true, main many"},
		"a first entry":   {`{}`, `{agents: {web: {}}}`, "", "web / true"},
		"a read becomes a write": {
			`{agents: {web: {read: ["~/a"]}}}`, `{agents: {web: {write: ["~/a"]}}}`, "web home/a true", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := roamers(t, c.before)
			options := in.options("")
			options.Drafts = map[string]string{in.Path("state/remit/grants.json5"): c.after}
			effect, err := audit.EffectOfGrants(t.Context(), options)
			if err != nil || in.changes(effect.Gained) != c.gained || in.changes(effect.Lost) != c.lost {
				t.Errorf("gained %q, lost %q, %v", in.changes(effect.Gained), in.changes(effect.Lost), err)
			}
		})
	}
}

func TestGrantsHideNoWideningOfTheConfig(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"without the grants": {`tools: {fs: {workspaceOnly: true}}`, ``, "web / true, web state/media false"},
		"only under them":    {``, `cwd: "$ROOT/else"`, "web else true"},
		"a narrowing":        {``, `tools: {fs: {workspaceOnly: true}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := roamers(t, `{agents: {web: {}}}`)
			with := func(settings string) string {
				return strings.Replace(in.Config, `ws/web"`, `ws/web", `+strings.ReplaceAll(settings, "$ROOT", in.Root), 1)
			}
			options := in.options("")
			options.Drafts = map[string]string{in.write("state/openclaw.json", []byte(with(c.before))): with(c.after)}
			effect, err := audit.EffectOf(t.Context(), options)
			if got := in.changes(effect.Widened); err != nil || got != c.want {
				t.Errorf("widened %q, %v", got, err)
			}
		})
	}
}
