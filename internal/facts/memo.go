package facts

type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, gather func() V) V {
	value, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = memo[K, V]{}
		}
		value = gather()
		(*m)[key] = value
	}
	return value
}
