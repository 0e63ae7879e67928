package hook

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/host/bridge"
	"github.com/remit/remit/internal/lenient"
)

var errLongHead = errors.New("the request is larger than 1 MiB")

// readFrame reads what channel.js writes: the length of a head and that of a body in four bytes each, the head as
// JSON, and the body. After a [*bridge.Error] the next frame can still be read.
func readFrame(in io.Reader, head any) (body []byte, err error) {
	var lengths struct{ Head, Body uint32 }
	if err := binary.Read(in, binary.BigEndian, &lengths); err != nil {
		return nil, err
	}
	if lengths.Head > maxRequestBytes {
		return nil, errLongHead
	}
	text, err := readExactly(in, lengths.Head)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, head, lenient.JSON); err != nil {
		return nil, err
	}
	if lengths.Body <= bridge.MaxFileBytes {
		return readExactly(in, lengths.Body)
	}
	if _, err := io.CopyN(io.Discard, in, int64(lengths.Body)); err != nil {
		return nil, err
	}
	return nil, bridge.TooLarge(bridge.MaxFileBytes)
}

// readExactly takes memory only for what arrives.
func readExactly(in io.Reader, size uint32) ([]byte, error) {
	var content bytes.Buffer
	_, err := io.CopyN(&content, in, int64(size))
	return content.Bytes(), err
}

func writeFrame(out io.Writer, head any, body []byte) error {
	text, err := json.Marshal(head, lenient.JSON)
	if err != nil {
		return err
	}
	lengths := binary.BigEndian.AppendUint32(nil, uint32(len(text)))
	lengths = binary.BigEndian.AppendUint32(lengths, uint32(len(body)))
	frame := net.Buffers{lengths, text, body}
	_, err = frame.WriteTo(out)
	return err
}
