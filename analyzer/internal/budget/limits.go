package budget

// Evaluation, in steps. One step takes one or two hundred nanoseconds.
const (
	// Analysis is for all work on one input, so that many pieces cannot add up to a hang.
	Analysis = 20_000_000
	// Evaluation is for all files of a chart. Those that come after it has run out are degraded.
	Evaluation = 10_000_000
	// File is for one file with its helpers. The calls that come after it has run out are not followed.
	File = 2_000_000
	// Transparent is the most for a file whose writes later files can reason about. Those of a costlier one are opaque.
	Transparent = 300_000
	// Activation is for one run of a file or a helper, without the helpers that it calls.
	Activation = 400_000
	// Replay is for a whole run on fixed inputs, where the only work is Helm's own.
	Replay = 5_000_000
	// Model is for a function on symbolic collections. Past it, an opaque term stands in for the result.
	Model = 8_000
	// Truth is for joining the guards of a value's parts. Past it, the value is opaque.
	Truth = 30_000
	// Function is for one call of a real function. The result of a costlier one is unknown.
	Function = 200_000
	// RepeatedIteration is the most for an iteration on a made-up element that is followed by a second, as it has changed something.
	RepeatedIteration = 20_000
	// CheapIteration is the most for an iteration that is repeated only because a second one may not suit the layout.
	CheapIteration = 2000
	// LastIteration is the most for one, or later runs of its loop get no made-up elements. What it writes would multiply their work.
	LastIteration = 25_000
	// HugeIteration is the same for one on an element of the defaults.
	HugeIteration = 150_000
	// Bulk is the work on large data, such as a chart's CRDs, that counts against no file.
	Bulk = 4_000_000
	// Bulky is from how many steps on data is large.
	Bulky = 16 << 10
)

// What work costs.
const (
	// BytesPerStep is how much text costs one step, and counts as one part of a value.
	BytesPerStep = 64
	// ParsedPerStep is the same for parsing it.
	ParsedPerStep = 8
	// StepsPerParse is for starting the YAML parser.
	StepsPerParse = 50
	// StepsPerIteration is for the memory of one, before it is made.
	StepsPerIteration = 8
	// StepsPerHavoc is for the memory of one unknown map.
	StepsPerHavoc = 8
	// StepsPerPart is for evaluating one part of a value in an assignment.
	StepsPerPart = 4
	// StepsPerFile is for looking through a file of a replay.
	StepsPerFile = 32
	// StepsPerMergedValue allows for the several copies that Helm makes.
	StepsPerMergedValue = 16
	// MatchesPerStep is how many pairs of a pattern's instruction and a byte take as long as a step.
	MatchesPerStep = 50
)

// The size of guards and values. Sharing makes it cheap to build one that is huge once written out.
const (
	// ConditionNodes is how large the guard of a condition may be. A larger one gets an atom of its own.
	ConditionNodes = 120
	// ValueNodes is the same for a guard inside a value.
	ValueNodes = 48
	// PickNodes is the same for a guard that goes into each part of a value.
	PickNodes = 12
	// Forms is how many alternatives a value may have. With more, it is opaque.
	Forms = 48
	// MapForms is how many maps a value may be. With more, they are taken as one, which is no longer shared.
	MapForms = 4
	// Cases is on how many combinations of alternatives one function is run.
	Cases = 32
	// RelatedTests is how many bounds on one number or version are related to each other.
	RelatedTests = 24
	// NamedKeys is how large a map may be for a computed key to be tried against each of its keys.
	NamedKeys = 16
	// Text bounds a string, in bytes.
	Text = 16 << 20
	// Parts bounds a plain list or map.
	Parts = 500_000
	// SlowText, in bytes, keeps a search or a branch from parsing large files, such as CRDs, that Helm would not have touched.
	SlowText = 64 << 10
	// MapDepth stops the merging of a map that contains itself.
	MapDepth = 64
)

// Loops and recursion.
const (
	// DefaultIterations bounds those over a computed default, which are only there to reach more of it.
	DefaultIterations = 64
	// InventedItems is how long a list a witness will make up for an index.
	InventedItems = 4
	// Reentries is how often a recursion is followed when inputs decide whether it goes on.
	Reentries = 2
	// Nesting is Helm's own limit on nested includes of one name.
	Nesting = 1001
	// Visits is how many different guards of one condition are kept, for editors.
	Visits = 4
)

// Proofs.
const (
	// OneProof is the steps for one definition on any input. Past it, the proof is tried without following calls.
	OneProof = 25_000
	// Proofs is the steps for all proofs about a chart. Past it, none follows calls.
	Proofs = 100_000
	// LoneProof is the steps for one that follows none.
	LoneProof = 100_000
	// Shapes is for how many differently built arguments of one helper a proof is made. With more, the argument is wholly unknown.
	Shapes = 8
	// Havocs bounds the iterations that look for everything which a loop's body changes.
	Havocs = 5
)

// Reading output as YAML. What is past a limit is a hole.
const (
	// Tree is the steps for one file.
	Tree = 1_000_000
	// Queries is the steps for the questions about it.
	Queries = 300_000
	// Decoding is the steps for one call of fromYaml.
	Decoding = 50_000
	// LineSplits is on how many guards the start of one line may depend.
	LineSplits = 6
	// Spellings is how many texts of one scalar are told apart.
	Spellings = 24
	// Word is the longest scalar, in bytes, that is put together to be compared with others.
	Word = 512
	// Indentation is the widest that is followed.
	Indentation = 200
)

// Trying doubts about output in concrete assignments.
const (
	// Trials is the steps for a chart.
	Trials = 1_000_000
	// FileTrials is the steps for one file.
	FileTrials = 70_000
	// TrialsPerPlace is how many are made for one line.
	TrialsPerPlace = 3
	// Examples is how many of the chart's are looked at for one input.
	Examples = 8
	// BrokenLines is how many lines of one file are followed up as syntax errors. Each hides the rest of its document.
	BrokenLines = 8
	// Joints is how many trim markers before a syntax error are tried as its cause.
	Joints = 4
	// SketchRounds is how many proposals are made for one assignment.
	SketchRounds = 24
)

// The search for witnesses.
const (
	// Goal is the steps for one, and for all faults at one node.
	Goal = 20_000
	// Waste is how much the searches that find nothing may spend on a chart before Goal shrinks to a quarter, each time.
	Waste = 30_000
	// SmallGoal is the least that Goal comes down to.
	SmallGoal = 1_000
	// Demands is the steps for each attempt at an input that the chart accepts.
	Demands = 60_000
	// Rounds is how many proposals are made for one.
	Rounds = 120
	// Replays is how many of those are run.
	Replays = 4
	// Settings is how many are tried for one literal.
	Settings = 200
	// Hints is how many constants of a term are tried as values.
	Hints = 8
	// InventedDepth is how deep a made-up structure goes.
	InventedDepth = 4
	// FaultsPerPlace is how many of the faults at one node are searched for.
	FaultsPerPlace = 24
	// OrdersPerPlace is the same for a random order of keys.
	OrdersPerPlace = 3
)

// Testing a witness against values.schema.json. Past a limit, the schema accepts all values.
const (
	// Validation is for one. A step is about one subschema applied to one value.
	Validation = 500_000
	// Validations is for all.
	Validations = 5_000_000
	// PatternInstructions is for all the patterns of a schema, where a{1000} takes a thousand.
	PatternInstructions = 500_000
	// SchemaParts stops references that go in circles.
	SchemaParts = 32
)

// Rules.
const (
	// Rule is the steps for one, with its searches.
	Rule = 10_000_000
	// Volatiles is the steps for following random values through one file.
	Volatiles = 1_000_000
	// Usage is the steps for the walk over all values of a run.
	Usage = 2_000_000
	// Wordings is how many ways of one line an upgrade tells apart. Beyond, the line is equal only to one that is built alike.
	Wordings = 16
	// Comparison bounds the comparing of one object's lines.
	Comparison = 2_000_000
	// ReshapedKeys is how many keys are tried in the form that the old version gave them.
	ReshapedKeys = 30
	// Probes is on how many inputs the two versions of one object are rendered.
	Probes = 12
	// Cause bounds the search for the given value that causes one finding.
	Cause = 2_000_000
	// UnreadKeys is more than anyone will work through.
	UnreadKeys = 500
	// AbsentKeys bounds the comparisons of names. A chart that reads so many keys which it does not list has some that are near by chance.
	AbsentKeys = 100
	// Suspicions is the steps for confirming those of one rule about objects.
	Suspicions = 400_000
	// FileSuspicions is the part of that for one file, so that a huge workload does not starve the rest.
	FileSuspicions = 150_000
	// Conversions is how many suspicious ones of one text are followed up.
	Conversions = 100
	// Blanks is how many empty keys are filled in for one fault of an object. If it takes more, the user has yet to set the feature up.
	Blanks = 4
	// APIVersions is more than any kind has had.
	APIVersions = 16
	// Words is the steps for putting one guard into words.
	Words = 200_000
)
