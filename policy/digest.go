package policy

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"sync"
)

// Digest identifies the rules that the evaluator applies.
func (e *Evaluator) Digest() string { return builtInDigest() }

var builtInDigest = sync.OnceValue(func() string {
	sum := sha256.New()
	sum.Write(inputSchema)
	names, _ := fs.Glob(sources, "rego/remit/*/*.rego") // embedded files always read
	for _, name := range names {
		if text, _ := sources.ReadFile(name); !isTest(name) {
			fmt.Fprintf(sum, "%s %d\n%s", name, len(text), text)
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
})
