package checkout

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const (
	maxPacks = 200
	// maxDeltas is Git's own limit on the length of a chain.
	maxDeltas = 4095
)

// pack is laid out as gitformat-pack(5) describes it, with an index of version 2.
type pack struct{ index, data *os.File }

func (o *Objects) closePacks() {
	for _, p := range o.packs {
		_, _ = p.index.Close(), p.data.Close()
	}
}

func (o *Objects) openPacks() error {
	entries, err := listIn(o.root, "objects/pack", 10*maxPacks)
	if absent(err) {
		return nil
	}
	for _, entry := range entries {
		name, isIndex := strings.CutSuffix("objects/pack/"+entry.Name(), ".idx")
		if !isIndex || len(o.packs) == maxPacks {
			continue
		}
		index, _, indexErr := openIn(o.root, name+".idx")
		data, _, dataErr := openIn(o.root, name+".pack")
		if indexErr == nil && dataErr == nil {
			o.packs = append(o.packs, pack{index, data})
		} else {
			_, _ = index.Close(), data.Close() // what it holds is then missing
		}
	}
	return err
}

func (o *Objects) packed(id string) (object, error) {
	if o.packs == nil {
		if err := o.openPacks(); err != nil {
			return object{}, err
		}
	}
	raw, _ := hex.DecodeString(id) // it is well formed
	for _, p := range o.packs {
		if offset := p.find(raw); offset > 0 {
			return o.unpack(p, offset, len(raw))
		}
	}
	return object{}, errMissing
}

// find gives an object's offset, or 0. A damaged index reads as zeros.
func (p pack) find(id []byte) int64 {
	const fanout, names, large = 8, 8 + 256*4, 1 << 31
	at := func(offset, size int64) []byte {
		field := make([]byte, size)
		_, _ = p.index.ReadAt(field, offset)
		return field
	}
	word := func(offset int64) int64 { return int64(binary.BigEndian.Uint32(at(offset, 4))) }
	size, count := int64(len(id)), word(fanout+255*4)
	n, found := sort.Find(int(count), func(i int) int { return bytes.Compare(id, at(names+int64(i)*size, size)) })
	if !found {
		return 0
	}
	offsets := names + count*(size+4)
	offset := word(offsets + int64(n)*4)
	if offset >= large {
		wide := offsets + count*4 + (offset-large)*8
		return word(wide)<<32 | word(wide+4)
	}
	return offset
}

// unpack follows a chain of deltas down to its base, and applies them.
func (o *Objects) unpack(p pack, offset int64, idSize int) (object, error) {
	var deltas [][]byte
	for room := maxObjectBytes; len(deltas) <= maxDeltas && offset > 0; {
		o.buffer.Reset(io.NewSectionReader(p.data, offset, 2*maxObjectBytes))
		kind, base, err := o.packHeader(p, offset, idSize)
		if err != nil {
			return object{}, err
		}
		content, err := o.inflate(room)
		if err != nil {
			return object{}, err
		}
		if !kind.IsDelta() {
			content, err = o.patch(content, deltas)
			return object{kind: kind.String(), content: content}, err
		}
		if err := o.withinLimits(); err != nil {
			return object{}, err
		}
		deltas, offset, room = append(deltas, content), base, room-len(content)
	}
	return object{}, errDamaged
}

// packHeader gives an entry's kind, and for a delta the offset of its base.
func (o *Objects) packHeader(p pack, offset int64, idSize int) (kind plumbing.ObjectType, base int64, err error) {
	first, err := o.buffer.ReadByte()
	if err == nil && first&0x80 != 0 {
		_, err = binary.ReadUvarint(o.buffer) // the rest of its size
	}
	kind = plumbing.ObjectType(first >> 4 & 7)
	switch {
	case err != nil:
	case kind == plumbing.OFSDeltaObject:
		base, err = gitbinary.ReadVariableWidthInt(o.buffer)
		base = offset - base
	case kind == plumbing.REFDeltaObject:
		id := make([]byte, idSize)
		_, err = io.ReadFull(o.buffer, id)
		base = p.find(id)
	}
	return kind, base, err
}

func (o *Objects) patch(content []byte, deltas [][]byte) ([]byte, error) {
	for _, delta := range slices.Backward(deltas) {
		_, sourceField := binary.Uvarint(delta)
		size, targetField := binary.Uvarint(delta[max(sourceField, 0):])
		if sourceField <= 0 || targetField <= 0 || size > maxObjectBytes {
			return nil, errTooMuch
		}
		err := parsing(func() (err error) {
			content, err = packfile.PatchDelta(content, delta)
			return err
		})
		o.inflated += int64(len(content))
		if err != nil {
			return nil, err
		}
		if err := o.withinLimits(); err != nil {
			return nil, err
		}
	}
	return content, nil
}
