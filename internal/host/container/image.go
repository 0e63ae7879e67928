package container

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/client"
)

// Image is an image that the engine has.
type Image struct {
	ID string

	defaults *imageDefaults
}

// imageDefaults is what an image gives its containers.
type imageDefaults struct {
	user                         string
	env, entrypoint, healthcheck []string
	volumes                      map[string]bool
}

// Image looks an image up, and never pulls it. A malformed reference names no image.
func (e *Engine) Image(ctx context.Context, ref string) (img Image, found bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	img, known := e.images[ref]
	if known {
		return img, img.ID != "", nil
	}
	if _, malformed := reference.ParseAnyReference(ref); malformed == nil {
		err = e.ask(ctx, func(ctx context.Context) error {
			reply, err := e.client.ImageInspect(ctx, ref)
			if errdefs.IsNotFound(err) {
				return nil
			}
			img = newImage(reply)
			return err
		})
	}
	if err != nil {
		return Image{}, false, err
	}
	e.images[ref] = img
	return img, img.ID != "", nil
}

func newImage(reply image.InspectResponse) Image {
	defaults := &imageDefaults{volumes: map[string]bool{}}
	if config := reply.Config; config != nil {
		defaults.user, defaults.env = config.User, config.Env
		defaults.entrypoint, defaults.healthcheck = config.Entrypoint, valueOf(config.Healthcheck).Test
		for target := range config.Volumes {
			defaults.volumes[path.Clean(target)] = true
		}
	}
	return Image{ID: reply.ID, defaults: defaults}
}

func (l *Live) ownImage() Image {
	config := l.details.Config
	defaults := &imageDefaults{
		user: config.User, env: config.Env, entrypoint: config.Entrypoint, healthcheck: valueOf(config.Healthcheck).Test,
		volumes: map[string]bool{},
	}
	for _, point := range l.details.Mounts {
		defaults.volumes[path.Clean(point.Destination)] = point.Type == mount.TypeVolume
	}
	return Image{ID: l.ImageID, defaults: defaults}
}

// ImageRebuilt reports whether a container was made from the expected image's name, which now stands for
// another image. The settings are those of [Engine.Attest].
func ImageRebuilt(expected Expected, live *Live, settings []Setting) bool {
	replaced := func(s Setting) bool { return s.Name == imageSetting && s.Differs() && s.Expected != none }
	return slices.ContainsFunc(settings, replaced) && fullName(live.Image) == fullName(expected.Image)
}

// fullName spells an image's name in one way. Podman keeps what was built locally under localhost.
func fullName(image string) string {
	named, err := reference.ParseDockerRef(strings.TrimPrefix(image, "localhost/"))
	if err != nil {
		return image
	}
	return named.String()
}

// sameContent reports whether a container runs what an image of another id would give it. In containerd's
// store the id is that of an index, which changes with every build's attestation and with other platforms'
// images, while the manifest that a container runs stays the same. The caller holds the lock.
func (e *Engine) sameContent(ctx context.Context, img Image, live *Live) (bool, error) {
	running := live.details.ImageManifestDescriptor
	if running == nil || img.ID == "" {
		return false, nil
	}
	manifests, known := e.manifests[img.ID]
	if !known {
		err := e.ask(ctx, func(ctx context.Context) error {
			reply, err := e.client.ImageInspect(ctx, img.ID, client.ImageInspectWithManifests(true))
			manifests = []string{reply.ID}
			for _, manifest := range reply.Manifests {
				data := manifest.ImageData
				if data != nil && data.Platform.OS == reply.Os && data.Platform.Architecture == reply.Architecture {
					manifests = append(manifests, manifest.ID)
				}
			}
			return err
		})
		if err != nil {
			return false, err
		}
		e.manifests[img.ID] = manifests
	}
	return slices.Contains(manifests, running.Digest.String()), nil
}
