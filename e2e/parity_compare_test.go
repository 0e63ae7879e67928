//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// boardPair is the Gateway's board and a separate one of remit's, which get the same calls.
type boardPair struct {
	t               *testing.T
	theirs, ours    side
	cards, ourCards []any             // after the last write
	ourIDs          map[string]string // by the Gateway's ids
	calls           []string
}

func newBoardPair(t *testing.T, theirs side) *boardPair {
	for _, kind := range [][3]string{
		{"cards.list", "cards", "cards.delete"}, {"notifications.list", "subscriptions", "notifications.delete"},
		{"boards.list", "boards", "boards.delete"},
	} {
		for _, item := range items(theirs.must(t, kind[0], fields{}), kind[1]) {
			if id := dig(item, "id"); id != "default" {
				theirs.must(t, kind[2], fields{"id": id})
			}
		}
	}
	in := newInstallation(t, `{"plugins": {"entries": {"workboard": {"enabled": true}}}}`)
	ours := remitSide(t, in.environ())
	return &boardPair{t: t, theirs: theirs, ours: ours, cards: []any{}, ourCards: []any{}, ourIDs: map[string]string{}}
}

// apply makes a call on both boards, and wants the same answer and then the same cards.
func (p *boardPair) apply(method string, params fields) (result any, accepted bool) {
	time.Sleep(2 * time.Millisecond) // lists are ordered by time, and ties by random ids
	p.calls = append(p.calls, fmt.Sprintf("%s %.1500s", method, compact(params)))
	ourParams := p.translate(params)
	if params["expectedUpdatedAt"] == currentVersion {
		params["expectedUpdatedAt"] = dig(cardWithID(p.cards, params["id"]), "updatedAt")
		ourParams["expectedUpdatedAt"] = dig(cardWithID(p.ourCards, ourParams["id"]), "updatedAt")
	}
	result, theirErr := p.theirs(method, params)
	ourResult, ourErr := p.ours(method, ourParams)
	if theirErr != nil {
		p.calls[len(p.calls)-1] += " => " + theirErr.Error()
	}
	var theirRefusal, ourRefusal *refusal
	switch {
	case theirErr == nil && ourErr == nil:
		p.same("result", result, ourResult)
	case !errors.As(theirErr, &theirRefusal) || !errors.As(ourErr, &ourRefusal) || theirRefusal.Code != ourRefusal.Code:
		p.fail("the error", fmt.Sprint(theirErr), fmt.Sprint(ourErr))
	}

	before := p.cards
	p.cards = items(p.theirs.must(p.t, "cards.export", fields{}), "cards")
	if ourErr != nil {
		if after := p.export(); !reflect.DeepEqual(after, p.ourCards) {
			p.t.Fatalf("the refused %s changed remit's cards\nfrom %s\nto   %s",
				p.calls[len(p.calls)-1], compact(p.ourCards), compact(after))
		}
		p.catchUp(method, params, before)
	}
	p.ourCards = p.export()
	p.same("cards", p.cards, p.ourCards)
	return result, theirErr == nil
}

func (p *boardPair) export() []any { return items(p.ours.must(p.t, "cards.export", fields{}), "cards") }

// catchUp repeats for remit what the Gateway wrote before it refused a call.
func (p *boardPair) catchUp(method string, params fields, before []any) {
	switch method {
	case "cards.bulk":
		one := p.translate(params)
		for _, id := range items(one, "ids") {
			one["ids"] = []any{id}
			if _, err := p.ours(method, one); err != nil {
				return
			}
		}
	case "cards.claim":
		if settled := dig(cardWithID(p.cards, params["id"]), "status"); settled != dig(cardWithID(before, params["id"]),
			"status") {
			p.ours.must(p.t, "cards.move", p.translate(fields{"id": params["id"], "status": settled}))
		}
	}
}

var generatedID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func (p *boardPair) withOurIDs(text string) string {
	return generatedID.ReplaceAllStringFunc(text, func(id string) string { return cmp.Or(p.ourIDs[id], id) })
}

func (p *boardPair) translate(params fields) (ours fields) {
	decode(p.t, p.withOurIDs(compact(params)), &ours)
	return ours
}

// same ends the sequence at the first difference.
func (p *boardPair) same(path string, theirs, ours any) {
	equal := reflect.DeepEqual(theirs, ours)
	switch theirs := theirs.(type) {
	case fields:
		ours, _ := ours.(fields)
		keys := slices.Sorted(maps.Keys(theirs))
		equal = ours != nil && slices.Equal(keys, slices.Sorted(maps.Keys(ours)))
		if equal {
			for _, key := range keys {
				p.same(path+"."+key, theirs[key], ours[key])
			}
		}
	case []any:
		ours, isList := ours.([]any)
		equal = isList && len(theirs) == len(ours)
		if equal {
			for i := range theirs {
				p.same(fmt.Sprintf("%s[%d]", path, i), theirs[i], ours[i])
			}
		}
	case string:
		ours, isText := ours.(string)
		equal = isText && p.sameText(path, theirs, ours)
	case float64:
		ours, isNumber := ours.(float64)
		equal = equal || isNumber && sameTime(path, theirs, ours)
	}
	if !equal {
		p.fail(path, theirs, ours)
	}
}

var (
	wordedByTheStore = regexp.MustCompile(
		`\.(body|message|error|reason|detail)$|diagnostics\[\d+\]\.(title|actions\[\d+\]\.label)$`,
	)
	artifactID = regexp.MustCompile(`artifacts\[\d+\]\.id$`)
)

// sameText pairs two generated ids when it first sees them, and holds them to that.
func (p *boardPair) sameText(path, theirs, ours string) bool {
	if wordedByTheStore.MatchString(path) && !strings.Contains(theirs+ours, givenText) {
		return ours != ""
	}
	if theirID, ourID := generatedID.FindString(theirs), generatedID.FindString(ours); theirID != "" && ourID != "" {
		if artifactID.MatchString(path) {
			return true // the Gateway gives an artifact its card's id
		}
		p.ourIDs[theirID] = cmp.Or(p.ourIDs[theirID], ourID)
	}
	return p.withOurIDs(theirs) == ours
}

// sameTime accepts two readings of the clock that are minutes apart. A time that a call gave has to be exact.
func sameTime(path string, theirs, ours float64) bool {
	if strings.HasSuffix(strings.ToLower(path), "sequence") {
		theirs, ours = theirs/1000, ours/1000
	}
	fromTheClock := theirs > 1e12 && theirs < farFuture
	return (fromTheClock || strings.HasSuffix(path, "AgeMs")) && math.Abs(theirs-ours) < 3*60*1000
}

func (p *boardPair) fail(what string, theirs, ours any) {
	p.t.Fatalf("after call %d, %s differs\nGateway: %.2500s\nremit:   %.2500s\nthe last calls:\n%s",
		len(p.calls), what, compact(theirs), compact(ours), strings.Join(p.calls[max(len(p.calls)-3, 0):], "\n"))
}

func cardWithID(cards []any, id any) any {
	if at := slices.IndexFunc(cards, func(card any) bool { return dig(card, "id") == id }); at >= 0 {
		return cards[at]
	}
	return nil
}

func compact(value any) string {
	text, _ := json.Marshal(value) // it came from JSON, or from the dice
	return string(text)
}
