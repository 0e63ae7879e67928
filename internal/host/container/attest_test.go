//go:build unix

package container

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/testenv"
)

func TestEveryAPIFieldIsAccountedFor(t *testing.T) {
	for api, known := range map[reflect.Type]fields{
		reflect.TypeFor[container.HostConfig](): hostConfigFields(), reflect.TypeFor[container.Config](): configFields(),
	} {
		var want []string
		for _, field := range reflect.VisibleFields(api) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				want = append(want, name)
			} else if !field.Anonymous {
				want = append(want, field.Name)
			}
		}
		got := slices.AppendSeq(strings.Fields(known.compared+" "+known.unset), maps.Keys(known.ignored))
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s has the fields\n%v\nand remit knows\n%v", api, want, got)
		}
	}
	// Name and Driver tell volumes apart, and Mode only repeats RW and Propagation or relabels.
	if got := reflect.TypeFor[container.MountPoint]().NumField(); got != 8 {
		t.Errorf("a mount has %d fields now; see whether liveMount must compare the new ones", got)
	}
}

func differing(t *testing.T, engine *Engine, expected Expected, live *Live) (names []string) {
	t.Helper()
	settings, err := engine.Attest(t.Context(), expected, live)
	must(t, err)
	if text := fmt.Sprintf("%+v %+v", settings, live); strings.Contains(text, "hush") {
		t.Errorf("an environment value left the package: %s", text)
	}
	for _, setting := range settings {
		if setting.Differs() {
			names = append(names, setting.Name)
		}
	}
	return names
}

// The image brings one of each default that an image can have.
func TestFlagsOnARealEngine(t *testing.T) { testenv.OnEachEngine(t, flagsOnARealEngine) }

func flagsOnARealEngine(t *testing.T, target testenv.ContainerEngine) {
	root, image := testenv.Root(t), "remit-test:"+rand.Text()
	remove := func(id string) { target.Run(t, "rm", "--force", "--volumes", id) }
	base := target.Run(t, "create", sandboxImage, "true")
	defer remove(base)
	commit := func(tag, value string) {
		args := []string{
			"commit", "-c", "ENV FROM_IMAGE=" + value, "-c", "VOLUME /cache", "-c", `ENTRYPOINT ["env"]`, "-c", "LABEL a=b",
			"-c", "EXPOSE 80",
		}
		if target.Backend == Docker { // Podman commits no health check
			args = append(args, "-c", "HEALTHCHECK CMD true")
		}
		target.Run(t, append(args, base, tag)...)
	}
	commit(image, "hush")
	t.Cleanup(func() { target.Run(t, "rmi", image) })
	expected := NewPlan(specAt(t, root, "",
		sandboxConfig(`backend: "`+target.Backend+`", workspaceAccess: "rw", docker: {image: "`+image+`", user: "7:7",
		env: {A: "hush", LANG: "C.UTF-8"}, tmpfs: ["/t:size=1m,exec"], ulimits: {nofile: 512},
		network: "bridge", dns: ["2001:DB8:0::1"], extraHosts: ["db:2001:db8:0:0::2"]}`))).For("k")
	for _, m := range expected.Mounts {
		must(t, os.MkdirAll(m.Source, 0o755))
	}

	create := func(flags string) (id string, drift func() []string) {
		name := "remit-test-" + rand.Text()
		args := []string{"create", "--name", name}
		for _, m := range expected.Mounts {
			volume := "--volume=" + m.Source + ":" + m.Target
			if !m.Writable {
				volume += ":ro"
			}
			args = append(args, volume)
		}
		args = append(args, strings.Fields(`--init --read-only --network=bridge --user=7:7 --cap-drop=ALL --workdir=/workspace
			--security-opt=no-new-privileges --env=A=hush --env=LANG=C.UTF-8 --env=OPENCLAW_CLI=1 --ulimit=nofile=512
			--tmpfs=/t:size=1m,exec --dns=2001:DB8:0::1 --add-host=db:2001:DB8::2 `+flags)...)
		id = target.Run(t, append(args, image, "sleep", "infinity")...)
		return id, func() []string {
			engine := ConnectTo(target.Backend, map[string]string{
				"DOCKER_HOST": target.Host, "CONTAINER_HOST": target.Host, "HOME": root,
			})
			defer engine.Close()
			live, err := engine.Find(t.Context(), name)
			must(t, err)
			return differing(t, engine, expected, live)
		}
	}
	cases := map[string]string{
		"--label=x=y --hostname=h": "",
		"--cap-add=SYS_ADMIN --pid=host --ipc=host": "added capabilities,security options,IPC " +
			"namespace,HostConfig.PidMode",
		"--security-opt=seccomp=unconfined --user=0":               "user,security options",
		"--security-opt=systempaths=unconfined":                    "unmasked paths,writable kernel paths",
		"--env=A=hush2 --entrypoint=sh --health-cmd=hush":          "entrypoint,health check,environment",
		"--device=/dev/null --group-add=0 --restart=always":        "restart policy,HostConfig.Devices,HostConfig.GroupAdd",
		"--volume=" + root + ":/cache --tmpfs=/x --cpus=1":         "mount /cache,tmpfs,CPUs",
		"--shm-size=1g --ulimit=memlock=-1 --env=HTTPS_PROXY=hush": "environment,shared memory bytes,ulimits",
		"--ulimit=nofile=513 --publish=80":                         "ulimits,HostConfig.PortBindings",
		"--mount=type=volume,dst=/cache,volume-label=a=hush":       "mount /cache VolumeOptions",
	}
	if target.Backend == Podman {
		cases = podmanCases(root)
	}
	for flags, want := range cases {
		id, drift := create(flags)
		if got := strings.Join(drift(), ","); got != want {
			t.Errorf("%s: drift in %q, want %q", flags, got, want)
		}
		remove(id)
	}

	id, drift := create("")
	target.Run(t, "tag", image, image+"-old")
	t.Cleanup(func() { target.Run(t, "rmi", image+"-old") })
	defer remove(id)
	commit(image, "hush")
	if got := drift(); !slices.Equal(got, []string{"image id"}) {
		t.Errorf("after the tag moved: %v", got)
	}
}

// Podman has flags of its own, and its API hides the effect of some.
func podmanCases(root string) map[string]string {
	return map[string]string{
		"--label=x=y --hostname h --http-proxy=false --read-only-tmpfs=true": "",
		"--cap-add=SYS_ADMIN --ipc=host " +
			"--uts=host --user=0": "further flags,user,dropped capabilities,added capabilities,IPC namespace,HostConfig.UTSMode",
		"--security-opt=seccomp=unconfined --pids-limit=9 --cpus=1.5":      "security options,processes,CPUs",
		"--security-opt=unmask=/proc/kcore":                                "further flags",
		"--sysctl=net.ipv4.ip_forward=1":                                   "further flags",
		"--volume=" + root + ":/o:O":                                       "further flags",
		"--env=HOME=/hush --dns=192.0.2.1 --add-host=db:192.0.2.1":         "environment,DNS servers,extra hosts",
		"--uidmap=0:1000:1000 --annotation=run.oci.keep_original_groups=1": "annotations,further flags,HostConfig.UsernsMode",
		"--device=/dev/null " +
			"--group-add=0 --restart=always": "further flags,restart policy,HostConfig.Devices,HostConfig.GroupAdd",
		"--volume=" + root + ":/cache --tmpfs=/x " +
			"--ulimit=memlock=5 --publish=80": "further flags,mount /cache,tmpfs,ulimits,HostConfig.PortBindings",
	}
}

// Engines that the test's own is not: cgroup v2, Docker Desktop, a newer API.
func TestOtherEngines(t *testing.T) {
	root := testenv.Root(t)
	must(t, os.Mkdir(root+"/w", 0o755))
	spec := specAt(t, root, "",
		sandboxConfig(`workspaceAccess: "rw", docker: {user: "7", env: {}, tmpfs: [], capDrop: ["mknod"], memory: "1m"}`))
	stock := system.Info{DefaultRuntime: "runsc", MemoryLimit: true, SecurityOptions: []string{"name=cgroupns"}}
	for _, c := range []struct{ hostConfig, networks, prefix, pathMap, want string }{
		{
			hostConfig: `"Ulimits": [{"Name": "nofile", "Soft": 9, "Hard": 9}], "ShmSize": 1, "Novel": {"On": false}`,
			prefix:     "/host_mnt",
		},
		{hostConfig: `"Novel": {"On": true}`, want: "HostConfig.Novel"},
		{hostConfig: `"CgroupnsMode": "host", "Runtime": "runc"`, want: "runtime,cgroup namespace"},
		{hostConfig: `"Memory": 0`, networks: `, "lan": {}`, want: "further networks,memory bytes"},
		{hostConfig: `"Init": true`, pathMap: "/srv" + root + "=" + root, prefix: "/srv"},
		{
			hostConfig: `"Init": true`,
			pathMap:    "/srv" + root + "=" + root,
			want:       "mount /workspace,mount /workspace/" + syncedSkills,
		},
	} {
		var err error
		spec.PathMap = nil
		plain := NewPlan(spec).For("k").Mounts
		spec.PathMap, err = hostpath.ParseMap(strings.Fields(c.pathMap))
		must(t, err)
		env, _ := json.Marshal(append(each(slices.Collect(maps.Keys(spec.Sandbox.Docker.Env)), func(name string) string {
			return name + "=" + spec.Sandbox.Docker.Env[name]
		}), "OPENCLAW_CLI=1"))
		raw := fmt.Appendf(nil, `{"Id": "1", "Image": "i", "Created": "2100-01-01T00:00:00Z", "State": {},
			"Config": {"User": "7", "WorkingDir": "/workspace", "Cmd": ["sleep", "infinity"], "Env": %s},
			"HostConfig": {"Init": true, "ReadonlyRootfs": true, "NetworkMode": "none", "CapDrop": ["CAP_MKNOD"],
				"Runtime": "runsc",
				"SecurityOpt": ["no-new-privileges:true"], "CgroupnsMode": "private", "Memory": 1048576, "MemorySwap": -1, %s},
			"Mounts": [{"Type": "bind", "Source": %q, "Destination": "/workspace", "RW": true},
			{"Type": "bind", "Source": %q, "Destination": %q}], "NetworkSettings": {"Networks": {"none": {}%s}}}`,
			env, c.hostConfig, c.prefix+plain[0].Source, c.prefix+plain[1].Source, plain[1].Target, c.networks)
		var reply container.InspectResponse
		must(t, json.Unmarshal(raw, &reply))
		live, err := newLive(reply, raw)
		must(t, err)
		engine := connect(t, "unix://"+root+"/none.sock")
		engine.info, engine.images[sandboxImage] = &stock, Image{ID: "i"}
		if got := strings.Join(differing(t, engine, NewPlan(spec).For("k"), live), ","); got != c.want {
			t.Errorf("%+v: drift in %q", c, got)
		}
	}
}

func TestAgentAndCardOfALabel(t *testing.T) {
	const id = "593ffc74-548a-4c2b-8a27-e30abef486ff"
	for key, want := range map[string]string{
		"agent:A:subagent:workboard-night-ops-" + id + ":workspace:0": "a " + id,
		"subagent:workboard-ops-Card_7":                               "only Card_7",
		"agent:b:workspace:0":                                         "b ",
		"shared":                                                      " ",
	} {
		if s := (Summary{SessionKey: key}); s.Agent("only")+" "+s.Card() != want {
			t.Errorf("%s: agent %q, card %q", key, s.Agent("only"), s.Card())
		}
	}
}
