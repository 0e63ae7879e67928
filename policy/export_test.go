package policy

import "time"

const MaxOwnBytes = maxOwnBytes

func CompileProblem(sources []Source, limit time.Duration) string {
	return compileOwn(sources, limit).problem()
}
