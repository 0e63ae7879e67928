package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

// Patch writes a diff as Git would, and counts its files. What a patch cannot say is a line that begins with #, which
// git apply and patch pass over. The bytes are exact unless they go to a terminal.
func Patch(w io.Writer, d diff.Diff, toTerminal bool) (files int) {
	for file := range d.Files {
		if files == 0 && d.Root != d.Workspace {
			fmt.Fprintln(w, dim("# Not all of this lies in the run's workspace, so every name starts from /."))
		}
		files++
		for _, remark := range remarksOn(file) {
			fmt.Fprintln(w, warn("# "+gitQuoted(cmp.Or(file.Name, "."), false)+": "+term.Clean(remark)))
		}
		switch {
		case file.Hidden == diff.Binary:
			// Under a header of Git's, this line would make git apply refuse all the others.
			fmt.Fprintf(w, "Binary files %s and %s differ\n", label("a/", file, file.Before), label("b/", file, file.After))
		case !isPatch(file):
		case slices.Contains(strings.Split(strings.ToLower(file.Name), "/"), ".git"):
			// For one such name, as a new worktree has, git apply would refuse the whole patch.
			var text strings.Builder
			patchFile(&text, file, toTerminal)
			for line := range strings.Lines(text.String()) {
				fmt.Fprint(w, "# ", line)
			}
		default:
			patchFile(w, file, toTerminal)
		}
	}
	return files
}

func patchFile(w io.Writer, file diff.File, toTerminal bool) {
	patchHeader(w, file)
	for _, hunk := range file.Hunks {
		patchHunk(w, hunk, toTerminal)
	}
}

func isPatch(file diff.File) bool {
	side := cmp.Or(file.Before, file.After)
	if file.Hidden != "" || side == nil || side.Kind != diff.KindFile && side.Kind != diff.KindLink {
		return false
	}
	return len(file.Hunks) > 0 || gitMode(file.Before) != gitMode(file.After)
}

func remarksOn(file diff.File) (remarks []string) {
	before, after := file.Before, file.After
	side := cmp.Or(after, before, &diff.Side{Kind: diff.KindFile})
	switch {
	case file.Hidden == diff.Secret:
		remarks = append(remarks, file.Change+"; "+file.Note+" (--show-secrets shows it)")
	case file.Hidden != "":
		remarks = append(remarks, file.Change+"; "+file.Note)
	case side.Kind == diff.KindFolder:
		remarks = append(remarks, strings.TrimSuffix("folder "+file.Change+"; "+file.Note, "; "))
	case side.Kind == diff.KindSpecial:
		remarks = append(remarks, "pipe, socket or device "+file.Change)
	}
	// Git knows only whether a file can be run.
	asInGit := func(side *diff.Side) bool { return isPatch(file) && (side.Mode == 0o644 || side.Mode == 0o755) }
	const special, writtenByAll = 0o7000, 0o002
	switch {
	case after == nil || after.Kind == diff.KindLink:
	case before == nil && after.Mode&(special|writtenByAll) != 0:
		remarks = append(remarks, "its mode is "+after.Mode.String())
	case before != nil && before.Mode != after.Mode && (!asInGit(before) || !asInGit(after)):
		remarks = append(remarks, fmt.Sprintf("its mode went from %s to %s", before.Mode, after.Mode))
	}
	if file.By == record.ByCommit && file.Hidden == "" {
		remarks = append(remarks, file.Change+" only in a commit")
	}
	if len(file.Also) > 0 {
		remarks = append(remarks, "it may be the work of "+strings.Join(file.Also, " or "))
	}
	return remarks
}

func gitMode(side *diff.Side) string {
	switch {
	case side == nil:
		return ""
	case side.Kind == diff.KindLink:
		return "120000"
	case side.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

func patchHeader(w io.Writer, file diff.File) {
	line := func(format string, args ...any) { fmt.Fprintln(w, bold(fmt.Sprintf(format, args...))) }
	// With no other line to take a name from, patch cannot tell where one with a space ends.
	quote := len(file.Hunks) == 0 && strings.Contains(file.Name, " ")
	line("diff --git %s %s", gitQuoted("a/"+file.Name, quote), gitQuoted("b/"+file.Name, quote))
	was, is, kept := gitMode(file.Before), gitMode(file.After), ""
	switch {
	case was == "":
		line("new file mode %s", is)
	case is == "":
		line("deleted file mode %s", was)
	case was != is:
		line("old mode %s", was)
		line("new mode %s", is)
	default:
		kept = " " + is
	}
	if blobOf(file.Before) != blobOf(file.After) {
		line("index %s..%s%s", blobOf(file.Before), blobOf(file.After), kept)
	}
	if len(file.Hunks) > 0 {
		line("--- %s", ended(label("a/", file, file.Before)))
		line("+++ %s", ended(label("b/", file, file.After)))
	}
}

func blobOf(side *diff.Side) string {
	if side == nil || side.Blob == "" {
		return "0000000"
	}
	return side.Blob[:7]
}

func label(prefix string, file diff.File, side *diff.Side) string {
	if side == nil {
		return "/dev/null"
	}
	return gitQuoted(prefix+file.Name, false)
}

func ended(label string) string {
	if strings.Contains(label, " ") {
		return label + "\t"
	}
	return label
}

// gitQuoted leaves only printable ASCII. It also quotes a name that ends in a space, which patch would drop.
func gitQuoted(name string, always bool) string {
	const escaped, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var quoted strings.Builder
	for _, b := range []byte(name) {
		switch at := strings.IndexByte(escaped, b); {
		case at >= 0:
			quoted.WriteString(`\` + letters[at:at+1])
		case b < ' ' || b > '~':
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	if always || quoted.String() != name || strings.HasSuffix(name, " ") {
		return `"` + quoted.String() + `"`
	}
	return name
}

func patchHunk(w io.Writer, hunk diff.Hunk, toTerminal bool) {
	fmt.Fprintln(w, dim("@@ -"+lineRange(hunk.OldStart, hunk.OldLines)+" +"+lineRange(hunk.NewStart, hunk.NewLines)+" @@"))
	for sign, line := range hunk.Lines.All() {
		line, whole := strings.CutSuffix(line, "\n")
		if toTerminal {
			line = term.Visible(line)
		}
		line = string(sign) + line
		switch sign {
		case '+':
			line = good(line)
		case '-':
			line = bad(line)
		}
		fmt.Fprintln(w, line)
		if !whole {
			fmt.Fprintln(w, `\ No newline at end of file`)
		}
	}
}

func lineRange(start, lines int) string {
	if lines == 1 {
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d,%d", start, lines)
}
