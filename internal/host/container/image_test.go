//go:build unix

package container

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/remit/remit/internal/testenv"
)

// imageArchive is an OCI archive whose index, like one with a build's attestation, differs from build to build.
func imageArchive(t *testing.T, name, build, content string) string {
	files := fstest.MapFS{"oci-layout": {Data: []byte(`{"imageLayoutVersion":"1.0.0"}`)}}
	pack := func(files fstest.MapFS) string {
		var packed bytes.Buffer
		w := tar.NewWriter(&packed)
		must(t, w.AddFS(files))
		must(t, w.Close())
		return packed.String()
	}
	blob := func(kind, text string) string {
		files["blobs/sha256/"+digest(text)] = &fstest.MapFile{Data: []byte(text)}
		return fmt.Sprintf(`"mediaType":"application/vnd.oci.image.%s","digest":"sha256:%s","size":%d`,
			kind, digest(text), len(text))
	}
	layer := pack(fstest.MapFS{"file": {Data: []byte(content)}})
	platform := `"os":"linux","architecture":"` + runtime.GOARCH + `"`
	config := blob("config.v1+json", `{`+platform+`,"rootfs":{"type":"layers","diff_ids":["sha256:`+digest(layer)+`"]}}`)
	manifest := blob(
		"manifest.v1+json", `{"schemaVersion":2,"config":{`+config+`},"layers":[{`+blob("layer.v1.tar", layer)+`}]}`,
	)
	index := blob("index.v1+json",
		`{"schemaVersion":2,"manifests":[{`+manifest+`,"platform":{`+platform+`}}],"annotations":{"build":"`+build+`"}}`)
	files["index.json"] = &fstest.MapFile{
		Data: []byte(
			`{"schemaVersion":2,"manifests":[{` + index + `,"annotations":{"io.containerd.image.name":"` + name + `"}}]}`,
		),
	}
	path := testenv.Root(t) + "/image.tar"
	must(t, os.WriteFile(path, []byte(pack(files)), 0o600))
	return path
}

func TestNewIndexOfTheSameManifestIsNoDrift(t *testing.T) {
	current, name := testenv.CurrentDocker(t), "remit-test-"+strings.ToLower(rand.Text())
	image := "localhost/" + name + ":1"
	expected := NewPlan(specAt(t, testenv.Root(t), "", sandboxConfig(`docker: {image: "`+image+`"}`))).For("k")
	current.Run(t, "load", "--input", imageArchive(t, image, "first", name))
	defer current.Run(t, "rmi", image)
	current.Run(t, "create", "--pull=never", "--name="+name, image, "true")
	defer current.Run(t, "rm", name)
	for content, drifts := range map[string]bool{name: false, "other": true} {
		current.Run(t, "load", "--input", imageArchive(t, image, "second", content))
		engine := connect(t, current.Host)
		live, err := engine.Find(t.Context(), name)
		must(t, err)
		tagged, _, err := engine.Image(t.Context(), image)
		must(t, err)
		if tagged.ID == live.ImageID || slices.Contains(differing(t, engine, expected, live), "image id") != drifts {
			t.Errorf("the container has %s and the tag %s; drift should be %t", live.ImageID, tagged.ID, drifts)
		}
	}
}
