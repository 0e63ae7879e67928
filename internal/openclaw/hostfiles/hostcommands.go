package hostfiles

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/plugins"
)

// Lists of words, each between spaces.
const (
	// Programs that run the folder or file that their first operand names.
	interpreters = " node nodejs tsx ts-node python python3 ruby perl php java dotnet sh bash zsh "
	// The same, but they also take code and settings from their working directory.
	launchers = " npx npm pnpm pnpx yarn bun bunx deno uv uvx pipx poetry pdm pipenv go cargo make bundle mvn gradle " +
		"uvicorn gunicorn flask compose docker-compose "
	// Launchers that read their own options after their operands too.
	scriptRunners = " npm pnpm yarn make mvn gradle "
	// Words and options that stand between a program and its operand.
	subcommands  = " run exec start tool watch dlx "
	valueOptions = " -r -X -W -p --import --require --loader --python --with "
	// Options whose value is a project to run.
	projectOptions = " --directory --project --prefix --from --with-editable --package --manifest-path --cwd " +
		"--dir --app-dir -C "
	// A file of these kinds is code even before it exists.
	codeEndings = " .js .mjs .cjs .ts .mts .cts .tsx .py .pyz .rb .pl .php .sh .bash .jar .dll .wasm .ps1 .env "
	// A file of these kinds is only served.
	dataEndings = " .db .sqlite .sqlite3 .db3 .duckdb .csv .tsv .parquet .jsonl .txt .md .log .pdf .xlsx "
)

func among(words, word string) bool { return word != "" && strings.Contains(words, " "+word+" ") }

// addProgram adds each place at which PATH could yield a program that the Gateway runs, and OpenClaw's package.
func (l *hostFileList) addProgram(name, what string) {
	for _, path := range onPath(name, l.env["PATH"], "") {
		l.add(path, what, 0) // package managers hard-link these, so a search would be the rule
		if name != "openclaw" {
			continue
		}
		if script := lenient.FollowLinks(path); filepath.Base(script) == "openclaw.mjs" {
			l.add(filepath.Dir(script), "OpenClaw's own code", 0)
		}
	}
}

// onPath lists the places that are tried for a command, up to the one that has it. Whoever can write
// an earlier one decides what runs. Relative folders count only from a known working directory.
func onPath(name, pathList, cwd string) []string {
	var tried []string
	for _, folder := range filepath.SplitList(pathList) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(cwd, folder)
		}
		if !filepath.IsAbs(folder) {
			continue
		}
		path := filepath.Join(folder, name)
		tried = append(tried, path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			break
		}
	}
	return tried
}

// addCommand adds a configured program and the code that its arguments, folder and variables give it.
func (l *hostFileList) addCommand(command *configdoc.Node, what string) {
	block, cwd := command.Parent(), ""
	if !block.Get("enabled").BoolOr(true) {
		return
	}
	if written := cmp.Or(block.Get("cwd"), block.Get("workingDirectory")).Text(); !ident.Blank(written) {
		cwd = l.state.Resolve(written)
	}
	variable := func(name string) string { return block.Get("env", name).Text() }
	l.addLoaderPaths(variable, cmp.Or(cwd, l.state.WorkDir), what)

	// A command or an argument may be a path with spaces, or a whole line for a shell.
	line := shellWords(command.Text())
	programs := append([]string{strings.TrimSpace(command.Text())}, line[:min(1, len(line))]...)
	for _, program := range slices.Compact(programs) {
		paths := []string{l.resolveIn(cmp.Or(cwd, l.state.WorkDir), program)}
		if filepath.Base(program) == program {
			paths = onPath(program, cmp.Or(variable("PATH"), l.env["PATH"]), cwd)
		}
		for _, path := range paths {
			if hostpath.Exists(path) || bare(program) {
				l.asPrograms(func() { l.add(path, what, itself) })
			}
		}
	}
	args := cmp.Or(block.Get("args"), block.Get("mcpArgs")).Texts()
	if at := slices.Index(args, "-m"); at >= 0 && at+1 < len(args) {
		module, _, _ := strings.Cut(args[at+1], ".")
		for _, folder := range filepath.SplitList(variable("PYTHONPATH")) {
			l.add(filepath.Join(l.resolveIn(cmp.Or(cwd, l.state.WorkDir), folder), module), what, 0)
		}
	}
	l.addArguments(slices.Concat([]string{command.Text()}, args), cwd, what)
	if words := shellWords(command.Text() + " " + strings.Join(args, " ")); len(words) != len(args)+1 {
		l.addArguments(words, cwd, what)
	}
}

// bare is false for a whole line or an assignment. Those may hold a secret, so they count as paths only if they exist.
func bare(word string) bool { return !strings.ContainsAny(word, "= \t\n") }

func shellWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"';&|()`, r) })
}

// addArguments tells code from what is merely served. A folder is code only where it is what gets run.
func (l *hostFileList) addArguments(words []string, cwd, what string) {
	runs, launched, runner, previous := false, false, false, ""
	for i, word := range words {
		option := previous
		previous = word
		name, value, joined := strings.Cut(word, "=")
		joined = joined && strings.HasPrefix(word, "-")
		if joined {
			option, word, previous = name, value, ""
		}
		word = withoutPathPrefix(word)
		program := strings.TrimRight(strings.TrimSuffix(filepath.Base(word), ".exe"), ".0123456789")
		path := l.resolveIn(cmp.Or(cwd, l.state.WorkDir), word)
		info, err := os.Stat(path)
		folder := err == nil && info.IsDir()
		// An option's value or a missing path may only happen to have a program's name.
		command := !folder && (i == 0 || runs ||
			(option == "--" || !strings.HasPrefix(option, "--")) && (err == nil || filepath.Base(word) == word))
		if cwd != "" && (command && among(launchers, program) || runs && among(" -m -c -e ", word)) {
			l.addTop(cwd, what, 0)
		}
		switch placed := cwd != "" || filepath.IsAbs(word) || strings.HasPrefix(word, "~"); {
		case ident.Blank(word) || strings.HasPrefix(word, "-") || strings.Contains(word, "://") || among(subcommands, word):
			runner = runner && word != "--"
			continue
		case command && among(interpreters+launchers, program):
			runs, launched, runner = true, among(launchers, program), among(scriptRunners, program)
			continue
		case option == "cd" && folder:
			cwd = path
		case among(" -cp -classpath --class-path ", option):
			for _, entry := range filepath.SplitList(word) {
				l.add(l.resolveIn(cmp.Or(cwd, l.state.WorkDir), strings.TrimSuffix(entry, "*")), what, topLevel)
			}
		case folder && (runs || (launched || runner) && among(projectOptions, option)):
			l.add(path, what, topLevel)
		case err == nil && info.Mode().IsRegular() && (runs || !isData(option, path)),
			err != nil && placed && bare(word) &&
				(among(codeEndings, filepath.Ext(path)) || runs && (!launched || filepath.IsAbs(word))):
			l.add(path, what, itself)
			l.addProjectOf(path, what)
		}
		// An option's value is not the operand; after the operand, the options are the server's own.
		if !joined && !among(valueOptions, option) {
			runs, launched = false, launched && strings.HasPrefix(option, "--")
		}
	}
}

func withoutPathPrefix(word string) string {
	for prefix, meaning := range map[string]string{"$HOME/": "~/", "${HOME}/": "~/"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok {
			return meaning + rest
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(word, "file://"), "file:")
}

// isData goes by the file's ending and, since JSON may as well be a config, for that by the option's name.
func isData(option, path string) bool {
	names := func(word string) bool { return strings.HasPrefix(option, "--"+word) }
	return among(dataEndings, filepath.Ext(path)) ||
		filepath.Ext(path) == ".json" &&
			slices.ContainsFunc(strings.Fields("memory db data store storage output cache"), names)
}

// addProjectOf adds the folder of a script if that is a project, whose other files the script can import.
// A stray manifest in a folder above the state directory, such as the home, makes none.
func (l *hostFileList) addProjectOf(script, what string) {
	folder := filepath.Dir(script)
	if !among(codeEndings, filepath.Ext(script)) || hostpath.Contains(folder, l.state.Dir) || folder == l.state.UserHome {
		return
	}
	for _, manifest := range []string{"package.json", "pyproject.toml", plugins.Manifest} {
		if hostpath.Exists(filepath.Join(folder, manifest)) {
			l.add(folder, what, 0)
		}
	}
}

// addLoaderPaths adds what the variables of the loader and of interpreters make a process load.
func (l *hostFileList) addLoaderPaths(variable func(string) string, cwd, what string) {
	const names = `NODE_PATH PYTHONPATH RUBYLIB PERL5LIB CLASSPATH LD_PRELOAD LD_LIBRARY_PATH BASH_ENV
		OPENCLAW_BUNDLED_PLUGINS_DIR OPENCLAW_BUNDLED_HOOKS_DIR`
	for name := range strings.FieldsSeq(names) {
		for _, path := range filepath.SplitList(variable(name)) {
			if !ident.Blank(path) {
				l.addTop(l.resolveIn(cwd, path), what, itself)
			}
		}
	}
	l.addArguments(shellWords(variable("NODE_OPTIONS")), "", what)
}
