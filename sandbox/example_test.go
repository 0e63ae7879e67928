package sandbox_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/remit/remit/sandbox"
)

func ExampleDescribe() {
	state, err := os.MkdirTemp("", "openclaw")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(state)
	config := `{agents: {defaults: {sandbox: {mode: "all", scope: "shared", workspaceAccess: "rw"}}}}`
	if err := os.WriteFile(filepath.Join(state, "openclaw.json"), []byte(config), 0o600); err != nil {
		log.Panic(err)
	}

	report, err := sandbox.Describe(context.Background(), sandbox.Options{
		StateDir: state,
		Agent:    "main",
		Session:  "agent:main:main",
		// Leave Environ out to use your own engine.
		Environ: []string{"HOME=" + state, "DOCKER_HOST=unix://" + filepath.Join(state, "none.sock")},
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(report.ContainerName, "engine answered:", report.Engine.Answered)
	for _, mount := range report.Mounts {
		fmt.Println(mount.Target, "writable:", mount.Writable)
	}
	// Output:
	// openclaw-sbx-shared engine answered: false
	// /workspace writable: true
	// /workspace/.openclaw/sandbox-skills/skills writable: false
}

func ExampleInspectGit() {
	dir, err := os.MkdirTemp("", "workspace")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o700); err != nil {
		log.Panic(err)
	}
	if err := os.WriteFile(filepath.Join(dir, ".git", "config"), []byte("[core]\nworktree = ../../elsewhere\n"),
		0o600); err != nil {
		log.Panic(err)
	}

	git, err := sandbox.InspectGit(dir)
	if err != nil {
		log.Panic(err)
	}
	for _, pointer := range git.Pointers {
		fmt.Println(pointer.Via, "leads to", filepath.Base(pointer.Target))
	}
	// Output: core.worktree in .git/config leads to elsewhere
}
