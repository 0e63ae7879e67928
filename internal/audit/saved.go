package audit

import (
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remit/remit/internal/lenient"
)

// members says how to read each member of a JSON object. The others are skipped.
type members map[string]func(*jsontext.Decoder) error

// readSaved goes through a report once, so its size is no limit.
func readSaved(file string, read members) error {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return errors.New("it is a folder")
	}
	saved, err := os.Open(file)
	if err != nil {
		return err
	}
	defer saved.Close()
	text := jsontext.NewDecoder(transform.NewReader(saved, unicode.BOMOverride(transform.Nop)), lenient.JSON)
	if err := read.object(text); err != nil {
		return fmt.Errorf("%w; give a report of remit audit", err)
	}
	return nil
}

func (m members) object(text *jsontext.Decoder) error {
	return within(text, '{', '}', func() error {
		name, err := text.ReadToken()
		if err != nil {
			return err
		}
		if read := m[name.String()]; read != nil {
			return read(text)
		}
		return text.SkipValue()
	})
}

func within(text *jsontext.Decoder, opening, closing jsontext.Kind, next func() error) error {
	token, err := text.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != opening {
		return fmt.Errorf("it has no %s at %q", opening, text.StackPointer())
	}
	for text.PeekKind() != closing {
		if err := next(); err != nil {
			return err
		}
	}
	_, err = text.ReadToken()
	return err
}

func value[T any](into *T) func(*jsontext.Decoder) error {
	return func(text *jsontext.Decoder) error { return json.UnmarshalDecode(text, into, lenient.JSON) }
}

func list(item func(*jsontext.Decoder) error) func(*jsontext.Decoder) error {
	return func(text *jsontext.Decoder) error { return within(text, '[', ']', func() error { return item(text) }) }
}

// each reads a list one item at a time.
func each[T any](use func(T)) func(*jsontext.Decoder) error {
	return list(func(text *jsontext.Decoder) error {
		var item T
		err := value(&item)(text)
		use(item)
		return err
	})
}

var errNoReview = errors.New("it holds no review; give a report of remit audit --format json")

// savedReport is the JSON of one review, in any version.
type savedReport struct {
	Stored
	Version any     `json:"version"` // a file that is no report may have anything here
	Links   v1Links `json:"links"`
}

func (s *savedReport) members() members {
	return members{
		"version": value(&s.Version), "evidence": value(&s.Evidence), "findings": value(&s.Findings),
		"access": value(&s.Access), "graph": value(&s.Graph), "links": value(&s.Links),
		"ifEnforced": value(&s.IfEnforced), "protected": value(&s.Protected),
	}
}

func (s *savedReport) result() (Result, error) {
	version, isNumber := s.Version.(float64)
	if !isNumber {
		return Result{}, errNoReview
	}
	if version != 1 && version != ResultVersion {
		return Result{}, fmt.Errorf("it has version %v, and this remit reads up to version %d", version, ResultVersion)
	}
	result, err := s.Stored.result()
	if version == 1 {
		result.fromV1(s.Links)
	}
	return result, err
}

// Fleet is the reviews of several hosts.
type Fleet struct {
	Version int      `json:"version"`
	Reports []Result `json:"reports"`
}

// ReadReports reads a JSON report of one host, or of a [Fleet].
func ReadReports(file string) ([]Result, error) {
	results, err := readReports(file)
	if err != nil {
		return nil, fmt.Errorf("report %s: %w", file, err)
	}
	return results, nil
}

func readReports(file string) (results []Result, err error) {
	var one savedReport
	var reports []savedReport
	read := one.members()
	read["reports"] = value(&reports)
	err = readSaved(file, read)
	if err != nil {
		return nil, err
	}
	if reports == nil && one.Findings != nil {
		reports = []savedReport{one}
	}
	if len(reports) == 0 {
		return nil, errNoReview
	}
	for _, report := range reports {
		result, err := report.result()
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
