package analyzer

import (
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
)

// An Analysis is a report together with what was learnt on the way. It is not safe for concurrent use.
type Analysis struct {
	Report  Report
	finder  *witness.Finder
	objects objects.Index
}
