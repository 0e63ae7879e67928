package checkpoint

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestJoin(t *testing.T) {
	a, b, c := file("a"), file("b"), file("c")
	shared := Edit{Delta{Path: "/p", Before: a, After: b}, ByBackground, []string{"y", "x"}, true}
	second := edit("/p", b, c)
	second.Also = []string{"x", "z"}
	equal(t, Join([]Edit{shared}, []Edit{second}),
		[]Edit{{Delta{Path: "/p", Before: a, After: c}, ByBackground, []string{"x", "y", "z"}, true}})
	equal(t, len(Join([]Edit{shared}, []Edit{edit("/p", b, a), edit("/q", c, c)})), 0)
	equal(t, Join([]Edit{shared}, []Edit{edit("/p", c, a), edit("/o", b, c)}),
		[]Edit{edit("/o", b, c), shared, edit("/p", c, a)})
}

func TestJoinMoves(t *testing.T) {
	move := func(ref, from, to string) Move { return Move{Repository: "/r", Ref: ref, From: from, To: to} }
	equal(t, JoinMoves(
		[]Move{move("main", "1", "2"), move("scratch", "", "5"), move("shared", "1", "2")},
		[]Move{move("scratch", "5", ""), move("shared", "3", "4"), move("main", "2", "3"), move("scratch", "", "6")},
	), []Move{move("main", "1", "3"), move("shared", "1", "2"), move("shared", "3", "4"), move("scratch", "", "6")})
}

func TestRecordJoinsAsJoinDoes(t *testing.T) {
	s, runs := open(t, newState(t)), 0
	state := rapid.SampledFrom([]State{{}, file("a"), file("b"), {Kind: Folder}})
	some := rapid.SliceOf(rapid.Custom(func(r *rapid.T) Edit {
		drawn := edit(rapid.SampledFrom([]string{"/a", "/b"}).Draw(r, "path"), state.Draw(r, "old"), state.Draw(r, "new"))
		drawn.By = rapid.SampledFrom(byExactness).Draw(r, "by")
		return drawn
	}))
	rapid.Check(t, func(r *rapid.T) {
		runs++
		var want []Edit
		for range 3 {
			later := some.Draw(r, "edits")
			recordEdits(t, s, fmt.Sprint(runs), later...)
			want = Join(want, later)
		}
		if got := must(s.Edits(t.Context(), fmt.Sprint(runs))); fmt.Sprint(got) != fmt.Sprint(want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}
