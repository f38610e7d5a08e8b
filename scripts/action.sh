#!/usr/bin/env bash
# The step of action.yml that runs chartvet.
set -euo pipefail

refuse() {
	echo "chartvet: $1" >&2
	exit 2
}

base=$INPUT_BASE
case $INPUT_COMMAND in
check) [[ -z $base ]] || refuse "the input 'base' needs 'command: diff'" ;;
diff)
	base=${base:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
	[[ -n $base ]] || refuse "this is no pull request, so the input 'base' must name the commit to compare with"
	;;
*) refuse "the input 'command' is neither check nor diff" ;;
esac

scratch=$(mktemp -d "$RUNNER_TEMP/chartvet.XXXXXX")
sarif=$scratch/chartvet.sarif

chartvet=$INPUT_EXECUTABLE
if [[ -z $chartvet ]]; then
	go build -C "$GITHUB_ACTION_PATH" -o "$scratch/" ./cmd/chartvet
	chartvet=$scratch/chartvet
fi

args=("$INPUT_COMMAND" --format github --output "sarif=$sarif")

# An empty input adds no flag, which would outrank .chartvet.yaml.
add_flag() {
	if [[ -n $2 ]]; then args+=("$1=$2"); fi
}

add_lines() {
	local line
	while read -r line; do
		if [[ -n $line ]]; then args+=("$line"); fi
	done <<<"$1"
}

add_flag --since "$base"
add_flag --kube-version "$INPUT_KUBE_VERSION"
add_flag --helm-version "$INPUT_HELM_VERSION"
add_flag --fail-on "$INPUT_FAIL_ON"
add_lines "$INPUT_ARGS"
args+=(--)
add_lines "$INPUT_PATHS"

status=0
"$chartvet" "${args[@]}" || status=$?

# Uploading a partial report would close the alerts of the charts that it lacks.
if [[ $status -le 1 ]]; then
	echo "sarif-file=$sarif" >>"$GITHUB_OUTPUT"
fi
exit "$status"
