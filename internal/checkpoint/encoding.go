package checkpoint

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store"
)

// Rows are not JSON, which would spoil a name that is not UTF-8, and be ten times slower. A number is a varint, and a
// text or a list comes after its length. The order of the fields is part of the format.

var errRow = fmt.Errorf("a row of the checkpoints is %w", store.ErrDamaged)

type encoder struct{ data []byte }

// decoder gives zeros once the data has run out.
type decoder struct {
	data  []byte
	short bool
}

func encode[T any](items []T, item func(*encoder, T)) []byte {
	var e encoder
	putList(&e, items, item)
	return e.data
}

// decode takes no data for an empty list.
func decode[T any](data []byte, item func(*decoder) T) ([]T, error) {
	if len(data) == 0 {
		return nil, nil
	}
	d := decoder{data: data}
	items := list(&d, item)
	if d.short || len(d.data) > 0 {
		return nil, errRow
	}
	return items, nil
}

func putList[T any](e *encoder, items []T, item func(*encoder, T)) {
	e.number(int64(len(items)))
	for _, each := range items {
		item(e, each)
	}
}

func list[T any](d *decoder, item func(*decoder) T) []T {
	count := d.length()
	if count == 0 {
		return nil
	}
	items := make([]T, 0, min(count, maxPartEntries))
	for len(items) < count && !d.short {
		items = append(items, item(d))
	}
	return items
}

func (e *encoder) number(n int64) { e.data = binary.AppendVarint(e.data, n) }

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.data)
	if size <= 0 {
		d.short = true
		return 0
	}
	d.data = d.data[size:]
	return n
}

func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > int64(len(d.data)) {
		d.short = true
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.length()
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (e *encoder) text(text string) {
	e.number(int64(len(text)))
	e.data = append(e.data, text...)
}

func (d *decoder) text() string { return string(d.bytes()) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (d *decoder) flag() bool { return d.number() != 0 }

func (e *encoder) time(at time.Time) {
	e.number(at.Unix())
	e.number(int64(at.Nanosecond()))
}

func (d *decoder) time() time.Time {
	at := time.Unix(d.number(), d.number())
	if at.IsZero() {
		return time.Time{}
	}
	return at
}

func (e *encoder) state(s State) {
	e.number(int64(s.Kind))
	e.number(int64(s.Gap))
	e.number(int64(s.Mode))
	e.number(int64(s.UID))
	e.number(int64(s.GID))
	e.number(int64(s.Stamp.Inode))
	e.number(s.Stamp.Size)
	e.number(s.Stamp.Modified)
	e.number(s.Stamp.Touched - s.Stamp.Modified)
	if s.Content == (ID{}) {
		e.text("")
	} else {
		e.text(string(s.Content[:]))
	}
}

func (d *decoder) state() State {
	s := State{
		Kind: Kind(d.number()), Gap: Gap(d.number()), Mode: fs.FileMode(d.number()),
		UID: uint32(d.number()), GID: uint32(d.number()),
		Stamp: Stamp{Inode: uint64(d.number()), Size: d.number(), Modified: d.number()},
	}
	s.Stamp.Touched = s.Stamp.Modified + d.number()
	copy(s.Content[:], d.bytes())
	return s
}

func (e *encoder) named(n Named) {
	e.text(n.Name)
	e.state(n.State)
}

func (d *decoder) named() Named { return Named{Name: d.text(), State: d.state()} }

// edit leaves out the path, which is the row's key.
func (e *encoder) edit(edit Edit) {
	e.state(edit.Before)
	e.state(edit.After)
	e.time(edit.At)
	e.text(edit.By)
	putList(e, edit.Also, (*encoder).text)
	e.flag(edit.Unsure)
}

func (d *decoder) edit() Edit {
	delta := Delta{Before: d.state(), After: d.state(), At: d.time()}
	return Edit{Delta: delta, By: d.text(), Also: list(d, (*decoder).text), Unsure: d.flag()}
}

func (e *encoder) move(move Move) {
	e.text(move.Repository)
	e.text(move.Ref)
	e.text(move.From)
	e.text(move.To)
	putList(e, move.Also, (*encoder).text)
}

func (d *decoder) move() Move {
	return Move{Repository: d.text(), Ref: d.text(), From: d.text(), To: d.text(), Also: list(d, (*decoder).text)}
}

func (e *encoder) area(area checkout.Area) {
	e.text(area.Dir)
	putList(e, area.Except, (*encoder).text)
}

func (d *decoder) area() checkout.Area {
	return checkout.Area{Dir: d.text(), Except: list(d, (*decoder).text)}
}

func (e *encoder) call(call OpenCall) {
	e.text(call.ID)
	e.text(call.Run)
	e.text(call.Shown)
	e.text(call.By)
	e.time(call.From)
	e.time(call.Seen)
	putList(e, call.Areas, (*encoder).area)
	putList(e, call.ReadOnly, (*encoder).text)
	putList(e, call.Files, (*encoder).named)
	e.flag(call.Anywhere)
	e.flag(call.EndsWithUs)
}

func (d *decoder) call() OpenCall {
	return OpenCall{
		ID: d.text(), Run: d.text(), Shown: d.text(), By: d.text(), From: d.time(), Seen: d.time(),
		Areas: list(d, (*decoder).area), ReadOnly: list(d, (*decoder).text), Files: list(d, (*decoder).named),
		Anywhere: d.flag(), EndsWithUs: d.flag(),
	}
}
