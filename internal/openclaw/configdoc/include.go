package configdoc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/lenient"
)

const includeKey = "$include"

// includer joins a config file and those that it includes into one document.
type includer struct {
	roots  []string // the folders in which an included file may lie
	open   []string // the chain of files being read
	files  []string // every file included, once for each time
	bytes  int
	drafts map[string]string
}

func readConfigFile(drafts map[string]string, path string, limit int64) (string, error) {
	if text, drafted := drafts[path]; drafted {
		return strings.TrimPrefix(text, "\ufeff"), nil
	}
	return lenient.ReadText(path, limit)
}

// document parses the text of a file and resolves its includes. It will stand in the place of at.
func (in *includer) document(path, text string, at *Node) (*Node, *Error) {
	in.bytes += len(text)
	if in.bytes > MaxBytes {
		return nil, &Error{File: path, Message: fmt.Sprintf("takes the config past %d MiB", MaxBytes>>20)}
	}
	value, fault := parseJSON5(path, text)
	if fault != nil {
		return nil, fault
	}
	doc := newNode(value, path, len(at.Key()))
	if doc == nil {
		return nil, &Error{File: path, Message: fmt.Sprintf("nests deeper than %d levels", maxNesting)}
	}
	if at != nil {
		doc.parent, doc.step = at.parent, at.step
	}
	in.open = append(in.open, path)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	return in.resolve(doc)
}

// resolve returns n with each $include replaced by what it names.
func (in *includer) resolve(n *Node) (*Node, *Error) {
	for i, item := range n.Items() {
		resolved, fault := in.resolve(item)
		if fault != nil {
			return nil, fault
		}
		n.Items()[i] = resolved
	}
	if !n.IsObject() {
		return n, nil
	}
	siblings := newObject(n.file)
	siblings.parent, siblings.step, siblings.written = n.parent, n.step, n.written
	for _, name := range n.Keys() {
		if name == includeKey {
			continue
		}
		resolved, fault := in.resolve(n.Get(name))
		if fault != nil {
			return nil, fault
		}
		siblings.set(name, resolved)
	}
	directive := n.Get(includeKey)
	if directive == nil {
		return siblings, nil
	}
	included, fault := in.includeAll(directive)
	switch {
	case fault != nil || len(siblings.Keys()) == 0:
		return included, fault
	case !included.IsObject():
		return nil, directive.Fault("has keys beside it, so it must name an object")
	}
	return merge(included, siblings), nil
}

func (in *includer) includeAll(directive *Node) (*Node, *Error) {
	at := directive.parent
	if !directive.IsList() {
		return in.include(directive, at)
	}
	merged := newObject(at.file)
	merged.parent, merged.step = at.parent, at.step
	for _, name := range directive.Items() {
		doc, fault := in.include(name, at)
		if fault != nil {
			return nil, fault
		}
		merged = merge(merged, doc)
	}
	return merged, nil
}

func (in *includer) include(name, at *Node) (*Node, *Error) {
	if !name.IsText() {
		return nil, name.Fault("must be a path or a list of paths")
	}
	path := filepath.Clean(name.Text())
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(name.file), path)
	}
	switch {
	case !in.permits(path, filepath.Clean) || !in.permits(path, lenient.FollowLinks):
		return nil, name.Fault("%s leads outside the config's folder and OPENCLAW_INCLUDE_ROOTS", path)
	case slices.Contains(in.open, path):
		return nil, name.Fault("%s ends up including itself", path)
	case len(in.open) > maxIncludeDepth:
		return nil, name.Fault("includes nest deeper than %d files", maxIncludeDepth)
	case len(in.files) == maxIncludes:
		return nil, name.Fault("the config has more than %d includes", maxIncludes)
	}
	in.files = append(in.files, path)
	text, err := readConfigFile(in.drafts, path, maxIncludeBytes)
	if err != nil {
		return nil, name.Fault("%v", unreadable(path, err))
	}
	info, _ := os.Stat(path)
	if _, linked := hostpath.HardLinked(path, info); linked {
		return nil, name.Fault("%s has a second hard link, which OpenClaw refuses; replace it with a copy", path)
	}
	return in.document(path, text, at)
}

// permits reports whether path lies in one of the roots when both are spelt in the same way.
func (in *includer) permits(path string, spell func(string) string) bool {
	return slices.ContainsFunc(in.roots, func(root string) bool {
		rel, err := filepath.Rel(spell(root), spell(path))
		return err == nil && filepath.IsLocal(rel)
	})
}

// merge lays over onto base, using up both: objects merge, lists join, and anything else is replaced.
func merge(base, over *Node) *Node {
	switch {
	case base.IsObject() && over.IsObject():
		for _, name := range over.Keys() {
			base.set(name, merge(base.Get(name), over.Get(name)))
		}
	case base.IsList() && over.IsList():
		for _, item := range over.Items() {
			base.add(item)
		}
	default:
		return over
	}
	return base
}
