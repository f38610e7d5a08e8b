# Users have files like this one, so it must always load with the same meaning.
version: 1
kubeVersion: ">=1.25 <1.32"
helmVersion: 3.10
values: [values.yaml]
apiVersions: [monitoring.coreos.com/v1]
exact: false
rules:
  dead-branch: error
  missing-dependency: off
exclude: [vendor/, "**/tests"]
customAPIs:
  - apiVersion: example.com/v1alpha1
    kind: Widget
    introduced: 1.20
    deprecated: 1.27
    removed: 1.30
    replacement: example.com/v1
overrides:
  - paths: [/charts/legacy-*]
    kubeVersion: 1.20
    exact: true
    rules:
      dead-branch: note
