package policy

import (
	"context"
	"crypto/sha256"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Ask puts a question to the built-in rules, such as "edit.limited" for data.remit.edit.limited.
// The facts are any value whose JSON is the question's input, and T is one that its answer's JSON fits.
func Ask[T any](ctx context.Context, question string, facts any) (none T, err error) {
	input, err := toInput(facts)
	if err != nil {
		return none, err
	}
	return askBuiltIn[T](ctx, question, input)
}

func askBuiltIn[T any](ctx context.Context, question string, input *ast.Term) (none T, err error) {
	rules, err := programFor(question)
	if err != nil {
		return none, err
	}
	answer, err := rules.evaluate(ctx, question, input, nil)
	if err != nil {
		return none, err
	}
	return decode[T](answer)
}

// Prepare compiles the rules of some questions in the background, so that their first answers wait less.
func Prepare(questions ...string) {
	for _, question := range questions {
		go programFor(question) //nolint:errcheck // the first answer reports it
	}
}

const rememberedAnswers = 512

// A Question is one that is often asked about the same facts. The built-in rules read nothing but their input,
// so it remembers its latest answers by the whole of that. It is safe for concurrent use.
type Question[Facts, Answer any] struct {
	Name    string
	answers *lru.Cache[[sha256.Size]byte, Answer]
}

// NewQuestion takes a name as [Ask] does.
func NewQuestion[Facts, Answer any](name string) Question[Facts, Answer] {
	answers, _ := lru.New[[sha256.Size]byte, Answer](rememberedAnswers) // only a size below 1 is refused
	return Question[Facts, Answer]{name, answers}
}

// Ask gives an answer that other callers may share, so do not change what it points to.
func (q Question[Facts, Answer]) Ask(ctx context.Context, facts Facts) (none Answer, err error) {
	text, err := marshal(&facts)
	if err != nil {
		return none, fmt.Errorf("policy input: %w", err)
	}
	key := sha256.Sum256(text)
	if answer, known := q.answers.Get(key); known {
		return answer, nil
	}
	input, err := parseInput(text)
	if err != nil {
		return none, err
	}
	answer, err := askBuiltIn[Answer](ctx, q.Name, input)
	if err == nil {
		q.answers.Add(key, answer)
	}
	return answer, err
}
