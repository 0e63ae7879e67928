package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readRequests hands over each line that is not blank, until handle returns false.
func readRequests(in io.Reader, handle func(request) bool) error {
	lines, err := asUTF8(in)
	for err == nil {
		var line []byte
		var whole bool
		line, whole, err = readLine(lines)
		if err != nil && !errors.Is(err, io.EOF) {
			break
		}
		// Files that were joined may each have a byte-order mark.
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		if whole && len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if !handle(parse(line, whole)) {
			return nil
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// asUTF8 decodes what Windows PowerShell saves. It judges by the first read alone, and by more than
// the byte-order mark, so that a bad first line neither waits for the next nor garbles it.
func asUTF8(in io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReader(in)
	if _, err := raw.Peek(1); err != nil {
		return nil, err
	}
	start, _ := raw.Peek(raw.Buffered())
	if len(start) < 4 || (string(start[:2]) != "\xff\xfe" || start[3] != 0) && string(start[:3]) != "\xfe\xff\x00" {
		return raw, nil
	}
	return bufio.NewReader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop))), nil
}

// readLine keeps only the start of a line that is too long, and passes over the rest.
func readLine(lines *bufio.Reader) (line []byte, whole bool, err error) {
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = lines.ReadLine()
		if len(line) <= MaxLineBytes {
			line = append(line, part...)
		}
	}
	return line, len(line) <= MaxLineBytes, err
}
