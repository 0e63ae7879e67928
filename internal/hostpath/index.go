package hostpath

// Index finds what lies above and below a clean path with forward slashes, at a cost that depends only on its depth.
type Index[T any] struct{ at, below map[string][]T }

// Add files an item under a path.
func (x *Index[T]) Add(path string, item T) {
	if x.at == nil {
		x.at, x.below = map[string][]T{}, map[string][]T{}
	}
	x.at[path] = append(x.at[path], item)
	for folder := range Upwards(path) {
		if folder != path {
			x.below[folder] = append(x.below[folder], item)
		}
	}
}

// At lists the items at a path.
func (x *Index[T]) At(path string) []T { return x.at[path] }

// Below lists the items inside a folder.
func (x *Index[T]) Below(path string) []T { return x.below[path] }

// Over lists the items at a path and above it.
func (x *Index[T]) Over(path string) []T {
	var items []T
	for folder := range Upwards(path) {
		items = append(items, x.at[folder]...)
	}
	return items
}
