package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

// fileArgument is the parameter that a command fills from the file that its argument names.
const fileArgument = "contentBase64"

func newAttachmentsCommand(a *app) *cobra.Command {
	group := a.addOperations(commandGroup("attachments", "Add, list, save and delete a card's files"),
		operationSpec{use: "list CARD", method: "cards.attachments.list", args: oneCard},
		operationSpec{use: "delete CARD ATTACHMENT", method: "cards.attachments.delete", args: []string{"id", "attachmentId"}})
	group.AddCommand(newAttachCommand(a), newSaveAttachmentCommand(a))
	return group
}

func newAttachCommand(a *app) *cobra.Command {
	c := a.newOperation(operationSpec{
		use: "add CARD FILE", method: "cards.attachments.add", args: []string{"id", fileArgument},
		short: "Attach a file to a card; - is stdin",
	}, ops.Write)
	delete(c.Flag("file-name").Annotations, cobra.BashCompOneRequiredFlag)
	c.before = func(in workboard.Input) error {
		path, _ := in[fileArgument].(string)
		if path == "-" && in.Text("fileName") == "" {
			return errors.New("an attachment from stdin needs --file-name")
		}
		content, err := readInputFile(c.InOrStdin(), path)
		if err == nil && len(content) == 0 {
			err = &workboard.Refusal{Message: path + " is empty"}
		}
		in[fileArgument] = base64.StdEncoding.EncodeToString(content)
		in["fileName"] = cmp.Or(in.Text("fileName"), filepath.Base(path))
		in["mimeType"] = cmp.Or(in.Text("mimeType"), mime.TypeByExtension(filepath.Ext(in.Text("fileName"))))
		return err
	}
	return c.Command
}

func newSaveAttachmentCommand(a *app) *cobra.Command {
	c := a.newOperation(operationSpec{
		use: "get ATTACHMENT --output FILE", method: "cards.attachments.get", args: []string{"id"}, short: "Save an attachment to a new file",
	}, ops.Write)
	// The stored name is never used as a path: whoever attached the file chose it.
	output := c.Flags().StringP("output", "o", "", "write to this `file`, which must not exist; - is stdout")
	c.before = func(workboard.Input) error {
		switch {
		case *output == "" && !a.json:
			return errors.New("say where the content goes: --output FILE, --output - or --json")
		case *output == "-" && a.json:
			return errors.New("--output - and --json both want stdout")
		}
		return nil
	}
	c.after = func(result any) error {
		var view outcome
		err := view.read(result)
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
		return a.printBoard(result, func(w io.Writer) {
			fmt.Fprintln(w, "wrote", term.Count(len(view.Content), "byte"), "to", term.Clean(*output))
		})
	}
	return c.Command
}
