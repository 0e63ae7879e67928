package checkout

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// Limits on one object, and on all that one [Objects] reads.
const (
	maxObjectBytes   = 16 << 20
	maxObjects       = 200_000
	maxInflatedBytes = 2 << 30
)

var (
	errTimeUp  = errors.New("the time ran out")
	errMissing = errors.New("an object is not in the repository itself")
)

// Objects reads a checkout's commits and files, and nothing outside its metadata. Its errors have no path or content.
// go-git's storage holds every index in memory, follows links and alternates, and reads no SHA-256 repository.
type Objects struct {
	ctx     context.Context // it bounds the reader's whole life
	root    *os.Root
	packs   []pack
	shallow string
	commits map[string]*commit

	buffer   *bufio.Reader
	objects  int
	inflated int64
}

// OpenObjects reads until the context ends. Close it afterwards.
func OpenObjects(ctx context.Context, dir string) (*Objects, error) {
	place, err := metadataOf(dir)
	if err != nil {
		return nil, plainly(err)
	}
	root, err := openRoot(place.shared)
	if err != nil {
		return nil, plainly(err)
	}
	o := &Objects{ctx: ctx, root: root, commits: map[string]*commit{}, buffer: bufio.NewReader(nil)}
	o.shallow, _ = readIn(root, "shallow", maxFileBytes) // most have none
	return o, nil
}

// Close frees the files.
func (o *Objects) Close() {
	o.closePacks()
	_ = o.root.Close()
}

type object struct {
	kind    string
	content []byte
	written time.Time // zero for one in a pack
}

func (o *Objects) withinLimits() error {
	switch {
	case o.ctx.Err() != nil:
		return errTimeUp
	case o.objects > maxObjects || o.inflated > maxInflatedBytes:
		return errTooMuch
	}
	return nil
}

func (o *Objects) object(id string) (object, error) {
	o.objects++
	if err := o.withinLimits(); err != nil {
		return object{}, err
	}
	if !IsID(id) {
		return object{}, errDamaged
	}
	found, err := o.loose(id)
	if absent(err) {
		found, err = o.packed(id)
	}
	return found, plainly(err)
}

func (o *Objects) loose(id string) (object, error) {
	file, info, err := openIn(o.root, "objects/"+id[:2]+"/"+id[2:])
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	const maxHeader = 32
	o.buffer.Reset(io.LimitReader(file, 2*maxObjectBytes))
	whole, err := o.inflate(maxObjectBytes + maxHeader)
	if err != nil {
		return object{}, err
	}
	header, content, _ := bytes.Cut(whole, []byte{0})
	kind, size, _ := strings.Cut(string(header), " ")
	if size != strconv.Itoa(len(content)) {
		return object{}, errDamaged
	}
	return object{kind, content, info.ModTime()}, nil
}

// inflate reads the stream at which the buffer stands.
func (o *Objects) inflate(most int) ([]byte, error) {
	stream, err := zlib.NewReader(o.buffer)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(stream, int64(most)+1))
	o.inflated += int64(len(content))
	if len(content) > most {
		return nil, errTooMuch
	}
	return content, err
}
