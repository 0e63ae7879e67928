package main

import (
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/schollz/progressbar/v3"

	"github.com/remit/remit/migrate"
)

// showProgress gives a callback that draws one line on stderr, and a function that erases the line.
// Where stderr is not a terminal the callback is nil.
func (a *app) showProgress() (draw func(migrate.Progress), erase func()) {
	terminal, ok := a.stderr.(*os.File)
	if !ok || !isatty.IsTerminal(terminal.Fd()) {
		return nil, func() {}
	}
	var bar *progressbar.ProgressBar
	erase = func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
	return func(p migrate.Progress) {
		if p.Done <= 1 {
			erase()
			options := []progressbar.Option{
				progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(p.Step), progressbar.OptionSetWidth(15),
				progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100 * time.Millisecond),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0),
			}
			if p.Total > 0 {
				bar = progressbar.NewOptions(p.Total, append(options, progressbar.OptionShowCount())...)
			} else {
				bar = progressbar.NewOptions(-1, options...)
			}
		}
		if p.Total > 0 {
			_ = bar.Set(p.Done)
		}
	}, erase
}
