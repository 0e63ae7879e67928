package policy

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/remit/remit/policy/internal/syntax"
)

var update = flag.Bool("update", false, "write the .compiled files")

func TestPrecompiledRulesAreCurrent(t *testing.T) {
	for pkg, precompiled := range map[string][]byte{"gate": precompiledGate, "audit": precompiledAudit} {
		rules, err := compileBuiltIn("lib", pkg)
		if err != nil {
			t.Fatal(err)
		}
		text, err := syntax.Encode(rules.compiler.Modules)
		if err != nil {
			t.Fatal(err)
		}
		text = append(digestLine(pkg), text...)
		if *update {
			if err := os.WriteFile(pkg+".compiled", text, 0o600); err != nil {
				t.Fatal(err)
			}
		} else if !bytes.Equal(text, precompiled) {
			t.Errorf("%s.compiled is out of date; run make generate", pkg)
		}
	}
}
