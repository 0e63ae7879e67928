package audit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
)

// Ask narrows saved reports to a path, a holder or both, as a review on each host would have been narrowed. A report
// that cannot give the whole answer becomes partial, and says why.
func Ask(reports []Result, typedPath, holder string) error {
	typedPath = strings.ReplaceAll(typedPath, `\`, "/")
	if typedPath != "" && !rooted.MatchString(typedPath) {
		return fmt.Errorf("a saved report cannot tell where %q leads; give an absolute path, or one from ~", typedPath)
	}
	var unknown []error
	for i := range reports {
		if err := reports[i].ask(typedPath, holder); err != nil {
			unknown = append(unknown, err)
		}
	}
	if len(unknown) == len(reports) { // a holder need not be on every host
		return unknown[0]
	}
	return nil
}

var rooted = regexp.MustCompile(`^(~$|~/|/|[A-Za-z]:/)`)

// ask gives an error if the report does not know the holder.
func (r *Result) ask(typedPath, holder string) (err error) {
	e := &r.Evidence
	if e.Holder != "" && holder == "" {
		e.missed("other holders: the report covers only %s", e.Holder)
	}
	if e.Path != "" && typedPath == "" {
		e.missed("other paths: the report covers only %s", e.Path)
	}
	if typedPath != "" {
		r.askPath(typedPath)
	}
	if holder != "" {
		err = r.askHolder(holder)
	}
	r.relist()
	return err
}

func (r *Result) askPath(typed string) {
	e := &r.Evidence
	if strings.HasPrefix(typed, "~") && e.Home == "" {
		e.missed("anything of %s: the report does not say where the home is", typed)
		e.Path, r.Access, r.Graph, r.Findings = typed, []Access{}, nil, []Finding{}
		return
	}
	asked := r.pastLinks(path.Clean(hostpath.FromHome(typed, e.Home)))
	if e.Path != "" && e.Path != "/" && !hostpath.ContainsSlashed(e.Path, asked) {
		e.missed("all of %s: the report covers only %s", asked, e.Path)
	}
	if e.Path != asked {
		e.unseen("other names of %s, by links and mounts that the report does not list", asked)
	}
	e.Path = asked
}

// pastLinks follows the longest spelling above a path that the report has seen to lead elsewhere.
func (r *Result) pastLinks(asked string) string {
	var from, to string
	for _, a := range r.Access {
		// A container's mount is spelt as the engine sees it.
		stored := strings.TrimSuffix(a.Stored, "/")
		if a.Holder.Kind != "container" && len(stored) > len(from) && hostpath.ContainsSlashed(stored, asked) {
			from, to = stored, a.Path
		}
	}
	return path.Join(to, strings.TrimPrefix(asked, from))
}

func (r *Result) askHolder(given string) error {
	names := map[Subject]string{}
	for _, a := range r.Access {
		names[unnamed(a.Holder)] = a.Holder.Name
	}
	for _, n := range r.Graph {
		for _, holder := range n.Holders {
			names[unnamed(holder)] = holder.Name
		}
	}
	e := &r.Evidence
	key, err := e.holderNamed(given, names)
	key = cmp.Or(key, given)
	if e.Holder != "" && e.Holder != key {
		e.missed("what %s reaches: the report covers only %s", key, e.Holder)
	}
	e.Holder = key
	r.Access = slices.DeleteFunc(r.Access, func(a Access) bool { return a.Holder.Key() != key })
	r.Graph = e.onlyHolder(r.Graph)
	return err
}

// relist keeps the access and the findings that bear on what the evidence says is asked.
func (r *Result) relist() {
	e := &r.Evidence
	if e.Routes == "" {
		e.missed("routes, which the remit that wrote the report did not look for")
	} else {
		e.Routes = AllRoutes
	}
	r.Access = graph.Ask(r.Access, r.Graph, cmp.Or(e.Path, "/"))
	r.Graph, r.IfEnforced = graph.New(r.Graph, e.Path).Saved(), nil
	routed := map[string]bool{}
	for _, a := range r.Access {
		if len(a.Route) > 0 {
			routed[a.Holder.Key()], routed[Subject{Kind: "agent", ID: a.Agent}.Key()] = true, true
		}
	}
	r.keepFindings(func(escalation Finding) bool { return routed[escalation.Subject.Key()] })
}
