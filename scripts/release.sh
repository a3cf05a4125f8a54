#!/bin/sh
# Builds release archives, Python wheels and their checksums in dist/VERSION, or in $DIST/VERSION.
# Usage: scripts/release.sh VERSION [OS/ARCH...]
# Needs go, tar, zip, shasum and python3 (3.11 or later).
set -eu

case ${1-} in
'' | [!0-9A-Za-z]* | *[!0-9A-Za-z.+_-]*)
	echo "usage: $0 VERSION [OS/ARCH...], as in $0 v1.0.0 linux/amd64" >&2
	exit 2
	;;
esac
version=$1
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}/$version"
out=$(cd "$DIST/$version" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' INT TERM
cd "$root"
export CGO_ENABLED=0 LC_ALL=C

# licences TITLE FOLDER [FIND OPTIONS...] prints the licence files below a folder, and fails if it has none.
licences() {
	title=$1 folder=$2
	shift 2
	files=$(cd "$folder" && find . "$@" -type f ! -name '*.go' ! -path '*/testdata/*' |
		grep -iE 'licen[cs]e|copying|notice|patents|/ttfs/README' | sort)
	if [ -z "$files" ]; then
		echo "$0: found no licence for $title in $folder" >&2
		exit 1
	fi
	echo "$files" | while IFS= read -r file; do
		printf '\n======== %s: %s ========\n\n' "$title" "${file#./}"
		cat "$folder/$file"
	done
}

# notices PROGRAM prints the licences of the Go runtime and of each module linked into the program.
notices() {
	echo "lacheck contains the following third-party software and fonts."
	licences "Go runtime and standard library $(go env GOVERSION)" "$(go env GOROOT)" -maxdepth 1
	go version -m "$1" >"$stage/build"
	awk '$1 == "dep" { print $2, $3 }' "$stage/build" | while read -r module release; do
		licences "$module $release" "$(go list -m -f '{{.Dir}}' "$module")"
		if [ "$module" = github.com/golang/freetype ]; then
			echo "lacheck uses this module under the FreeType License, and is based in part on the work of the FreeType Team."
		fi
	done
}

for target; do
	os=${target%/*} arch=${target#*/}
	name=lacheck-$version-$os-$arch
	mkdir "$stage/$name"
	GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/lacheck
	notices "$stage/$name"/lacheck* >"$stage/$name/THIRD-PARTY-NOTICES.txt"
	cp -R README.md CHANGELOG.md docs "$stage/$name"
	if [ "$os" = windows ]; then
		archive=$name.zip
		(cd "$stage" && zip -qrX "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -C "$stage" -czf "$stage/$archive" "$name"
	fi
	mv "$stage/$archive" "$out"
	echo "$out/$archive"
	python3 python/backend.py "$version" "$target" "$stage/$name"/lacheck* "$stage/$name/THIRD-PARTY-NOTICES.txt" "$out"
done

cd "$out"
shasum -a 256 lacheck-* >SHA256SUMS
echo "$out/SHA256SUMS"
