//go:build slow && unix

package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// site is an installation full of markers, with a home, a working directory and a Gateway of its own.
type site struct {
	root    string
	shared  string // holds the workspaces, which nothing changes
	environ []string
	markers markers
	gateway *echoingGateway
}

// keepsSecrets matches the files into which remit puts secrets on purpose. They must be private.
var keepsSecrets = regexp.MustCompile(
	`^state/remit/(backups/.*\.sqlite(\.gz)?|config-copies/.*|checkpoints/.*)$|^work/exported\.json$`,
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plantInstallation(t *testing.T) *site {
	s := &site{root: testenv.Root(t), shared: testenv.Root(t), markers: markers{}, gateway: startEchoingGateway(t)}
	archive, err := txtar.ParseFile(filepath.Join("testdata", "secrets", "installation.txtar"))
	check(t, err)
	check(t, os.Mkdir(s.path("tmp"), 0o700))
	for _, part := range archive.Files {
		if line, isCommand := strings.CutPrefix(part.Name, "$ remit "); isCommand {
			s.run(t, step{line: line, shows: "Backup"})
		} else if database, isSQL := strings.CutSuffix(part.Name, ".sql"); isSQL {
			s.execSQL(t, database, string(part.Data))
		} else if part.Name == "environment" {
			s.environ = strings.Fields(s.plant(string(part.Data)))
		} else {
			s.write(t, part.Name, string(part.Data))
		}
	}
	// A marker that is left only in a backup or an archive would pass for a planted one.
	s.checkFiles(t)
	archives, err := filepath.Glob(s.path("state/*/*.migrated*"))
	check(t, err)
	for _, path := range append(archives, s.path("state/remit")) {
		check(t, os.RemoveAll(path))
	}
	return s
}

func (s *site) copy(t *testing.T) *site {
	fresh := &site{
		root: testenv.Root(t), shared: s.shared, environ: slices.Clone(s.environ), markers: maps.Clone(s.markers),
		gateway: startEchoingGateway(t),
	}
	testenv.CopyDir(t, s.root, fresh.root)
	return fresh
}

// rewind checks what was written, and puts the original's databases back under a remit that runs on.
func (s *site) rewind(t *testing.T, original *site) {
	t.Helper()
	s.checkFiles(t)
	for _, name := range []string{statedir.BoardDB, statedir.SharedDB} {
		content, err := os.ReadFile(original.path("state/" + name))
		check(t, err)
		check(t, os.WriteFile(s.path("state/"+name), content, 0o600))
	}
}

func (s *site) path(name string) string {
	if inShared, found := strings.CutPrefix(name, "shared/"); found {
		return filepath.Join(s.shared, inShared)
	}
	return filepath.Join(s.root, name)
}

func (s *site) plant(text string) string {
	return strings.NewReplacer("$SHARED", s.shared, "$ROOT", s.root, "$PORT",
		s.gateway.port).Replace(s.markers.plant(text))
}

func (s *site) write(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	check(t, os.WriteFile(s.path(name), []byte(s.plant(text)), 0o600))
}

// execSQL gives any database but the board the tables of flows, tasks and plugins' entries.
func (s *site) execSQL(t *testing.T, name, statements string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	db, err := sqlite.Open(t.Context(), s.path(name), nil)
	check(t, err)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	check(t, err)
	defer conn.Close()
	if !strings.HasSuffix(name, statedir.BoardDB) {
		check(t, flows.EnsureSchema(t.Context(), conn))
	}
	_, err = conn.ExecContext(t.Context(), s.plant(statements))
	check(t, err)
}

func (s *site) command(t *testing.T, line string) *exec.Cmd {
	args := strings.Fields(s.plant(line))
	if at := slices.Index(args, "''"); at >= 0 {
		args[at] = ""
	}
	cmd := exec.Command(testenv.Binary(t), args...)
	cmd.Dir = s.path("work")
	cmd.Env = append([]string{
		"HOME=" + s.path("home"), "TMPDIR=" + s.path("tmp"), "OPENCLAW_STATE_DIR=" + s.path("state"),
		"OPENCLAW_GATEWAY_PORT=" + s.gateway.port, "DOCKER_HOST=unix://" + s.path("no-engine.sock"),
	}, s.environ...)
	return cmd
}

// step is a command line, with the signs that it did its work.
type step struct {
	line  string
	exit  int
	shows string // a pattern in stdout or stderr, as text and as JSON
	after string // a line that has to run first
	stdin string
	held  bool // stdin stays open

	afterExit int
}

func (s *site) run(t *testing.T, step step) testenv.Result {
	t.Helper()
	cmd := s.command(t, step.line)
	if step.held {
		_, err := cmd.StdinPipe()
		check(t, err)
	} else {
		cmd.Stdin = strings.NewReader(s.plant(step.stdin))
	}
	got := testenv.Run(t, cmd)
	s.checkOutput(t, "remit "+step.line, got)
	if got.Exit != step.exit || !regexp.MustCompile(step.shows).MatchString(got.Stdout+got.Stderr) {
		t.Errorf("remit %s: exit %d, want %d and %q in:\n%.1500s%.1500s",
			step.line, got.Exit, step.exit, step.shows, got.Stdout, got.Stderr)
	}
	return got
}

// runAll runs steps that all show the same.
func (s *site) runAll(t *testing.T, shows string, steps []step) {
	t.Helper()
	for _, step := range steps {
		step.shows = shows
		s.run(t, step)
	}
}

func (s *site) checkOutput(t *testing.T, command string, got testenv.Result) {
	t.Helper()
	s.markers.wantNone(t, "the stdout of "+command, got.Stdout)
	s.markers.wantNone(t, "the stderr of "+command, got.Stderr)
}

// checkClaim wants the token that the card "free" has just been given to show exactly so often.
func (s *site) checkClaim(t *testing.T, output string, want int) {
	t.Helper()
	db, err := sqlite.OpenToRead(t.Context(), s.path("state/"+statedir.BoardDB))
	check(t, err)
	defer db.Close()
	var token string
	check(t, db.QueryRow("SELECT claim_json ->> 'token' FROM workboard_cards WHERE id = 'free'").Scan(&token))
	if got := strings.Count(output, token); got != want {
		t.Errorf("a claim shows its token %d times, want %d:\n%s", got, want, output)
	}
}

// checkFiles reads what remit wrote into its own folder, the working directory and the temporary one.
func (s *site) checkFiles(t *testing.T) {
	t.Helper()
	given := []string{"work/.env", "work/corrected.json", "work/miscorrected.json"}
	eachFile(t, s.root, func(name string, mode fs.FileMode, read func() string) {
		switch top, _, _ := strings.Cut(name, "/"); {
		case keepsSecrets.MatchString(name):
			if mode.Perm() != 0o600 {
				t.Errorf("%s holds secrets, and has the mode %04o", name, mode.Perm())
			}
		case top == "work" && !slices.Contains(given, name), top == "tmp", strings.HasPrefix(name, "state/remit/"),
			strings.HasPrefix(name, "state/.remit"):
			s.markers.wantNone(t, name, read())
		}
	})
}

// planted lists the kinds of secret that remit could come across.
func (s *site) planted(t *testing.T) []string {
	found := s.markers.find(fmt.Sprint(s.environ))
	for _, root := range []string{s.root, s.shared} {
		eachFile(t, root, func(_ string, _ fs.FileMode, read func() string) { maps.Copy(found, s.markers.find(read())) })
	}
	return slices.Collect(maps.Keys(found))
}

// eachFile visits the files below a folder. Reading one unpacks it.
func eachFile(t *testing.T, root string, visit func(name string, mode fs.FileMode, read func() string)) {
	t.Helper()
	check(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		check(t, err)
		visit(name, info.Mode(), func() string {
			content, err := os.ReadFile(filepath.Join(root, name))
			check(t, err)
			if packed, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
				content, err = io.ReadAll(packed)
				check(t, err)
			}
			return string(content)
		})
		return nil
	}))
}
