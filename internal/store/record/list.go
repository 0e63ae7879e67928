package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Filter picks records. Its zero value picks all.
type Filter struct {
	ID           string // a prefix
	Card         string // a prefix of the card's id
	Agent        string
	Session      string // its whole key
	Run          string // OpenClaw's id
	Caller       string
	Code         string // of a reason or a warning; "sandbox" stands for every "sandbox.…"
	Allow        *bool
	Since, Until time.Time // from the first, and before the second
	Limit        int       // the newest so many

	after string // the id of the record at which to stop
}

// Listing is the records that a filter picked.
type Listing struct {
	Decisions []Record `json:"decisions"` // newest first
	More      bool     `json:"more"`      // the limit left some out
	Damaged   int      `json:"damaged"`   // lines passed over because they are no records

	newest string // the id of the last record written, picked or not
	ended  bool
}

// File is the one to which records are appended.
func File(state statedir.State) string { return state.Path(statedir.RemitDir, newerFile) }

// List reads the record. It takes no lock and creates nothing.
func List(ctx context.Context, state statedir.State, filter Filter) (Listing, error) {
	listing := Listing{Decisions: []Record{}}
	var previous fs.FileInfo
	for _, name := range []string{newerFile, olderFile} {
		path := state.Path(statedir.RemitDir, name)
		data, info, err := read(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return Listing{}, err
		case previous != nil && os.SameFile(previous, info):
			continue // a writer has just renamed it
		}
		previous = info
		if err := listing.add(ctx, path, data, filter); err != nil {
			return Listing{}, err
		}
		if listing.More || listing.ended {
			break
		}
	}
	return listing, nil
}

func read(path string) ([]byte, fs.FileInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, nil, fmt.Errorf("%s is larger than the %d MiB that remit writes; move it away", path, maxFileBytes>>20)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, info, err
}

func (l *Listing) add(ctx context.Context, path string, data []byte, filter Filter) error {
	// What follows the last line end is still being written, or never will be.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	for len(data) > 0 && ctx.Err() == nil {
		start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
		line := bytes.TrimSpace(data[start:])
		data = data[:start]
		var record Record
		err := json.Unmarshal(line, &record, lenient.JSON)
		l.newest = cmp.Or(l.newest, record.ID)
		switch {
		case len(line) == 0:
		case record.Version > lineFormat.Version:
			return lineFormat.Check(path, record.Version)
		case err != nil || record.Version < 1:
			l.Damaged++
		case filter.after != "" && record.ID == filter.after:
			l.ended = true
			return nil
		case !filter.picks(record):
		case filter.Limit > 0 && len(l.Decisions) == filter.Limit:
			l.More = true
			return nil
		default:
			l.Decisions = append(l.Decisions, record)
		}
	}
	return ctx.Err()
}

func (f Filter) picks(r Record) bool {
	hasCode := func(code string) bool { return code == f.Code || strings.HasPrefix(code, f.Code+".") }
	return hasPrefix(r.ID, f.ID) && hasPrefix(r.CardID, f.Card) &&
		(f.Agent == "" || strings.EqualFold(r.Agent, f.Agent)) &&
		(f.Session == "" || strings.EqualFold(r.SessionKey, f.Session)) && (f.Run == "" || r.RunID == f.Run) &&
		(f.Caller == "" || strings.EqualFold(r.Caller, f.Caller)) &&
		(f.Code == "" || slices.ContainsFunc(r.Codes(), hasCode) || slices.ContainsFunc(r.Warnings, hasCode)) &&
		(f.Allow == nil || *f.Allow == r.Allow) &&
		!r.Time.Before(f.Since) && (f.Until.IsZero() || r.Time.Before(f.Until))
}

func hasPrefix(id, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(id), strings.ToLower(prefix))
}

// unchanged compares two looks at a file that only grows.
func unchanged(before, now fs.FileInfo) bool {
	return before != nil && now != nil && now.Size() == before.Size() && os.SameFile(before, now)
}

// Follow passes on the records that a filter picks, oldest first, and then each new one, until the context ends.
func Follow(ctx context.Context, state statedir.State, filter Filter, use func(Record) error) error {
	var last fs.FileInfo
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		info, _ := os.Stat(File(state)) // an absent file has nothing new
		if info == nil || unchanged(last, info) {
			continue
		}
		listing, err := List(ctx, state, filter)
		if err != nil && ctx.Err() == nil {
			return err
		}
		for _, record := range slices.Backward(listing.Decisions) {
			if err := use(record); err != nil {
				return err
			}
		}
		// By its place in the file, since the clock may be set back.
		last, filter.Limit, filter.after = info, 0, listing.newest
	}
	return nil
}
