# Run through make dist: scripts/dist sets the variables and fills build/.
version: 2
project_name: remit

snapshot:
  version_template: '{{ trimprefix .Env.REMIT_VERSION "v" }}'

builds:
  - main: ./cmd/remit
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    # Vulnerability scanners read the module's version from what -buildvcs records.
    flags: [-trimpath, -buildvcs=true]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"
    ldflags:
      - -s -w
      - -X {{ .ModulePath }}/internal/version.version={{ .Env.REMIT_VERSION }}
      - -X {{ .ModulePath }}/internal/version.commit={{ .Env.REMIT_COMMIT }}
      - -X {{ .ModulePath }}/internal/version.date={{ .Env.REMIT_DATE }}

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - src: build
        dst: .
        info: {owner: root, group: root, mtime: "{{ .Env.REMIT_DATE }}"}

checksum:
  name_template: checksums.txt
