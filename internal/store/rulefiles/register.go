package rulefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

// The register lies beside the rules folder, so that it outlasts the loss of that folder.
const registerName = "registered-rules.json"

var registerFormat = store.Format{Version: 1}

type register struct {
	store.Header
	Rules []string `json:"rules"`
}

func registered(state statedir.State) ([]string, error) {
	path := state.Path(statedir.RemitDir, registerName)
	var stored register
	err := registerFormat.Read(path, &stored)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, store.ErrDamaged):
		return nil, fmt.Errorf("%w; run %s to write it anew", err, state.Shell().Remit("policy register"))
	case err != nil:
		return nil, err
	}
	if err := private(state, path); err != nil {
		return nil, err
	}
	return stored.Rules, nil
}

// Register makes the rules that are there now the ones that must stay, and names them. It refuses
// rules that cannot be used.
func Register(state statedir.State) ([]string, error) {
	sources := present(state)
	if problem := policy.New(sources...).Problem(); problem != "" {
		return nil, fmt.Errorf("the rules cannot be used: %s", problem)
	}
	names := ruleNames(sources)
	return names, write(state, names)
}

// Remember adds the rules that are there now to the register, and takes none out.
func Remember(state statedir.State) error {
	known, err := registered(state)
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, ruleNames(present(state))))))
	if err != nil || len(all) == len(known) {
		return err
	}
	return write(state, all)
}

func ruleNames(sources []policy.Source) []string {
	names := []string{}
	for _, source := range sources {
		if source.Problem == "" && !strings.HasSuffix(strings.ToLower(source.Name), "_test.rego") {
			names = append(names, source.Name)
		}
	}
	return names
}

func write(state statedir.State, names []string) error {
	if err := state.CheckOwn(); err != nil {
		return err
	}
	return registerFormat.Write(state.Path(statedir.RemitDir, registerName), &register{Rules: names})
}
