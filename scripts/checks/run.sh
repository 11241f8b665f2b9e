#!/usr/bin/env bash
# Looks for dead code, and for faults in what would be published.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ -d scripts/checks/node_modules ] || npm ci --prefix scripts/checks --no-audit --no-fund
PATH=$PWD/scripts/checks/node_modules/.bin:$PATH
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

knip --no-progress
npm pack --silent --ignore-scripts --pack-destination "$folder" > /dev/null
publint run --strict "$folder"/*.tgz
attw --profile esm-only "$folder"/*.tgz
