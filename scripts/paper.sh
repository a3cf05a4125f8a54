#!/bin/sh
# Reproduces the published numbers of Ha and Kim (2022), and figures of their games, in a folder.
# Usage: scripts/paper.sh FOLDER
# Builds lacheck from this checkout, unless LACHECK names the program.
set -eu

if [ $# -ne 1 ]; then
	echo "usage: $0 FOLDER" >&2
	exit 2
fi
out=$1
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [ -z "${LACHECK-}" ]; then
	LACHECK=$scratch/lacheck
	go build -C "$(dirname "$0")/.." -o "$LACHECK" ./cmd/lacheck
fi

# Eq. 10 depends on A only through its extreme singular values, here those of the authors' draws.
extremes() { echo "A = diag([$1, $2]); min x[2] max y[2]: x' * A * y"; }
eq10=$(extremes 1.4629746556141772 0.583981735103817)
# The proximal point method's interval depends on the smallest alone.
smallest() { echo "min x max y: $1*x*y"; }
# A map with the eigenvalues a ± ib, for the rows that start from the notebooks' eigenvalues.
rotation() { echo "a = $1; b = $2; step x: a*x - b*y; step y: b*x + a*y"; }

# analyze NAME FLAGS... writes the whole analysis as text and as LaTeX, and keeps its cells.
analyze() {
	name=$1
	shift
	"$LACHECK" analyze "$@" >"$out/$name.txt"
	"$LACHECK" analyze "$@" --format latex >"$out/$name.tex"
	"$LACHECK" analyze "$@" --format csv --digits 10 >"$scratch/$name.csv"
}

# cell NAME COLUMN [N] prints the N-th number in a column of that analysis.
cell() { awk -F, -v column="$2" -v n="${3-1}" '$3 == column && $4 != "" && ++seen == n { print $4 }' "$scratch/$1.csv"; }

# interval NAME PUBLISHED FLAGS...
interval() {
	name=$1 published=$2
	shift 2
	analyze "$name" "$@"
	echo "| $name | $published | $(cell "$name" β1), $(cell "$name" β2) |"
}

# bounds NAME COLUMN PUBLISHED... has a row for each period of that analysis.
bounds() {
	name=$1 column=$2 row=0
	shift 2
	for published; do
		row=$((row + 1))
		echo "| $name | $(cell "$name" k $row) | $column | $published | $(cell "$name" "$column" $row) |"
	done
}

{
	echo "| Case | Published (β1, β2) | lacheck |"
	echo "| --- | --- | --- |"
	interval eq9-gd "0.91, 176.08" --example nonlinear --k 5,19,89,173
	interval eq10-gd "6.09, 37.514" -e "$eq10" --k 5,15,35
	interval eq10-pp-other-draw "1, 97.95" -e "$(smallest 0.5847105979919434)" --method pp
	interval appendix-pp "1, 1442.94" -e "$(smallest 0.04243010516970323)" --method pp
	interval eq9-eg-notebook "3.0837, 166.7543" \
		-e "r = 0.9982832074165344; t = 0.03335302695631981; $(rotation 'r*cos(t)' 'r*sin(t)')"
	interval eq10-eg-notebook "20.31, 76.16" -e "$(rotation '1 - b' 0.1*0.5847105979919434)"
	interval appendix-eg-notebook "302.85, 1108.05" -e "$(rotation '1 - b' 0.1*0.04243010516970323)"
	interval eq9-eg none --example nonlinear --method eg
	interval eq10-eg none -e "$eq10" --method eg
	echo
	echo "| Case | k | Bound | Published | lacheck |"
	echo "| --- | --- | --- | --- | --- |"
	bounds eq9-gd "α below" 0.81760 0.95048 0.97734 0.35259
	bounds eq10-gd "α below" 0.7912922703 0.8993097944 0.4629918667
	analyze eq10-pp -e "$eq10" --method pp --k 5
	bounds eq10-pp "α above" 0.2013678604
} >"$out/published.md"

# draw NAME "FIGURE..." FLAGS...
draw() {
	name=$1 figures=$2
	shift 2
	for figure in $figures; do
		"$LACHECK" plot "$figure" "$@" -o "$out/$name-$figure.svg"
	done
}

# run NAME METHOD START ALPHA draws one of the paper's runs on Eq. 9.
run() { draw "$1" "trajectory distance" --example nonlinear --method "$2" --from "$3" --k 50 --alpha "$4" --steps 1500; }

for method in gd eg; do
	draw "eq9-$method" "eigenvalues plane" --example nonlinear --method $method
done
for method in gd pp eg; do
	draw "eq10-$method" "eigenvalues plane" --example bilinear --method $method
done
run eq9-gd gd x=2.5,y=-1 0.3
run eq9-gd-momentum 'gd(momentum=-0.2)' x=2.5,y=-1 0.3
run eq9-eg eg x=1.8,y=-1.2 0.7
run eq9-gd_alt-momentum 'gd_alt(momentum=-0.9)' x=1.8,y=-1.2 0.7

cat "$out/published.md"
