package checkout

import (
	"bufio"
	"crypto/sha1" //nolint:gosec // only its size is used
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
)

var errBadIndex = errors.New("is not an index that can be read")

// gitlinks gives the folders that a repository's index holds as submodules. Git enters them
// whether or not .gitmodules names them.
func (s *scan) gitlinks(gitDir string) map[string]bool {
	hashSize := sha1.Size
	settings := s.settings[gitDir]
	if settings != nil && settings.Section("extensions").Option("objectformat") == "sha256" {
		hashSize = sha256.Size
	}
	paths := map[string]bool{}
	for _, name := range s.indexes[gitDir] {
		path := filepath.Join(gitDir, name)
		if target, inside := s.reach(path); inside {
			s.fail(path, s.readIndex(target, hashSize, paths))
		}
	}
	return paths
}

func (s *scan) readIndex(path string, hashSize int, gitlinks map[string]bool) error {
	file, size, err := openRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s.indexBytes += size
	if s.indexBytes > maxIndexBytes {
		return fmt.Errorf("more than %d MiB of index files", maxIndexBytes>>20)
	}
	return indexGitlinks(bufio.NewReaderSize(io.LimitReader(file, size), int(min(size+1, 64<<10))), hashSize, gitlinks)
}

func indexGitlinks(index *bufio.Reader, hashSize int, gitlinks map[string]bool) error {
	const gitlink = 0o160000
	return IndexEntries(index, hashSize, func(name []byte, mode uint32) error {
		if mode&0o170000 == gitlink {
			gitlinks[string(name)] = true
		}
		if len(gitlinks) > maxPointers {
			return fmt.Errorf("holds more than %d submodules", maxPointers)
		}
		return nil
	})
}

// IndexEntries streams an index as gitformat-index(5) describes it. go-git's decoder holds all of
// it in memory, and reads no sha256, sparse or split one. A name is valid only during its call.
func IndexEntries(index *bufio.Reader, hashSize int, each func(name []byte, mode uint32) error) error {
	const (
		statSize, modeAt = 40, 24
		extended         = 0x4000
	)
	header, err := index.Peek(12)
	if err != nil || string(header[:4]) != "DIRC" {
		return errBadIndex
	}
	version, count := binary.BigEndian.Uint32(header[4:]), binary.BigEndian.Uint32(header[8:])
	_, _ = index.Discard(len(header))
	var name []byte
	for range count {
		size := statSize + hashSize + 2
		fixed, err := index.Peek(size)
		if err != nil {
			return errBadIndex
		}
		mode := binary.BigEndian.Uint32(fixed[modeAt:])
		if binary.BigEndian.Uint16(fixed[size-2:])&extended != 0 {
			size += 2
		}
		_, _ = index.Discard(size)
		kept := 0
		if version == 4 {
			kept = len(name) - droppedBytes(index)
		}
		rest, err := index.ReadSlice(0)
		if err != nil || kept < 0 || kept+len(rest) > maxPathBytes {
			return errBadIndex
		}
		name = append(name[:kept], rest[:len(rest)-1]...)
		if version != 4 {
			_, _ = index.Discard(-(size + len(rest)) & 7)
		}
		if err := each(name, mode); err != nil {
			return err
		}
	}
	return nil
}

// droppedBytes reads how much of the previous name an entry of version 4 does not share.
func droppedBytes(index io.ByteReader) int {
	for n := 0; n <= maxPathBytes; n = (n + 1) << 7 {
		b, _ := index.ReadByte()
		n += int(b & 0x7f)
		if b < 0x80 {
			return n
		}
	}
	return maxPathBytes + 1
}
