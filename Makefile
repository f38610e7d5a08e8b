# build, test, example, docs, tables, scaling and conformance need only Go.
# For bench, lint, vsix and integration, .ci/install-tools puts the other programs into .tools/.
export PATH := $(CURDIR)/.tools/main/bin:$(PATH)

# golangci-lint caches results with absolute paths, so a shared cache replays those of other checkouts, even of deleted ones.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

# A folder with charts anywhere below it. Tests run in their package's folder, so they get it as an absolute path.
CHARTS ?=
charts = $(if $(CHARTS),charts=$$(CDPATH= cd "$(CHARTS)" && pwd) && CHARTS="$$charts")

# A folder of git clones that hold charts. With it, conformance also checks 'chartvet diff' on their last commits.
REPOSITORIES ?=

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

HELM3 ?= $(CURDIR)/.tools/helm3/bin/helm
HELM4 ?= $(CURDIR)/.tools/main/bin/helm

# Folders with kube-apiserver and etcd.
KUBE_BIN ?= $(CURDIR)/.tools/kube/bin
KUBE_OLDEST_BIN ?= $(CURDIR)/.tools/kube-oldest/bin

# The extension is built with the Node.js that comes with code-server, or else with the PATH's, which must be 22.18 or later.
NPM = PATH="$(CURDIR)/.tools/vscode/bin:$$PATH" npm --prefix editors/vscode

.PHONY: build test lint docs tables example bench scaling conformance dist npm-packages vsix integration integration-vscode clean

build:
	go build -o bin/ ./cmd/chartvet

# The property tests get one seed, so that a run repeats. RAPID_SEED=0 draws a new one.
RAPID_SEED ?= 1

test:
	RAPID_SEED=$(RAPID_SEED) go test ./...

lint: npm-packages
	go vet -tags integration ./...
	@# env makes GNU make before 4.3 search the PATH that is set above.
	env golangci-lint run
	env shellcheck .ci/* scripts/*
	$(NPM) run lint

docs: build
	bin/chartvet rules --markdown > docs/rules.md

# Downloads the source of each Kubernetes minor, and of the projects whose custom resources are bundled.
tables:
	go generate ./analyzer/internal/kube/schema

# The chart has faults on purpose.
example: build
	bin/chartvet check --fail-on never testdata/example

# Each figure is the best of three runs. Without helm on the PATH, or HELM=program, the comparison is skipped.
bench:
	$(charts) go test ./internal/bench -v -bench 'BesideHelm|OneRun|Releases|Diff' -benchtime 3x -timeout 60m

scaling:
	go test ./internal/bench -bench Scaling -benchtime 3x

conformance:
	$(if $(CHARTS),,$(error name a folder of charts: make conformance CHARTS=dir))
	$(charts) REPOSITORIES="$(if $(REPOSITORIES),$(abspath $(REPOSITORIES)))" go test ./analyzer/internal/oracle -run Conformance -count=1 -v -timeout 120m

dist:
	scripts/dist.sh "$(VERSION)" $(PLATFORMS)

npm-packages: editors/vscode/node_modules/.package-lock.json

editors/vscode/node_modules/.package-lock.json: editors/vscode/package-lock.json
	$(NPM) ci --prefer-offline --no-audit --no-fund

vsix: npm-packages
	mkdir -p bin
	$(NPM) run package -- --out "$(CURDIR)/bin/chartvet.vsix"

# It leaves a screenshot in bin/vscode.png, of which docs/vscode.png is a copy. CHROMIUM=program names the browser.
integration-vscode: build vsix
	$(NPM) test

# The tests build without a network, so the modules come first.
integration: integration-vscode
	go mod download
	HELM3="$(HELM3)" HELM4="$(HELM4)" go test -tags integration ./integration -count=1 -timeout 30m
	HELM3="$(HELM3)" go test -tags integration ./analyzer/internal/oracle -run Helm3 -count=1
	HELM4="$(HELM4)" KUBE_BIN="$(KUBE_BIN)" KUBE_OLDEST_BIN="$(KUBE_OLDEST_BIN)" go test -tags integration ./analyzer/... -run APIServer -count=1 -timeout 30m

clean:
	rm -rf bin dist editors/vscode/out
