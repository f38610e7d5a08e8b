#!/usr/bin/env bash
# Usage: scripts/dist.sh VERSION OS/ARCH...
# Replaces dist/ with one archive for each platform, and their checksums.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $# -lt 2 || ! $1 =~ ^[A-Za-z0-9._+-]+$ ]]; then
	echo "usage: $0 VERSION OS/ARCH..." >&2
	exit 2
fi
version=$1
shift

rm -rf dist
mkdir dist
for platform in "$@"; do
	os=${platform%/*} arch=${platform#*/}
	name=chartvet_${version}_${os}_${arch}
	echo "$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
		go build -trimpath -ldflags "-s -w -X main.stampedVersion=$version" -o "dist/$name/" ./cmd/chartvet
	for document in README.md LICENSE docs; do
		if [[ -e $document ]]; then cp -R "$document" "dist/$name/"; fi
	done
	if [[ $os == windows ]]; then
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum chartvet_* >checksums.txt
else
	shasum -a 256 chartvet_* >checksums.txt # macOS
fi
