package budget

// A Task is a kind of work that may be given up, in the words of the report.
type Task string

// The tasks.
const (
	Search    Task = "a search for a witness"
	Checking  Task = "applying a rule"
	Proof     Task = "a proof of dead code"
	Reading   Task = "reading a file's output as YAML"
	Layout    Task = "trying a doubtful line of output"
	Parsing   Task = "parsing a large file that the defaults leave alone"
	Tracing   Task = "tracing random values to the output"
	Iteration Task = "running a costly loop again on what a user would add"
	KeyUsage  Task = "finding the values that nothing reads"
	Comparing Task = "comparing two versions of an object"
	GivenKey  Task = "telling whether a given key is read"
)

// A Ledger counts what was given up, so that "no findings" never means "did not look".
type Ledger struct {
	Abandoned map[Task]int
}

// GiveUp notes that one task ended with its question open.
func (l *Ledger) GiveUp(task Task) {
	if l.Abandoned == nil {
		l.Abandoned = map[Task]int{}
	}
	l.Abandoned[task]++
}
