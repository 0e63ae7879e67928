package policy

import (
	"bytes"
	_ "embed"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/remit/remit/policy/internal/syntax"
)

//go:generate go test -run ^TestPrecompiledRulesAreCurrent$ -update

// Each file holds the digest of a package's sources, and then the rules that they compile to.
// Compiling them would take longer than all the rest of a verdict.
var (
	//go:embed gate.compiled
	precompiledGate []byte
	//go:embed audit.compiled
	precompiledAudit []byte

	builtInGate  = sync.OnceValues(func() (*program, error) { return link("gate", precompiledGate) })
	builtInAudit = sync.OnceValues(func() (*program, error) { return link("audit", precompiledAudit) })
)

func link(pkg string, precompiled []byte) (*program, error) {
	text, current := bytes.CutPrefix(precompiled, digestLine(pkg))
	if !current { // a rule was edited, and make generate has not been run
		return compileBuiltIn("lib", pkg)
	}
	modules, err := syntax.Decode(text)
	if err != nil {
		return nil, err
	}
	linking := []ast.StageID{ast.StageSetModuleTree, ast.StageSetRuleTree, ast.StageBuildRuleIndices}
	done := slices.DeleteFunc(ast.AllStages(), func(stage ast.StageID) bool { return slices.Contains(linking, stage) })
	// Handed over between two stages, the modules are not copied first.
	handOver := ast.CompilerStageDefinition{Name: "HandOver", Stage: func(c *ast.Compiler) *ast.Error {
		c.Modules, c.ModuleTree = modules, ast.NewModuleTree(modules)
		return nil
	}}
	return compile(ast.NewCompiler().WithSkipStages(done...).WithStageAfterID(ast.StageSetModuleTree, handOver), nil, map[string]any{})
}

func digestLine(pkg string) []byte { return []byte(digest(builtInSources("lib", pkg)) + "\n") }
