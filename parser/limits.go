package parser

import (
	"fmt"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/helmyaml"
)

// The limits are listed in docs/limits.md.
const (
	maxChartSize    = 100 * bounded.MiB // as in Helm
	maxTemplateSize = 5 * bounded.MiB   // as in Helm 3
	maxYAMLSize     = helmyaml.MaxSize
	maxIgnoreSize   = 16 * bounded.KiB

	maxTemplatesSize = 32 * bounded.MiB
	maxActionsSize   = 6 * bounded.MiB
	maxSchemasSize   = 8 * bounded.MiB

	maxFiles        = 10_000
	maxLinks        = 1000
	maxSubcharts    = 500
	maxSubchartNest = 10
	maxSubschemas   = 15_000
	maxValues       = helmyaml.MaxValues
)

// A quota is a limit that a chart shares with all its dependencies.
type quota[N ~int] struct {
	what        string
	limit, used N
}

// spend fails once the limit is passed. file is where that happens.
func (q *quota[N]) spend(file string, amount N) error {
	if amount > q.limit-q.used {
		return fmt.Errorf("%s: the chart passes the limit of %v %s", file, q.limit, q.what)
	}
	q.used += amount
	return nil
}

type quotas struct {
	size, yaml, templates, actions, schemas quota[bounded.Size]
	files, links, subcharts                 quota[int]
}

func newQuotas() quotas {
	return quotas{
		size:      quota[bounded.Size]{what: "in all, with its archives unpacked", limit: maxChartSize},
		yaml:      quota[bounded.Size]{what: "of values, manifests and lock files", limit: maxYAMLSize},
		templates: quota[bounded.Size]{what: "of templates", limit: maxTemplatesSize},
		actions:   quota[bounded.Size]{what: "within {{ and }}", limit: maxActionsSize},
		schemas:   quota[bounded.Size]{what: "of schemas", limit: maxSchemasSize},
		files:     quota[int]{what: "files and folders", limit: maxFiles},
		links:     quota[int]{what: "symbolic links", limit: maxLinks},
		subcharts: quota[int]{what: "subcharts", limit: maxSubcharts},
	}
}
