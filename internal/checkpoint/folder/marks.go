package folder

// maxMarks bounds what is remembered for a folder that is not looked at. Past it, the next look visits all.
const maxMarks = 20_000

// marks are what the next look has to visit.
type marks struct {
	all bool
	// By directory, with every one on the way from the top. A name is true if it is to be read whatever its stamp is.
	names map[string]map[string]bool
	count int
}

func (m *marks) isEmpty() bool { return !m.all && len(m.names) == 0 }

func (m *marks) addDir(dir string) {
	if m.names[dir] != nil || dir == header {
		return
	}
	if m.names == nil {
		m.names = map[string]map[string]bool{}
	}
	m.names[dir] = map[string]bool{}
	parent, name := split(dir)
	m.add(parent, name, false)
}

func (m *marks) add(dir, name string, reread bool) {
	if dir == header {
		return // the root is visited in any look
	}
	m.addDir(dir)
	was, found := m.names[dir][name]
	if !found {
		m.count++
	}
	m.names[dir][name] = was || reread
}

// trim is called between additions.
func (m *marks) trim() {
	if m.count > maxMarks {
		*m = marks{all: true}
	}
}
