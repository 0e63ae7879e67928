package checkpoint

import (
	"bytes"
	"testing"

	"github.com/klauspost/compress/s2"
)

func FuzzRows(f *testing.F) {
	f.Add(encode(manyEntries(2), (*encoder).named))
	f.Add(encode([]Edit{edit("", file("a"), State{})}, (*encoder).edit))
	f.Add(encode([]Move{{Ref: "HEAD", Also: []string{"a"}}}, (*encoder).move))
	f.Add(encode([]OpenCall{{ID: "a", Files: manyEntries(1)}}, (*encoder).call))
	f.Add(s2.Encode(nil, []byte("content")))
	f.Fuzz(func(t *testing.T, data []byte) {
		survives(t, data, (*encoder).named, (*decoder).named)
		survives(t, data, (*encoder).edit, (*decoder).edit)
		survives(t, data, (*encoder).move, (*decoder).move)
		survives(t, data, (*encoder).call, (*decoder).call)
		equal(t, len(unpack(data)) <= pieceBytes, true)
	})
}

// survives checks that what decodes is stored again as it is, and is refused if it is cut short.
func survives[T any](t *testing.T, data []byte, put func(*encoder, T), get func(*decoder) T) {
	items, err := decode(data, get)
	if err != nil || len(items) == 0 {
		return
	}
	stored := encode(items, put)
	equal(t, bytes.Equal(encode(must(decode(stored, get)), put), stored), true)
	_, err = decode(stored[:len(stored)-1], get)
	equal(t, err, errRow)
}
