package cli

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"os"

	"github.com/cli/browser"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/web"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/term"
)

func newServeCommand(a *app) *cobra.Command {
	var as string
	var pathMap []string
	var page pageFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the agents, their runs and refusals, and the board in a browser",
		Long: `Serves the agents, runs, decisions, access review, board, flows and held records on 127.0.0.1,
until you interrupt it. The first line is the address. Its token is new at each
start, and gives whoever has it the scope of --as. The page is read-only unless
--as allows more.`,
		Example: `  remit serve --open               look
  remit serve --as operator.write  also edit, move and dispatch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session, err := a.session(as)
			if err != nil {
				return err
			}
			if _, err := hostpath.ParseMap(pathMap); err != nil {
				return err
			}
			session.PathMap, session.Note = pathMap, a.noteOnce()
			return page.serve(cmd.Context(), a, session)
		},
	}
	addCallerFlag(cmd, &as, api.Read)
	addPathMapFlag(cmd, &pathMap)
	page.addTo(cmd, false)
	return cmd
}

type pageFlags struct {
	port uint16
	open bool
}

func (f *pageFlags) addTo(cmd *cobra.Command, opens bool) {
	cmd.Flags().Uint16Var(&f.port, "port", 0, "the page's `port`; 0, the default, takes any free one")
	cmd.Flags().BoolVar(&f.open, "open", opens, "open the page in your browser, when run in a terminal")
}

func (f pageFlags) serve(ctx context.Context, a *app, session *api.Session) error {
	server, err := web.Listen(ctx, session, int(f.port))
	if err != nil {
		return err
	}
	if err := a.printAddress(server.URL()); err != nil {
		return err
	}
	a.noteAbsent(ctx, session)
	switch err := session.MayWrite(ctx, "the page"); {
	case errors.Is(err, api.ErrScope):
		a.note("the page is read-only; --as operator.write allows changes")
	case err != nil:
		a.note("the page is read-only, because " + err.Error())
	}
	if term.Attached(os.Stdout) {
		a.note("press Ctrl-C to stop")
		if f.open {
			defer openBrowser(a, server.URL())()
		}
	}
	return server.Serve(ctx)
}

// printAddress keeps to one line also as JSON, since a script reads it while the server runs on.
func (a *app) printAddress(url string) error {
	a.printed = true
	if !a.json {
		_, err := fmt.Fprintln(a.stdout, url)
		return err
	}
	return json.MarshalEncode(jsontext.NewEncoder(a.stdout), struct {
		URL string `json:"url"`
	}{url})
}

// openBrowser goes through a private file, because any user can read a command line.
func openBrowser(a *app, url string) (cleanUp func()) {
	const failed = "no browser could be opened; open the address yourself"
	file, err := os.CreateTemp("", "remit-*.html")
	if err != nil {
		a.note(failed)
		return func() {}
	}
	_, err = fmt.Fprintf(file, `<!doctype html><meta http-equiv="refresh" content="0;url=%s">`, html.EscapeString(url))
	err = errors.Join(err, file.Close())
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	go func() {
		if err != nil || browser.OpenFile(file.Name()) != nil {
			a.note(failed)
		}
	}()
	return func() { _ = os.Remove(file.Name()) }
}
