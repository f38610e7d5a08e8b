- id: chartvet
  name: chartvet
  description: Check Helm charts on every branch, for all values, Kubernetes versions and Helm versions.
  entry: chartvet check
  language: golang
  minimum_pre_commit_version: 3.0.0
  files: (^|/)(Chart\.yaml|requirements\.yaml|values[^/]*\.(ya?ml|json)|\.helmignore|\.chartvet[^/]*|(templates|charts|crds)/.*)$
  # A change to one file can break another, so whole charts are checked.
  pass_filenames: false
