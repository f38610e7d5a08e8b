#!/bin/sh
# Helm runs this when it installs or updates the plug-in.
set -eu

if ! command -v go >/dev/null; then
	echo "chartvet: the Helm plug-in is built from source, which needs Go on the PATH" >&2
	exit 1
fi
cd "$HELM_PLUGIN_DIR"
go build -o bin/ ./cmd/chartvet
