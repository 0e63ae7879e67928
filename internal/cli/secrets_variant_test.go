//go:build slow && unix

package cli

import (
	"slices"
	"strings"
	"testing"
)

type files map[string]string

// variant is the installation with one more secret, «it», whose kind is the variant's name.
type variant struct {
	config  string // replaces openclaw.json
	files   files
	environ string
	flags   string
	shows   string // a pattern in what remit says of it
}

func (v variant) try(t *testing.T, original *site, name string, run func(t *testing.T, s *site, flags string)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		s, named := original.copy(t), strings.NewReplacer("«it»", "«"+name+"»").Replace
		if v.config != "" {
			s.write(t, "state/openclaw.json", named(v.config))
		}
		for path, text := range v.files {
			s.write(t, path, named(text))
		}
		s.environ = append(s.environ, strings.Fields(s.plant(named(v.environ)))...)
		if !strings.Contains(v.flags, "«it»") && !slices.Contains(s.planted(t), name) {
			t.Fatal("the secret was not planted")
		}
		run(t, s, named(v.flags))
		s.checkFiles(t)
	})
}
