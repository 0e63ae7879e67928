//go:build e2e && unix

package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

// sourceFile names a file of a checkout. Each folder has ten.
func sourceFile(dir string, i int) string {
	return filepath.Join(dir, fmt.Sprintf("src/area%d/package%d/part%d/file%d.ts", i/10000, i/200, i/10, i))
}

// fillCheckout makes a checkout of that many files, with half as many again in an ignored node_modules. It gives the
// time that git add -A took to fill the new index and object store.
func fillCheckout(b *testing.B, dir string, files int) (add time.Duration) {
	random := rand.New(rand.NewPCG(1, 2))
	text := sourceText(random)
	for i := range files {
		// Half are under 2.5 KB, the mean is 6 KB, and a few have hundreds.
		size := min(int(2500*math.Exp(1.3*random.NormFloat64())), len(text)/2)
		from := random.IntN(len(text) - size)
		writeFile(b, sourceFile(dir, i), append(fmt.Appendf(nil, "// %d\n", i), text[from:from+size]...))
	}
	for i := range files / 2 {
		writeFile(b, filepath.Join(dir, fmt.Sprintf("node_modules/package%d/%d.js", i/20, i)), nil)
	}
	writeFile(b, filepath.Join(dir, ".gitignore"), []byte("node_modules/\n/dist\n/coverage\n*.log\n*.tmp\n.env\n"))
	writeFile(b, filepath.Join(dir, ".env"), []byte("PORT=8080\n"))
	testenv.Git(b, dir, "init")
	began := time.Now()
	testenv.Git(b, dir, "add", "-A")
	add = time.Since(began)
	testenv.Git(b, dir, "-c", "gc.auto=0", "commit", "--quiet", "-m", "Add all")
	return add
}

// sourceText compresses about as well as code does.
func sourceText(random *rand.Rand) (text []byte) {
	words := make([]string, 2000)
	for i := range words {
		word := make([]byte, 2+random.IntN(9))
		for j := range word {
			word[j] = byte('a' + random.IntN(26))
		}
		words[i] = string(word)
	}
	common := rand.NewZipf(random, 1.4, 1, uint64(len(words)-1))
	word := func() string { return words[common.Uint64()] }
	for len(text) < 4<<20 {
		text = fmt.Appendf(text, "    const %s = await %s.%s(%s, options);\n", word(), word(), word(), word())
	}
	return text
}

func writeFile(b *testing.B, path string, content []byte) {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, content, 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
}
