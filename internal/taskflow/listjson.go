package taskflow

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// listPart is a run of flows that is being encoded. Its memory serves again once it is written.
type listPart struct {
	views []FlowView
	text  bytes.Buffer
	done  chan error
}

// WriteFlowList writes [Registry.ListFlows] as indented JSON. Encoding is half the time of a long
// list, so its parts are encoded side by side, a few ahead of the writing.
func (r *Registry) WriteFlowList(w io.Writer, status string) error {
	var chosen []*Flow
	for i := range r.Flows {
		if status == "" || r.Flows[i].Status == status {
			chosen = append(chosen, &r.Flows[i])
		}
	}
	ahead := 2 * runtime.GOMAXPROCS(0)
	free, started := make(chan *listPart, ahead), make(chan *listPart, ahead)
	for range ahead {
		free <- &listPart{done: make(chan error, 1)}
	}
	go func() {
		defer close(started)
		for flows := range slices.Chunk(chosen, 100) {
			part := <-free
			started <- part
			go func() { part.done <- part.encode(r, flows) }()
		}
	}()

	filter, err := json.Marshal(unlessZero(status), Lenient)
	write := func(text []byte) {
		if err == nil {
			_, err = w.Write(text)
		}
	}
	write(fmt.Appendf(nil, "{\n  \"count\": %d,\n  \"status\": %s,\n  \"flows\": ", len(chosen), filter))
	opening, end := byte('['), "[]\n}\n"
	for part := range started {
		if err = cmp.Or(err, <-part.done); err == nil {
			text := part.text.Bytes()
			text[0] = opening
			write(bytes.TrimSuffix(text, []byte("\n  ]")))
		}
		opening, end = ',', "\n  ]\n}\n"
		free <- part
	}
	write([]byte(end))
	return err
}

func (p *listPart) encode(r *Registry, flows []*Flow) error {
	p.views = p.views[:0]
	for _, flow := range flows {
		p.views = append(p.views, r.View(*flow))
	}
	p.text.Reset()
	return json.MarshalWrite(&p.text, p.views, Lenient, jsontext.WithIndent("  "), jsontext.WithIndentPrefix("  "))
}
