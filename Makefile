export CGO_ENABLED := 0
export REGAL_DISABLE_VERSION_CHECK := 1

GOLANGCI_LINT_VERSION := 2.12.2
REGAL_VERSION := 0.39.0
GORELEASER_VERSION := 2.11.2
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
NODE_VERSION := 24
TYPESCRIPT_VERSION := 5.9.3
PRETTIER_VERSION := 3.10.3
NODE_TYPES_VERSION := 24.10.1
# The page's libraries. After a change, make web-libraries copies them into the binary's files.
LIT_HTML_VERSION := 3.3.3
SORTABLE_VERSION := 1.15.7
SORTABLE_TYPES_VERSION := 1.15.9
# The peer of remit exec in make bench.
SRT_VERSION := 0.0.78
# A count, because a run that is timed can fail by meeting its own deadline.
FUZZTIME ?= 5000x
# One OpenClaw release of each family, for make e2e-releases.
RELEASES ?= 2026.7.1 2026.7.2-beta.2 2026.7.2-beta.7 2026.8.1 2026.9.1 2026.9.6
# Without -l, the linker can take SQLite's uninstrumented copy of sync.Map, and the detector then sees races that are none.
RACE := -race -gcflags='modernc.org/...=-race=false -l'

LINTERS := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)-regal-$(REGAL_VERSION)
JS_TOOLS := .tools/js/node-$(NODE_VERSION)-typescript-$(TYPESCRIPT_VERSION)-prettier-$(PRETTIER_VERSION)-types-$(NODE_TYPES_VERSION)-web-$(LIT_HTML_VERSION)-$(SORTABLE_VERSION)-$(SORTABLE_TYPES_VERSION)
WITH_NODE := PATH="$(CURDIR)/.tools/js/bin:$$PATH"
PAGE_SCRIPTS = $(wildcard internal/api/web/types/*.d.ts internal/render/audit_page/*.js) \
	$(filter-out internal/api/web/static/third_party/%,$(wildcard internal/api/web/static/*.js internal/api/web/static/*/*.js))
# Markup is wrapped by hand, because a line break in it can show on the page.
PRETTIER := $(WITH_NODE) .tools/js/node_modules/.bin/prettier --print-width 120 --embedded-language-formatting off
# Naming a version keeps the opa command's own dependencies out of go.mod.
OPA_MODULE := github.com/open-policy-agent/opa
OPA_VERSION := $(shell go list -m -f '{{.Version}}' $(OPA_MODULE))
OPA := .tools/opa-$(OPA_VERSION)/opa
SRT := .tools/srt-$(SRT_VERSION)/bin/srt
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
APIDIFF := .tools/apidiff-$(APIDIFF_VERSION)/apidiff

.PHONY: build test test-slow race race-build downloads lint check plugin page page-format web-libraries e2e e2e-releases bench fuzz tools generate dist install-test api api-record

build:
	go build -o bin/ ./cmd/remit

test:
	go test ./...

# A tag only adds files, so the tests in those files are picked by name, and no other runs again.
test-slow: FILES = $(shell git grep --untracked -l '^//go:build .*slow' -- '*_test.go')
test-slow:
	go test -tags slow -count=1 -timeout 20m \
		-run "^($$(sed -n 's/^func \(Test[A-Za-z0-9_]*\)(.*/\1/p' $(FILES) | paste -sd '|' -))\$$" $(sort $(dir $(addprefix ./,$(FILES))))

# The tests in which goroutines share work. The detector needs cgo. It leaves out SQLite, which is translated C.
race race-build: export CGO_ENABLED := 1
race: export REMIT_TEST_BINARY := $(CURDIR)/bin/race/remit
race: race-build
	go test $(RACE) -vet=off -count=1 ./internal/api/rpc ./internal/api/web ./internal/board ./internal/facts ./internal/openclaw/gateway ./internal/enforce ./internal/runs/ledger ./internal/plugin/hook ./internal/store/record
	go test $(RACE) -vet=off -count=1 -run '^Test(BoardInManyFolders|RecordedCases|OneOfEachFinding)' ./gate ./migrate ./internal/audit

race-build:
	go build $(RACE) -o bin/race/ ./cmd/remit

# The linter caches findings by a file's content, with its absolute path, so two checkouts cannot share a cache.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache$(CURDIR)
lint: $(LINTERS)
	.tools/bin/golangci-lint run --allow-parallel-runners --build-tags e2e,slow,manual ./...
	.tools/bin/regal lint policy/rego examples/rules

# With -trimpath, the other systems' packages are compiled once for this and for dist.
check: $(OPA)
	go vet -tags e2e,slow ./...
	GOOS=darwin GOARCH=arm64 go vet -trimpath -tags e2e,slow ./...
	GOOS=windows GOARCH=amd64 go vet -trimpath -tags e2e,slow ./...
	$(OPA) check --strict --schema policy/rego/remit/schema policy/rego examples/rules

plugin: $(JS_TOOLS) build
	$(WITH_NODE) .tools/js/node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --skipLibCheck \
		--module nodenext --lib es2023 --typeRoots .tools/js/node_modules/@types --types node \
		internal/plugin/install/files/*.js internal/plugin/install/jstest/sdk.d.ts internal/plugin/install/jstest/*.mjs scripts/recorder/*.mjs
	$(WITH_NODE) node --test internal/plugin/install/jstest/*.test.mjs

page: $(JS_TOOLS)
	$(WITH_NODE) .tools/js/node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --skipLibCheck \
		--target es2024 --lib es2024,dom internal/render/audit_page/*.js
	$(WITH_NODE) .tools/js/node_modules/.bin/tsc --project internal/api/web
	$(PRETTIER) --check $(PAGE_SCRIPTS)
	! LC_ALL=C.UTF-8 grep -nE '.{121}' $(PAGE_SCRIPTS)

page-format: $(JS_TOOLS)
	$(PRETTIER) --write $(PAGE_SCRIPTS)

web-libraries: $(JS_TOOLS)
	scripts/web-libraries .tools/js/node_modules

# Go's test cache cannot see OpenClaw or the engine change.
e2e:
	go test -tags e2e -count=1 -timeout 45m ./e2e/...

e2e-releases:
	for release in $(RELEASES); do scripts/openclaw install $$release || exit; done
	CI=true REMIT_TEST_RELEASES="$(RELEASES)" go test -tags e2e -count=1 -timeout 60m -v \
		-run '^Test(PluginGatesEachRelease|TheKernelHoldsAConfinedAgent|OpenClawsDoctorFinishesWithRemitInside)$$' ./e2e

bench: $(SRT)
	REMIT_BENCH_SRT="$(CURDIR)/$(SRT)" go test -tags e2e -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench

fuzz:
	scripts/fuzz $(FUZZTIME)

generate:
	go generate ./...

dist: $(GORELEASER)
	scripts/dist $(GORELEASER) $(TARGETS)

# One target for each system: each one costs minutes from a cold cache.
install-test: TARGETS ?= linux_$(shell go env GOARCH) darwin_arm64 windows_amd64
install-test: dist
	scripts/install-test

api: $(APIDIFF)
	scripts/api check $(APIDIFF)

api-record: $(APIDIFF)
	scripts/api record $(APIDIFF)

tools: downloads $(OPA) $(APIDIFF)

# The tools that need no compiling.
downloads: $(LINTERS) $(JS_TOOLS) $(GORELEASER)

$(LINTERS):
	micromamba $(if $(wildcard .tools/conda-meta),install,create) --quiet --yes --prefix "$(CURDIR)/.tools" \
		--channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) regal=$(REGAL_VERSION)
	touch $@

# After the linters, because micromamba creates no prefix in a folder that has files.
$(JS_TOOLS): | $(LINTERS)
	micromamba $(if $(wildcard .tools/js/conda-meta),install,create) --quiet --yes --prefix "$(CURDIR)/.tools/js" \
		--channel conda-forge nodejs=$(NODE_VERSION)
	$(WITH_NODE) npm install --prefix .tools/js --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
		--loglevel=error typescript@$(TYPESCRIPT_VERSION) prettier@$(PRETTIER_VERSION) @types/node@$(NODE_TYPES_VERSION) \
		lit-html@$(LIT_HTML_VERSION) sortablejs@$(SORTABLE_VERSION) @types/sortablejs@$(SORTABLE_TYPES_VERSION)
	touch $@

$(SRT): | $(LINTERS)
	micromamba create --quiet --yes --prefix "$(abspath $(@D)/..)" --channel conda-forge nodejs=$(NODE_VERSION) socat ripgrep
	PATH="$(abspath $(@D)):$$PATH" npm install --global --prefix "$(abspath $(@D)/..)" --ignore-scripts --no-audit --no-fund \
		--loglevel=error @anthropic-ai/sandbox-runtime@$(SRT_VERSION)

$(OPA): | $(LINTERS)
	GOBIN="$(CURDIR)/$(dir $@)" go install $(OPA_MODULE)@$(OPA_VERSION)

$(GORELEASER): | $(LINTERS)
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(@:/bin/goreleaser=)" --channel conda-forge goreleaser=$(GORELEASER_VERSION)

$(APIDIFF): | $(LINTERS)
	GOBIN="$(CURDIR)/$(dir $@)" go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
