// Package wording reads the texts that the program can print out of its sources.
package wording

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// Text is a literal, or an expression that joins or formats some. A %s stands for each part that is not known.
type Text struct {
	File string
	// Whole has the commands that package shell builds for it, and Typed has only what is written out.
	Whole, Typed string
}

// Texts gives every text of the program, other than its help.
func Texts(t testing.TB) (all []Text) {
	EachSource(t, ".go", func(path string, source []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), path, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		taken := map[ast.Node]bool{}
		ast.Inspect(file, func(node ast.Node) bool {
			if expr, ok := node.(ast.Expr); ok && !taken[node] {
				text := Text{path, reader{taken, true}.text(expr), reader{taken, false}.text(expr)}
				if text.Whole != unknown {
					all = append(all, text)
				}
			}
			return !isHelp(node)
		})
	})
	return all
}

const unknown = "%s"

var (
	verb       = regexp.MustCompile(`%[\[\]\d.]*[a-z]`)
	programs   = map[string]string{"Remit": "remit", "OpenClaw": "openclaw", "Engine": "docker"}
	formatters = map[string]int{"Sprintf": 0, "Errorf": 0, "Fault": 0, "Fprintf": 1} // where each has its format
)

type reader struct {
	taken        map[ast.Node]bool // the parts of the texts read so far
	withCommands bool
}

func (r reader) text(expr ast.Expr) string {
	r.taken[expr] = true
	switch expr := expr.(type) {
	case *ast.BasicLit:
		if value, err := strconv.Unquote(expr.Value); err == nil {
			return value
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return r.text(expr.X) + r.text(expr.Y)
		}
	case *ast.CallExpr:
		if method, ok := expr.Fun.(*ast.SelectorExpr); ok && len(expr.Args) > 0 {
			return r.call(method.Sel.Name, expr.Args)
		}
	}
	return unknown
}

func (r reader) call(name string, args []ast.Expr) string {
	if at, formats := formatters[name]; formats {
		return verb.ReplaceAllStringFunc(r.text(args[at]), func(string) string {
			at++
			if at < len(args) {
				return r.text(args[at])
			}
			return unknown
		})
	}
	words := []string{programs[name]}
	if words[0] == "" || !r.withCommands {
		return unknown
	}
	if name == "Engine" {
		args = args[1:]
	}
	for _, arg := range args {
		words = append(words, r.text(arg))
	}
	return strings.Join(words, " ")
}

func isHelp(node ast.Node) bool {
	var name ast.Expr
	switch node := node.(type) {
	case *ast.Field: // its tag
		return true
	case *ast.KeyValueExpr:
		name = node.Key
	case *ast.AssignStmt:
		if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok {
			name = field.Sel
		}
	}
	ident, ok := name.(*ast.Ident)
	return ok && slices.Contains([]string{"Short", "Long", "Example"}, ident.Name)
}

// notAdvice matches the sources that are no part of the program, or name commands for another purpose.
var notAdvice = regexp.MustCompile(`^(\.\w|(bench|bin|build|dist|e2e|examples|scripts)$)|` +
	`testdata|testenv|_test\.|/(completion|demo)\.go$`)

// EachSource visits the program's files that have an extension.
func EachSource(t testing.TB, extension string, visit func(path string, text []byte)) {
	module := os.DirFS(filepath.Dir(testenv.Testdata()))
	err := fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		excluded := notAdvice.MatchString(path)
		switch {
		case err == nil && excluded && entry.IsDir():
			return fs.SkipDir
		case err != nil || excluded || filepath.Ext(path) != extension:
			return err
		}
		text, err := fs.ReadFile(module, path)
		visit(path, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
