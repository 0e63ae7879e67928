package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
)

const (
	shownRoutes = 40
	// Mermaid draws no more than 500 edges unless it is told to.
	maxMermaidEdges = 450
)

// alikeRoutes groups the routes that differ only in the card from which they start.
func alikeRoutes(access []audit.Access) [][]*audit.Access {
	routes := slices.DeleteFunc(pointers(access), func(a *audit.Access) bool { return len(a.Route) == 0 })
	return groupBy(routes, func(a *audit.Access) string {
		start := a.Holder.Key()
		if a.Agent != "" {
			start = "cards of " + a.Agent
		}
		return fmt.Sprintln(start, a.Route[0].By, a.Route[0].To, a.Route[1:], a.Path, a.Writable, len(a.Except))
	})
}

func startLabel(alike []*audit.Access) string {
	if len(alike) > 1 && alike[0].Agent != "" {
		return term.Count(len(alike), "card") + " of agent " + term.Clean(alike[0].Agent)
	}
	return subjectLabel(alike[0].Holder)
}

func ability(a *audit.Access) string {
	if a.WritableBelow {
		return "read (and write inside)"
	}
	return verb(a.Writable)
}

func routesText(w io.Writer, result audit.Result) {
	routes := alikeRoutes(result.Access)
	if len(routes) == 0 && result.Evidence.Routes != audit.SomeRoutes {
		return
	}
	fmt.Fprintf(w, "\n%s\n", bold("Through others"))
	for _, alike := range routes[:min(len(routes), shownRoutes)] {
		a := alike[0]
		fmt.Fprintf(w, "  %s can %s %s%s\n", startLabel(alike), ability(a), term.Clean(a.Path),
			exceptionsAsked(a, result.Evidence))
		for i, step := range a.Route {
			fmt.Fprintf(w, "    %s└ %s → %s", strings.Repeat("  ", i), term.Clean(step.By), subjectLabel(step.To))
			if i == len(a.Route)-1 {
				fmt.Fprint(w, dim(" via "+term.Clean(a.EndVia)))
			}
			fmt.Fprintln(w)
		}
	}
	if more := len(routes) - shownRoutes; more > 0 {
		fmt.Fprintf(w, "  and %s; --json has them, and --holder narrows\n", term.Count(more, "more route"))
	}
	if result.Evidence.Routes == audit.SomeRoutes {
		fmt.Fprintln(w, "  Each step is shown with one route. --path and --holder show them all.")
	}
}

// chart writes a Mermaid flowchart. Users' text stands only in labels, as character codes where it could be markup.
type chart struct {
	w     io.Writer
	host  int
	nodes map[string]string
	edges map[string]bool
}

func mermaidLabel(text string) string {
	var label strings.Builder
	for _, r := range term.Clean(text) {
		if strings.ContainsRune("\"#&<>`%\\|$", r) {
			fmt.Fprintf(&label, "#%d;", r)
		} else {
			label.WriteRune(r)
		}
	}
	return `"` + label.String() + `"`
}

func (c *chart) node(key, shape, label string) string {
	key = fmt.Sprint(c.host, " ", key)
	if c.nodes[key] == "" && len(c.edges) < maxMermaidEdges {
		c.nodes[key] = fmt.Sprint("n", len(c.nodes)+1)
		fmt.Fprintf(c.w, "  %s"+shape+"\n", c.nodes[key], mermaidLabel(label))
	}
	return c.nodes[key]
}

func (c *chart) holder(s audit.Subject) string { return c.node(s.Key(), "[%s]", subjectLabel(s)) }

func (c *chart) edge(from, arrow, label, to string) {
	line := fmt.Sprintf("  %s %s|%s| %s\n", from, arrow, mermaidLabel(label), to)
	if !c.edges[line] && len(c.edges) < maxMermaidEdges {
		fmt.Fprint(c.w, line)
	}
	c.edges[line] = true
}

func (c *chart) draw(result audit.Result) {
	holds := func(from string, a *audit.Access, via string) {
		place := a.Path + exceptionsAsked(a, result.Evidence)
		c.edge(from, "-.->", ability(a)+": "+via, c.node("path "+place, "[(%s)]", place))
	}
	for _, channel := range result.Evidence.OpenChannels {
		c.edge(c.node("channel "+channel.Name, "([%s])", "anyone on "+channel.Name), "==>", "open channel",
			c.holder(audit.Subject{Kind: "agent", ID: channel.Agent}))
	}
	start := func(alike []*audit.Access) string {
		if len(alike) == 1 {
			return c.holder(alike[0].Holder)
		}
		return c.node(startLabel(alike), "[[%s]]", startLabel(alike))
	}
	for _, alike := range alikeRoutes(result.Access) {
		a, from := alike[0], start(alike)
		for _, step := range a.Route {
			to := c.holder(step.To)
			c.edge(from, "-->", step.By, to)
			from = to
		}
		holds(from, a, a.EndVia)
	}
	// In the whole map, cards and containers would bury the routes.
	narrowed := result.Evidence.Path+result.Evidence.Holder != ""
	own := slices.DeleteFunc(direct(result.Access), func(a *audit.Access) bool {
		return !narrowed && a.Holder.Kind != "agent"
	})
	for _, alike := range groupBy(own, func(a *audit.Access) string {
		return fmt.Sprintln(cmp.Or(a.Agent, a.Holder.Key()), a.Path, a.Via, a.Writable, len(a.Except))
	}) {
		holds(start(alike), alike[0], alike[0].Via)
	}
}

func auditMermaid(w io.Writer, results []audit.Result) {
	fmt.Fprintln(w, "flowchart LR")
	c := chart{w: w, nodes: map[string]string{}, edges: map[string]bool{}}
	for i, label := range hostLabels(results) {
		if results[i].Evidence.Partial {
			label += " (the review is partial)"
		}
		fmt.Fprintf(w, "subgraph host%d[%s]\n", i+1, mermaidLabel(label))
		c.host = i
		if standing := grantsStanding(results[i].Evidence); standing != "" {
			c.node("grants", ">%s]", standing)
		}
		c.draw(results[i])
		fmt.Fprintln(w, "end")
	}
	abridged := slices.ContainsFunc(results, func(r audit.Result) bool { return r.Evidence.Routes == audit.SomeRoutes })
	if abridged || len(c.edges) > maxMermaidEdges {
		fmt.Fprintln(w, `more["Some edges are left out. Narrow the review with --path or --holder."]`)
	}
}
