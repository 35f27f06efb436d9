#!/bin/sh
# Starts one of the fleet's servers. Further arguments go to `opa run`.
set -eu
: "${HANDRAIL_BUNDLE_URL:?is the folder, on a file server, that holds bundle.tar.gz}"
: "${HANDRAIL_PUBLIC_KEY:?is the PEM file that verifies the bundle}"
: "${HANDRAIL_OPA_STATE:?is a folder for the last good bundle}"
: "${HANDRAIL_OPA_TOKEN:?is the bearer token that callers send}"

here=$(dirname "$0")
exec opa run --server \
  --config-file "$here/opa.yaml" \
  --set-file "keys.handrail.key=$HANDRAIL_PUBLIC_KEY" \
  --authentication token --authorization basic \
  "$@" "$here/system"
