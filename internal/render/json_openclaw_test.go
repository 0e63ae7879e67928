package render

import (
	"bytes"
	"errors"
	"io"
	"math"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

type listItem struct {
	Number float64        `json:"number"`
	Words  []string       `json:"words"`
	Raw    jsontext.Value `json:"raw"`
}

type itemList struct {
	Before []int      `json:"before"`
	Items  []listItem `json:"items"`
}

func listItems(count int) (items []listItem) {
	for i := range count {
		items = append(items, listItem{float64(i), []string{"\n  ]", "\xff"}, jsontext.Value(`{"a":[],"a":[1]}`)})
	}
	return items
}

func TestALongListIsWrittenAsIfInOnePiece(t *testing.T) {
	for _, count := range []int{0, 1, partLength, partLength + 1, 2 * partLength, 20*partLength + 3} {
		items := listItems(count)
		for _, result := range []any{
			itemList{Items: items}, &itemList{Items: items}, items,
			struct {
				Before []int      `json:"before"`
				Items  []listItem `json:"items,omitempty"`
			}{Items: items},
			struct {
				Bytes []byte `json:"bytes"`
			}{make([]byte, count)},
		} {
			var got, want bytes.Buffer
			err := errors.Join(OpenClawJSON(&got, result), encode(&want, result, openClawJSON))
			if err != nil || got.String() != want.String() {
				t.Errorf("a %T of %d: %v\n%.300s\nwant\n%.300s", result, count, err, &got, &want)
			}
		}
	}
}

// fullDisk takes so many bytes.
type fullDisk struct{ room int }

func (d *fullDisk) Write(text []byte) (int, error) {
	d.room -= len(text)
	if d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(text), nil
}

func TestAFailureInALongListIsReported(t *testing.T) {
	list := itemList{Items: listItems(10 * partLength)}
	if err := OpenClawJSON(&fullDisk{room: 20_000}, list); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("with no room: %v", err)
	}
	list.Items[3*partLength].Number = math.NaN()
	if err := OpenClawJSON(io.Discard, list); err == nil {
		t.Error("an item that has no JSON was written")
	}
}
