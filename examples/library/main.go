// Command library shows remit's five public packages at work in another program. It changes nothing.
//
//	go run ./examples/library STATE_DIR
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/gate"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
	"github.com/remit/remit/sandbox"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: library STATE_DIR")
	}
	ctx, state := context.Background(), os.Args[1]
	if err := printHealth(ctx, state); err != nil {
		log.Fatal(err)
	}
	if err := printVerdicts(ctx, state); err != nil {
		log.Fatal(err)
	}
	if err := printHolders(ctx, state); err != nil {
		log.Fatal(err)
	}
}

func printHealth(ctx context.Context, state string) error {
	plan, err := migrate.Plan(ctx, migrate.Options{StateDir: state})
	if err != nil {
		return err
	}
	report, err := doctor.Check(ctx, doctor.Options{StateDir: state})
	if err != nil {
		return err
	}
	fmt.Printf("migration pending: %t, healthy: %t\n", plan.Pending, report.OK())
	return nil
}

func printVerdicts(ctx context.Context, state string) error {
	rules, err := policy.Rules()
	if err != nil {
		return err
	}
	titles := map[string]string{}
	for _, rule := range rules {
		titles[rule.Code] = rule.Title
	}
	report, err := gate.Check(ctx, gate.Options{As: "operator.write", StateDir: state})
	if err != nil {
		return err
	}
	for _, decision := range report.Decisions {
		fmt.Printf("%q may start: %t\n", decision.Title, decision.Allow)
		for _, reason := range decision.Reasons {
			fmt.Printf("  %s: %s\n", reason.Code, titles[reason.Code])
		}
		if decision.Cwd == "" {
			continue
		}
		git, err := sandbox.InspectGit(decision.Cwd)
		if err != nil {
			return err
		}
		if git.Root != "" {
			fmt.Printf("  works in the checkout %q\n", git.Root)
		}
	}
	return nil
}

func printHolders(ctx context.Context, state string) error {
	review, err := doctor.Audit(ctx, doctor.Options{StateDir: state}, doctor.Scope{Path: "~/.ssh"})
	if err != nil {
		return err
	}
	for _, access := range review.Access {
		fmt.Printf("%s reaches ~/.ssh via %s\n", access.Holder.Key(), access.Via)
	}
	for _, finding := range review.Findings {
		if finding.Open() {
			fmt.Printf("  %s: %s\n", finding.Code, finding.Fix)
		}
	}
	return nil
}
