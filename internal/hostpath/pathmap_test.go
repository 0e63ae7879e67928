package hostpath

import "testing"

func TestMap(t *testing.T) {
	m, err := ParseMap([]string{
		"/srv/claw/=/home/node/.openclaw", "/data/a=b=/home/node/.openclaw/ws", `C:\Users\u\code=/code`,
	})
	if err != nil {
		t.Fatal(err)
	}
	for gateway, engine := range map[string]string{
		"/home/node/.openclaw":       "/srv/claw",
		"/home/node/.openclaw/state": "/srv/claw/state",
		"/home/node/.openclaw/ws/x":  "/data/a=b/x",
		"/home/node/.openclaw-work":  "/home/node/.openclaw-work",
		"/code/app":                  `C:\Users\u\code/app`,
		"/":                          "/",
	} {
		if m.ToEngine(gateway) != engine || m.ToGateway(engine) != gateway || m.Hides(engine) {
			t.Errorf("%s is %s, and %s is %s", gateway, m.ToEngine(gateway), engine, m.ToGateway(engine))
		}
	}
	if got := m.ToGateway(`C:\Users\u\code\app`); got != "/code/app" {
		t.Errorf("a Windows path is %s", got)
	}
	if !m.Hides("/code/app") {
		t.Error("the engine's own /code passes for the Gateway's")
	}
}

func TestMapOfTheRoot(t *testing.T) {
	m, err := ParseMap([]string{"/=/host"})
	if err != nil || m.ToEngine("/host") != "/" || m.ToEngine("/host/a") != "/a" || m.ToGateway("/") != "/host" {
		t.Errorf("%v, error %v", m, err)
	}
}

func TestMapRefusesWhatIsUnclear(t *testing.T) {
	for _, pairs := range [][]string{
		{""}, {"/a"}, {"/a:/b"}, {"a=/b"}, {"/a=b"}, {"=/b"}, {"/a=/b=/c"}, {"/a=/c", "/b=/c/"},
	} {
		if _, err := ParseMap(pairs); err == nil {
			t.Errorf("%q is accepted", pairs)
		}
	}
}
