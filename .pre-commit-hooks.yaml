- id: chartvet
  name: chartvet
  description: Check Helm charts on every branch, for all values, Kubernetes versions and Helm versions.
  entry: chartvet check
  language: golang
  minimum_pre_commit_version: 3.0.0
  files: (^|/)([^/]*\.ya?ml|[^/]*values[^/]*\.json|\.helmignore|\.chartvet[^/]*|(templates|charts|crds)/.*)$
  # A change to one file can break another, so whole charts, environments and releases are checked.
  pass_filenames: false
