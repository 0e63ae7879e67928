package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/term"
)

func parseRetention(text string) (doctor.Retention, error) {
	if count, err := strconv.Atoi(text); err == nil {
		return doctor.Retention{Count: count}, nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		return doctor.Retention{Age: time.Duration(days) * 24 * time.Hour}, nil
	}
	age, err := time.ParseDuration(text)
	if err != nil {
		err = fmt.Errorf("--prune wants a count (5) or an age (30d, 12h) to keep, not %q", text)
	}
	return doctor.Retention{Age: age}, err
}

func prune(ctx context.Context, a *app, options doctor.Options, text string, yes bool) error {
	keep, err := parseRetention(text)
	if err != nil {
		return err
	}
	result := struct {
		Surplus []doctor.Backup `json:"surplus"`
		Deleted bool            `json:"deleted"`
	}{Deleted: yes}
	verb := "With --yes, this deletes"
	if yes {
		verb = "Deleted"
		result.Surplus, err = doctor.Prune(ctx, options, keep)
	} else {
		result.Surplus, err = doctor.PlanPrune(options, keep)
	}
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) {
		printBackups(w, result.Surplus)
		fmt.Fprintf(w, "%s %s.\n", verb, term.Count(len(result.Surplus), "backup"))
	})
}
