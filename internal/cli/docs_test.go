package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan     = regexp.MustCompile("`[^`]+`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN_ -]`)
	// shownCommand takes the words after remit, up to a pipe, a comment or the end of the code.
	shownCommand = regexp.MustCompile("(?m)(?:^ *|[$|(`] ?|-- )remit ([a-z-][^|#`)\n]*)")
)

// manualPages gives the text of every page, by its path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "CONTRIBUTING.md", "docs/*.md", "examples/*/README.md"} {
		paths, err := filepath.Glob(filepath.Join("..", "..", pattern))
		if len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages[path] = readPage(t, path)
		}
	}
	return pages
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// headingAnchors names a page's headings as GitHub does.
func headingAnchors(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestManualLinksResolve(t *testing.T) {
	pages, linked := manualPages(t), map[string]bool{filepath.Join("..", "..", "README.md"): true}
	for path, page := range pages {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			target := path
			file, anchor, _ := strings.Cut(link[1], "#")
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link[1])
			} else if anchor != "" && !slices.Contains(headingAnchors(readPage(t, target)), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", path, link[1])
			}
		}
	}
	for path := range pages {
		if !linked[path] {
			t.Errorf("no page links to %s", path)
		}
	}
}

func TestManualShowsOnlyRealCommandsAndFlags(t *testing.T) {
	root := newRootCommand(&app{})
	root.InitDefaultCompletionCmd()
	shown := 0
	for path, page := range manualPages(t) {
		// That page is the commands' own help, whose sentences stand in code blocks.
		if filepath.Base(path) == "commands.md" {
			continue
		}
		code := append(codeBlock.FindAllString(page, -1), codeSpan.FindAllString(codeBlock.ReplaceAllString(page, ""), -1)...)
		for _, line := range shownCommand.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(code, "\n"), "\\\n", ""),
			-1) {
			shown++
			if word := unknownWord(root, strings.Fields(line[1])); word != "" {
				t.Errorf("%s shows %q, but there is no %s", path, "remit "+line[1], word)
			}
		}
	}
	if shown == 0 {
		t.Error("the manual shows no command")
	}
}

// unknownWord gives the first word that stands for a command or a flag and is none.
func unknownWord(cmd *cobra.Command, words []string) string {
	cmd, rest, _ := cmd.Find(words)
	takesWord := strings.Contains(cmd.Use, "[CARD]") && len(rest) > 0 && rest[0] == "CARD"
	if cmd.HasSubCommands() && !takesWord && len(rest) > 0 && rest[0] != "…" && !strings.HasPrefix(rest[0], "-") {
		return rest[0]
	}
	cmd.InitDefaultHelpFlag()
	for _, word := range rest {
		if word == "--" { // the rest is another program's
			break
		}
		flag, _, _ := strings.Cut(word, "=")
		if name, isFlag := strings.CutPrefix(flag, "--"); isFlag && cmd.Flag(name) == nil {
			return flag
		}
	}
	return ""
}
