package api

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestOnlyWritersAndListedAgentsMayWrite(t *testing.T) {
	s := newSite(t)
	for caller, allowed := range map[string]bool{
		asAdmin: true, Write: true, "agent:b": true, Read: false, "unknown": false, "agent:nosuch": false,
	} {
		id := s.card(asAdmin, "create", `{"title": "A"}`).ID
		_, deleting := s.call(caller, "cards.delete", `{"id": %q}`, id)
		_, archiving := s.as(caller).ArchiveDone(t.Context(), "", time.Now(), false)
		for _, err := range []error{deleting, archiving} {
			if allowed && err != nil || !allowed && !errors.Is(err, ErrScope) {
				t.Errorf("%s: %v", caller, err)
			}
		}
		if _, err := s.call(caller, "cards.runs", `{"id": %q}`, id); (err != nil) != allowed {
			t.Errorf("%s reads the card afterwards: %v", caller, err)
		}
	}
	s.configure("{")
	if err := s.as("agent:b").MayWrite(t.Context(), "it"); !errors.Is(err, ErrScope) {
		t.Errorf("an agent of a config that does not load: %v", err)
	}
}

func TestCallStopsWaitingWhenItsContextEnds(t *testing.T) {
	s := newSite(t)
	if err := running.Acquire(t.Context(), everyTurn); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := s.as(Read).Call(ctx, "workboard.cards.stats", nil)
	running.Release(everyTurn)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("while another call runs: %v", err)
	}
	if _, err := s.call(Read, "cards.stats", `{}`); err != nil {
		t.Errorf("after it: %v", err)
	}
}
