package migrate

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/internal/testenv"
)

func (in install) resolve(name string, choice Choice, file []byte) {
	in.t.Helper()
	_, err := Resolve(in.t.Context(), in.options(), name, choice, file)
	check(in.t, err)
}

// holding migrates current, if there is one, and then holds legacy under the key "a".
func holding(t *testing.T, source, current, legacy string) install {
	in := newInstall(t)
	for _, entry := range []string{current, legacy} {
		if entry != "" {
			in.put(sidecarDB, source, "a", entry, 1)
			_, err := Apply(t.Context(), in.options())
			check(t, err)
		}
	}
	equal(t, "held", in.text(boardDB, "SELECT record_key FROM remit_held_v1"), "a")
	return in
}

func TestAuthorityNeverWidens(t *testing.T) {
	t.Parallel()
	const all, none = `{"unrestricted":true}`, ""
	roots := func(root string, writable bool) string {
		return fmt.Sprintf(`{"unrestricted":false,"roots":[%q],"writable":%t}`, root, writable)
	}
	card := func(notes, access string) string {
		if access != none {
			access = `,"metadata":{"automation":{"workspaceAccess":` + access + `}}`
		}
		return cardEntry("a", `,"notes":"`+notes+`"`+access)
	}
	dir := testenv.Root(t)
	check(t, os.Mkdir(dir+"/x", 0o700))
	check(t, os.Symlink(t.TempDir(), dir+"/link"))
	check(t, os.Symlink(dir+"/x", dir+"/inward"))
	read, write := roots(dir, false), roots(dir, true)
	for name, c := range map[string]struct{ current, legacy, file, want string }{
		"wider":          {card("now", read), card("old", all), "", read},
		"dropped":        {card("now", read), card("old", none), "", read},
		"narrower":       {card("now", all), card("old", read), "", read},
		"deeper":         {card("now", read), card("old", roots(dir+"/x", true)), "", roots(dir+"/x", false)},
		"through a link": {card("now", write), card("old", roots(dir+"/link", true)), "", read},
		"elsewhere":      {card("now", write), card("old", roots(dir+"x", true)), "", read},
		"the same":       {card("now", write), card("old", write), "", write},
		"a link inside":  {card("now", write), card("old", roots(dir+"/inward", true)), "", roots(dir+"/x", true)},
		"a link as limit": {
			card("now", roots(dir+"/link", true)), card("old", roots(dir+"/link", true)), "", roots(dir+"/link", true),
		},
		"relative":          {card("now", roots("..", true)), card("old", roots("../..", true)), "", roots("..", false)},
		"file and current":  {card("now", read), card("old", all), card("new", all), read},
		"file and original": {card("now", all), card("old", read), card("new", all), read},
		"file drops it":     {"", card("old", read) + "}", card("new", none), read},
		"file adds it":      {"", card(`\"workspaceAccess\": 1`, none) + "}", card("new", all), none},
		"cut inside it": {
			"", strings.Split(card("old", read), "writable")[0], card("new", all),
			`{"unrestricted":false,"roots":[],"writable":false}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := holding(t, cardsSource, c.current, c.legacy)
			if c.file == "" {
				in.resolve(cardsSource+"/a", KeepLegacy, nil)
			} else {
				in.resolve(cardsSource+"/a", Retry, []byte(c.file))
			}
			equal(t, "authority", in.text(boardDB, "SELECT automation_json -> 'workspaceAccess' FROM workboard_cards"), c.want)
		})
	}
}

func TestResolvedStaysResolved(t *testing.T) {
	t.Parallel()
	current, legacy := cardEntry("a", `,"labels":["now"]`), cardEntry("a", `,"labels":["old"]`)
	for choice, want := range map[Choice]string{KeepCurrent: "now", KeepLegacy: "old", SetAside: "now"} {
		in := holding(t, cardsSource, current, legacy)
		in.resolve(cardsSource+"/a", choice, nil)
		in.put(sidecarDB, cardsSource, "a", legacy, 1)
		equal(t, "held after another migration", heldKeys(in.migrate()), []string{})
		equal(t, "label", in.text(boardDB, "SELECT label FROM workboard_card_labels"), want)
		equal(t, "original", in.text(boardDB, "SELECT CAST(original AS TEXT) FROM remit_resolved_v1"), legacy)
		loser := in.text(boardDB, "SELECT displaced_json ->> '$.workboard_card_labels[0].label' FROM remit_resolved_v1")
		equal(t, "the displaced card is kept", loser == "now", choice == KeepLegacy)
	}
}

func TestAReplacedCardsEntriesAreKept(t *testing.T) {
	const both = `{"id":"both","body":"In both","createdAt":1}`
	current := cardEntry("a", `,"metadata":{"comments":[`+both+`,{"id":"new","body":"Only now","createdAt":2}]}`)
	in := holding(t, cardsSource, current, cardEntry("a", `,"metadata":{"comments":[`+both+`]}`))
	in.resolve(cardsSource+"/a", KeepLegacy, nil)
	equal(t, "kept", in.text(boardDB, "SELECT group_concat(kind || ' ' || entry_json) FROM remit_kept_v1"),
		`comment {"id":"new","body":"Only now","createdAt":2}`)
}

func TestCorrectionsAsSaved(t *testing.T) {
	t.Parallel()
	bare := "{\r\n\"id\":\"a\",\"name\":\"Żółć\",\"createdAt\":1,\"updatedAt\":2}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bare)
	check(t, err)
	for _, file := range []string{bare, "\uFEFF" + bare, wide, `{"version":1,"board":` + bare + `}`} {
		in := holding(t, boardsSource, "", "{")
		for bad, want := range map[string]string{
			"": "line 1", "{\n\"id\" 1}": "line 2", "{\"name\":\"\xe9\"}": "UTF-8", `{"id":"b"}`: "differs",
		} {
			if _, err := Resolve(t.Context(), in.options(), boardsSource+"/a", Retry,
				[]byte(bad)); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("%q: %v", bad, err)
			}
		}
		in.resolve(boardsSource+"/a", Retry, []byte(file))
		equal(t, "name", in.text(boardDB, "SELECT name FROM workboard_boards"), "Żółć")
	}
}

func TestHeldShowsNoToken(t *testing.T) {
	claimed := func(token string) string {
		return cardEntry("a", `,"notes":"use `+token+`","metadata":{"claim":{"ownerId":"`+token[6:]+`","token":"`+token+`"}}`)
	}
	for _, legacy := range []string{claimed("SECRETb"), claimed("SECRETb") + "}"} {
		in := holding(t, cardsSource, claimed("SECRETa"), legacy)
		for _, damage := range []string{"claim_json", "claim_json || '}'"} {
			in.exec(boardDB, "UPDATE workboard_cards SET claim_json = "+damage)
			held, err := ListHeld(t.Context(), in.options(), "")
			check(t, err)
			text, err := json.Marshal(held)
			check(t, err)
			if strings.Contains(string(text), "SECRET") ||
				strings.Contains(string(text), "metadata.claim.ownerId") != (held[0].Code == "conflict") {
				t.Errorf("%s", text)
			}
		}
	}
}

func TestResolveTaskThenItsDelivery(t *testing.T) {
	in := copyCase(t, "flows-no-shared-db")
	id := in.text(tasksDB, "SELECT task_id FROM task_runs LIMIT 1")
	in.exec(tasksDB, "INSERT OR IGNORE INTO task_delivery_state (task_id) VALUES (?)", id)
	in.exec(tasksDB, "UPDATE task_runs SET status = 'odd' WHERE task_id = ?", id)
	in.migrate()
	if _, err := Resolve(t.Context(), in.options(), "task_delivery_state/"+id, KeepLegacy, nil); err == nil {
		t.Fatal("a delivery state was written without its task")
	}
	original, err := HeldOriginal(t.Context(), in.options(), "task_runs/"+id)
	check(t, err)
	in.resolve("task_runs/"+id, Retry, []byte(strings.Replace(string(original), `"odd"`, `"lost"`, 1)))
	in.resolve("task_delivery_state/"+id, KeepLegacy, nil)
	equal(
		t, "status",
		in.text(sharedDB, "SELECT status FROM task_runs JOIN task_delivery_state USING (task_id) WHERE task_id = '"+id+"'"),
		"lost",
	)
}

func TestResolveAttachment(t *testing.T) {
	const id = "9f8b7f42-f2ef-4d3a-a8fc-5c439d3caec9"
	file := []byte(`{"version":1,"attachment":{"id":"` + id + `"},"contentBase64":"aGk="}`)
	for want, file := range map[string][]byte{"2:hi": file, "": nil} {
		in := copyCase(t, "attachment-faults")
		in.migrate()
		choice := Retry
		if file == nil {
			choice = SetAside
		}
		in.resolve(attachmentsSource+"/"+id, choice, file)
		equal(t, "attachment", in.text(boardDB, `SELECT format('%d:%s', byte_size, content) FROM workboard_card_attachments
			LEFT JOIN workboard_attachment_blobs ON attachment_id = id WHERE id = '`+id+"'"), want)
	}
}

func TestHeldVersion1Opens(t *testing.T) {
	in := newInstall(t)
	testenv.CopyDir(t, testenv.Testdata("recovery-v1"), in.dir)
	held, err := ListHeld(t.Context(), in.options(), "")
	check(t, err)
	equal(t, "difference", held[0].Differences[1], Difference{"priority", "high", "normal"})
	in.resolve(held[0].Source+"/"+held[0].Key+"@"+held[0].ID, KeepLegacy, nil)
	equal(t, "priority", in.text(boardDB, "SELECT priority FROM workboard_cards WHERE id = '"+held[0].Key+"'"), "normal")
}

func FuzzCorrection(f *testing.F) {
	f.Add([]byte(cardEntry("a", `,"metadata":{"automation":{"workspaceAccess":{"roots":["/a"]}}}`)))
	f.Fuzz(func(t *testing.T, file []byte) {
		authoritiesIn(file)
		if text, err := asStored(cardsSource, file); err == nil && !json.Valid(text) {
			t.Errorf("%q became %q", file, text)
		}
	})
}
