//go:build unix

package container

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

const sandboxImage = "openclaw-sandbox:bookworm-slim"

func connect(t *testing.T, host string) *Engine {
	engine := Connect(map[string]string{"DOCKER_HOST": host})
	t.Cleanup(engine.Close)
	return engine
}

func serve(t *testing.T, handler http.HandlerFunc) *Engine {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return connect(t, "tcp://"+server.Listener.Addr().String())
}

func TestRealEngine(t *testing.T) {
	host, dir, name := testenv.Engine(t), testenv.Root(t), "remit-test-"+rand.Text()
	id := testenv.Docker(t, "create", "--name", name, "--env", "A=hush", "--volume", dir+":/workspace:ro",
		"--label", "openclaw.configHash=h", "--label", "openclaw.sessionKey=s", "--label", "openclaw.createArgsEpoch=e",
		sandboxImage, "sleep", "infinity")
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", id) })

	engine := connect(t, host)
	live, err := engine.Find(t.Context(), name)
	must(t, err)
	if live == nil || live.ID != id || live.Running || live.ConfigHash+live.SessionKey+live.Epoch != "hse" ||
		!slices.Equal(live.Mounts, []Mount{{dir, "/workspace", false}}) {
		t.Fatalf("got %+v", live)
	}
	if strings.Contains(fmt.Sprintf("%+v", live), "hush") {
		t.Error("an environment value left the package")
	}
	for _, other := range []string{id[:12], id, name[:len(name)-1]} {
		if got, err := engine.Find(t.Context(), other); got != nil || err != nil {
			t.Errorf("Find(%s) = %v, %v", other, got, err)
		}
	}
	for ref, want := range map[string]string{
		sandboxImage: live.ImageID, "remit-absent:1": "", "../containers/" + id: "", "": "",
	} {
		if image, found, err := engine.Image(t.Context(), ref); image.ID != want || found != (want != "") || err != nil {
			t.Errorf("Image(%q) = %v, %v, %v", ref, image, found, err)
		}
	}

	testenv.Docker(t, "start", id)
	if live, err := connect(t, host).Find(t.Context(), name); err != nil || !live.Running {
		t.Errorf("after the start: %+v, %v", live, err)
	}
}

func TestEachQuestionIsAskedOnce(t *testing.T) {
	data, err := os.ReadFile(testenv.Testdata("sandbox-inspect.json"))
	must(t, err)
	var recorded []json.RawMessage
	must(t, json.Unmarshal(data, &recorded))
	var requests atomic.Int32
	engine := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/_ping":
			w.Header().Set("Api-Version", "1.41")
		case "/v1.41/containers/json":
			fmt.Fprint(w, `[{"Id": "1", "Names": ["/here"]}, {"Id": "2", "Names": ["/just-removed"]}]`)
		case "/v1.41/containers/1/json":
			_, _ = w.Write(recorded[0])
		default:
			http.NotFound(w, r)
		}
	})
	for range 3 {
		for name, mounts := range map[string]int{"here": 4, "just-removed": 0, "absent": 0} {
			live, err := engine.Find(t.Context(), name)
			if err != nil || (live != nil) != (mounts > 0) || live != nil && (len(live.Mounts) != mounts || !live.Running) {
				t.Fatalf("Find(%s) = %+v, %v", name, live, err)
			}
		}
		_, _, err := engine.Image(t.Context(), sandboxImage)
		must(t, err)
	}
	if got := requests.Load(); got != 5 {
		t.Errorf("%d requests, want a ping, a list, two containers and an image", got)
	}
}

func TestEngineThatDoesNotAnswer(t *testing.T) {
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	silent.timeout = 50 * time.Millisecond
	for want, engine := range map[string]*Engine{
		"no reply in 50ms": silent,
		"nothing accepts":  connect(t, "unix://"+testenv.Root(t)+"/none.sock"),
		"must start with":  connect(t, "fd://"),
		"out of order": serve(t, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "out of order", http.StatusInternalServerError)
		}),
	} {
		_, err := engine.Find(t.Context(), "a")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), engine.Endpoint()) {
			t.Errorf("got %v, want %q and the endpoint", err, want)
		}
		if _, _, again := engine.Image(t.Context(), sandboxImage); !errors.Is(again, err) {
			t.Errorf("asked again after %v, and got %v", err, again)
		}
	}
}
