package checkpoint

import "fmt"

// String gives the reason in words, and nothing for a content that was kept.
func (g Gap) String() string {
	return map[Gap]string{
		TooLarge:   fmt.Sprintf("it is larger than %d MiB", MaxFileBytes>>20),
		Ignored:    "it is large, and Git ignores it",
		Unreadable: "remit could not read it",
		NoRoom:     "there was no room to keep it",
		TooMany:    "its folder has more files than remit keeps",
	}[g]
}

// WhyNotKept is empty if the state can be made again from the store.
func (s State) WhyNotKept() string {
	switch s.Kind {
	case Repository:
		return "it is Git's own folder, which remit does not keep"
	case Special:
		return "it is a pipe, a socket or a device"
	}
	return s.Gap.String()
}
