name: chartvet
description: Check Helm charts on every branch, for all values, Kubernetes versions and Helm versions
branding:
  icon: check-circle
  color: blue

inputs:
  command:
    description: "'check' reports faults. 'diff' reports what an upgrade from the base does, and needs fetch-depth: 0 in the checkout."
    default: check
  base:
    description: The commit that 'diff' takes the old charts from. The default is the base branch of the pull request.
  paths:
    description: Charts, or folders with charts below them, one on each line. 'diff' takes only one.
    default: .
  kube-version:
    description: Kubernetes versions, as for --kube-version.
  helm-version:
    description: Helm versions, as for --helm-version.
  fail-on:
    description: The lowest severity that fails the step, as for --fail-on.
  args:
    description: More arguments for the command, one on each line and without quotes.
  upload-sarif:
    description: Whether to send the findings to code scanning, which needs the permission security-events:write.
    default: "false"
  category:
    description: The code scanning category. Each use in one repository needs its own.
    default: chartvet
  executable:
    description: A chartvet that is already installed. Without one, the action sets up Go and builds itself.

outputs:
  sarif-file:
    description: The path of the SARIF report. It is empty if some input could not be analysed.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - if: inputs.executable == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # its key can only come from files in the workspace
    - id: check
      shell: bash
      # Inputs travel in the environment, where no shell reads them as code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_HELM_VERSION: ${{ inputs.helm-version }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_EXECUTABLE: ${{ inputs.executable }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
