package cli

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"mime"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

// fileArgument is the parameter that a command fills from the file that its argument names.
const fileArgument = "contentBase64"

var withKept = param.Object{"kept": true}

func newAttachmentsCommand(a *app) *cobra.Command {
	group := a.addOperations(commandGroup("attachments", "Add, list, save and delete a card's files"),
		operationSpec{
			use: "delete CARD ATTACHMENT", method: "cards.attachments.delete", args: []string{"id", "attachmentId"},
			fixed: withKept,
		})
	group.AddCommand(newListAttachmentsCommand(a), newAttachCommand(a), newSaveAttachmentCommand(a))
	return group
}

func newListAttachmentsCommand(a *app) *cobra.Command {
	c := a.boardOperation(operationSpec{use: "list CARD", method: "cards.attachments.list", args: oneCard}, api.Write)
	c.Flag("kept").Usage = "with --json, add the attachments that were pushed off the card; the text always has them"
	c.before = func(in param.Object) error {
		if !a.json {
			maps.Copy(in, withKept)
		}
		return nil
	}
	return c.Command
}

func newAttachCommand(a *app) *cobra.Command {
	c := a.boardOperation(operationSpec{
		use: "add CARD FILE", method: "cards.attachments.add", args: []string{"id", fileArgument},
		short: "Attach a file to a card; - is stdin",
	}, api.Write)
	delete(c.Flag("file-name").Annotations, cobra.BashCompOneRequiredFlag)
	c.before = func(in param.Object) error {
		given := param.Decode[board.AttachParams](in)
		path := string(given.Content)
		if path == "-" && given.FileName == "" {
			return errors.New("an attachment from stdin needs --file-name")
		}
		content, err := readInputFile(c.InOrStdin(), path)
		if err == nil && len(content) == 0 {
			err = &board.Refusal{Message: path + " is empty"}
		}
		in[fileArgument] = base64.StdEncoding.EncodeToString(content)
		name := cmp.Or(given.FileName, filepath.Base(path))
		in["fileName"], in["mimeType"] = name, cmp.Or(given.MimeType, mime.TypeByExtension(filepath.Ext(name)))
		return err
	}
	return c.Command
}

func newSaveAttachmentCommand(a *app) *cobra.Command {
	c := a.boardOperation(operationSpec{
		use: "get ATTACHMENT --output FILE", method: "cards.attachments.get", args: []string{"id"},
		short: "Save an attachment to a new file",
		fixed: withKept,
	}, api.Write)
	// The stored name is never used as a path: whoever attached the file chose it.
	output := c.Flags().StringP("output", "o", "", "write to this `file`, which must not exist; - is stdout")
	c.before = func(param.Object) error {
		switch {
		case *output == "" && !a.json:
			return errors.New("say where the content goes: --output FILE, --output - or --json")
		case *output == "-" && a.json:
			return errors.New("--output - and --json both want stdout")
		}
		return nil
	}
	c.after = func(result any) error {
		view, err := render.ReadOutcome(result)
		switch {
		case err != nil:
			return err
		case *output == "-":
			_, err = a.stdout.Write(view.Content)
			return err
		case *output != "":
			if err := writeNewFile(*output, view.Content); err != nil {
				return err
			}
		}
		return a.printBoard(result, func(w io.Writer) { render.Saved(w, len(view.Content), *output) })
	}
	return c.Command
}
