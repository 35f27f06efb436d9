# Polls a static file server for the signed bundle. `serve.sh` starts OPA with this.
services:
  rules:
    url: ${HANDRAIL_BUNDLE_URL}

bundles:
  handrail:
    service: rules
    resource: bundle.tar.gz
    # The last good bundle is kept on disk, so a restart during an outage still decides.
    persist: true
    polling:
      min_delay_seconds: 30
      max_delay_seconds: 60
    # With a key named here, an unsigned bundle is refused too.
    signing:
      keyid: handrail

keys:
  handrail:
    algorithm: RS256

persistence_directory: ${HANDRAIL_OPA_STATE}

decision_logs:
  console: true
