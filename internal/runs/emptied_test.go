package runs

import (
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
)

func TestAnEmptiedRepositoryIsListedAsLostOnce(t *testing.T) {
	top := t.TempDir()
	emptied, removed := filepath.Join(top, "emptied"), filepath.Join(top, "removed")
	run := record.Run{Workspace: filepath.ToSlash(top)}
	addEmptiedRepositories(t.Context(), &run, []checkpoint.Move{
		{Repository: emptied, Ref: "HEAD", From: "a"},
		{Repository: removed, Ref: "HEAD", From: "a"},
		{Repository: top, Ref: "HEAD", From: "a", To: "b"},
		{Repository: top, Ref: "refs/heads/old", From: "a"},
	}, []checkpoint.Edit{{Delta: checkpoint.Delta{Path: filepath.Join(removed, ".git")}}})
	if len(run.Changed) != 1 || run.Changed[0].Path != "emptied/.git" || run.Changed[0].CannotUndo == "" {
		t.Errorf("%+v", run.Changed)
	}
}
