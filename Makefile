export CGO_ENABLED := 0
export REGAL_DISABLE_VERSION_CHECK := 1

GOLANGCI_LINT_VERSION := 2.12.2
REGAL_VERSION := 0.39.0
FUZZTIME ?= 5s

LINTERS := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)-regal-$(REGAL_VERSION)
# Naming a version keeps the opa command's own dependencies out of go.mod.
OPA_MODULE := github.com/open-policy-agent/opa
OPA = go run $(OPA_MODULE)@$(shell go list -m -f '{{.Version}}' $(OPA_MODULE))

.PHONY: build test lint check e2e fuzz tools generate

build:
	go build -o bin/ ./cmd/remit

test:
	go test ./...

lint: tools
	.tools/bin/golangci-lint run --allow-parallel-runners ./...
	.tools/bin/regal lint policy/rego

check:
	go vet -tags e2e ./...
	GOOS=darwin GOARCH=arm64 go vet -tags e2e ./...
	GOOS=windows GOARCH=amd64 go vet -tags e2e ./...
	$(OPA) check --strict --schema policy/rego/remit/schema/data.json policy/rego

# Go's test cache cannot see OpenClaw or the engine change.
e2e:
	go test -tags e2e -count=1 -timeout 20m ./e2e/...

fuzz:
	scripts/fuzz $(FUZZTIME)

generate:
	go generate ./...

tools: $(LINTERS)

$(LINTERS):
	micromamba $(if $(wildcard .tools/conda-meta),install,create) --quiet --yes --prefix "$(CURDIR)/.tools" \
		--channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) regal=$(REGAL_VERSION)
	touch $@
