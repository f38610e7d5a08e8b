# build, test, example, docs, bench and conformance need only Go.
# For lint and integration, .ci/install-tools puts the other programs into .tools/.
export PATH := $(CURDIR)/.tools/main/bin:$(PATH)

# A folder with charts anywhere below it. Tests run in their package's folder, so they get it as an absolute path.
CHARTS ?=
charts = $(if $(CHARTS),charts=$$(CDPATH= cd "$(CHARTS)" && pwd) && CHARTS="$$charts")

.PHONY: build test lint docs example bench conformance clean

build:
	go build -o bin/ ./cmd/chartvet

test:
	go test ./...

lint:
	go vet ./...
	env golangci-lint run
	env shellcheck .ci/*

docs: build
	bin/chartvet rules --markdown > docs/rules.md

# The chart has faults on purpose.
example: build
	bin/chartvet check --fail-on never testdata/example

bench:
	$(charts) go test ./analyzer -run '^$$' -bench '^BenchmarkCheck$$'

conformance:
	$(if $(CHARTS),,$(error name a folder of charts: make conformance CHARTS=dir))
	$(charts) go test ./analyzer/internal/oracle -run Conformance -count=1 -v -timeout 60m

clean:
	rm -rf bin dist
