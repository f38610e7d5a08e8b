# Only this older form, with no further keys, loads in both Helm 3 and Helm 4.
name: vet
version: 0.1.0
usage: check charts on every branch, for all values and Kubernetes versions
description: Runs chartvet, a static analyser for Helm charts.
command: $HELM_PLUGIN_DIR/bin/chartvet
hooks:
  install: sh "$HELM_PLUGIN_DIR/scripts/build-plugin.sh"
  update: sh "$HELM_PLUGIN_DIR/scripts/build-plugin.sh"
