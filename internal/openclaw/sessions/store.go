// Package sessions reads what the Gateway has stored for a session, where that overrides its agent's settings.
package sessions

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const maxSessionFileBytes = 256 << 20

// Store reads the sessions of an installation. Its files stay open until Reader is closed, and then it is spent.
type Store struct {
	State   statedir.State
	Release release.Release
	Config  *config.Config // nil if it is invalid
	Reader  *statedir.Reader

	files map[string][]sessionFile // by agent
}

// sessionFile is one place where sessions are kept.
type sessionFile struct {
	path    string
	db      *sql.DB
	lookup  *sql.Stmt                 // of a database, and closed with it
	entries map[string]jsontext.Value // of a JSON file
}

// storedSession gives a session's JSON, or nil, and the file that holds it.
func (s *Store) storedSession(ctx context.Context, agentID, key string) (entry []byte, path string, err error) {
	files, err := s.sessionFiles(ctx, agentID)
	if err != nil {
		return nil, "", err
	}
	for _, file := range files {
		if file.lookup == nil {
			return file.entries[key], file.path, nil
		}
		var text string
		if err := file.lookup.QueryRowContext(ctx, key).Scan(&text); err == nil {
			return []byte(text), file.path, nil
		} else if !errors.Is(err, sql.ErrNoRows) {
			return nil, "", statedir.ReadError(file.path, err)
		}
	}
	return nil, "", nil
}

// holding gives at least the entries that have one of these keys.
func (f sessionFile) holding(ctx context.Context, table string, keys []string) (map[string]jsontext.Value, error) {
	if f.db == nil {
		return f.entries, nil
	}
	where := `instr(entry_json, '"` + strings.Join(keys, `"') OR instr(entry_json, '"`) + `"')`
	rows, err := f.db.QueryContext(ctx, "SELECT session_key, entry_json FROM "+table+" WHERE "+where)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := map[string]jsontext.Value{}
	for rows.Next() {
		var key, entry string
		if err := rows.Scan(&key, &entry); err != nil {
			return nil, err
		}
		entries[key] = jsontext.Value(entry)
	}
	return entries, rows.Err()
}

func damagedSession(path, key string) error {
	return fmt.Errorf("read %s: entry_json of session %q is damaged", path, key)
}

func (s *Store) sessionFiles(ctx context.Context, agentID string) ([]sessionFile, error) {
	files, opened := s.files[agentID]
	if opened {
		return files, nil
	}
	for _, path := range s.Paths(agentID) {
		file, err := s.openSessions(ctx, path)
		if err != nil {
			return nil, err
		} else if file.lookup != nil || file.entries != nil {
			files = append(files, file)
		}
	}
	if s.files == nil {
		s.files = map[string][]sessionFile{}
	}
	s.files[agentID] = files
	return files, nil
}

func (s *Store) openSessions(ctx context.Context, path string) (sessionFile, error) {
	file, table := sessionFile{path: path}, s.Release.SessionTable
	if table == "" {
		text, err := lenient.ReadText(path, maxSessionFileBytes)
		if errors.Is(err, fs.ErrNotExist) || err == nil && ident.Blank(text) {
			return file, nil
		} else if err == nil && json.Unmarshal([]byte(text), &file.entries, lenient.JSON) != nil {
			err = errors.New("it is not a JSON object")
		}
		return file, statedir.ReadError(path, err)
	}
	db, err := s.Reader.WithTable(ctx, path, table)
	if db == nil {
		return file, err
	}
	file.db = db
	file.lookup, err = db.PrepareContext(ctx, "SELECT entry_json FROM "+table+" WHERE session_key = ?")
	return file, statedir.ReadError(path, err)
}

// Paths lists where an agent's sessions may be. session.store names the JSON file of older
// releases, from which the database's name follows.
func (s *Store) Paths(agentID string) []string {
	const standard = "openclaw-agent"
	store := s.State.Path("agents", agentID, "sessions", "sessions.json")
	if s.Config != nil {
		if custom := s.Config.Root.Get("session", "store").Text(); custom != "" {
			store = s.State.Resolve(strings.ReplaceAll(custom, "{agentId}", agentID))
		}
	}
	dir, name := filepath.Dir(store), filepath.Base(store)
	agentDir := filepath.Dir(dir)
	switch {
	case filepath.Ext(name) == ".sqlite" || s.Release.SessionTable == "":
		return []string{store}
	case name != "sessions.json":
		name = strings.TrimSuffix(name, filepath.Ext(name))
	case filepath.Base(dir) == "sessions" && filepath.Base(filepath.Dir(agentDir)) == "agents":
		return []string{filepath.Join(agentDir, "agent", standard+".sqlite")}
	default:
		name = standard
	}
	// One agent owns the plain name and the others add their id. Keys name the agent, so both are tried.
	return []string{filepath.Join(dir, name+"."+agentID+".sqlite"), filepath.Join(dir, name+".sqlite")}
}
