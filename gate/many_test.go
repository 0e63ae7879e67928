package gate_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestBoardInManyFoldersGetsTheVerdictsOfItsCardsAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	built := gatecase.Load(t)[0].Build(t)
	var cards []gatecase.Card
	for i := range 330 {
		card := built.Card
		card.ID = fmt.Sprintf("card-%03d", i)
		if i%11 != 0 {
			card.Workspace = json.RawMessage(fmt.Sprintf(`{"kind":"dir","path":%q}`,
				built.Path(fmt.Sprintf("ws/%c/%d", 'a'+i%3, i))))
		}
		cards = append(cards, card)
	}
	built.Store(t, cards...)
	options := options(built, testenv.Engine(t))
	board, err := gate.Check(t.Context(), options)
	if err != nil || len(board.Decisions) != len(cards)+1 {
		t.Fatalf("%d decisions, error %v", len(board.Decisions), err)
	}
	allowed := 0
	for i, decision := range board.Decisions {
		if decision.Allow {
			allowed++
		}
		if i%13 != 0 {
			continue
		}
		if alone, err := gate.Check(t.Context(), options, decision.CardID); err != nil ||
			!reflect.DeepEqual(alone.Decisions[0], decision) {
			t.Errorf("on the board %+v, alone %+v, error %v", decision, alone.Decisions, err)
		}
	}
	if allowed != 31 {
		t.Errorf("%d cards are allowed, want the 31 in their agent's workspace", allowed)
	}
}
