package classify

// The features of an option. All folders share one weight per feature, so what
// is learnt on full folders carries over to small and new ones. A name counts
// for more where there is little else, so most have a twin for thin folders.
const (
	wordScore      = iota // the folder's SVM
	wordCentroid          // the likeness to its average note
	wordsInCommon         // and to the other folders', which only shows the author's habits
	wordsOfMachine        // the first two, as far as they rest on a machine's filings
	wordsUnopposed        // and as far as few other folders have notes to set against them
	nearCorrection        // the likeness to a note that a person moved there
	folderSize
	folderThin // 1 for an empty folder, towards 0 for a full one
	nameInSubject
	nameInProse
	nameEarly
	nameInCode
	nameOnFence
	namePart
	namePhrase
	nameReliability // how often notes that name the folder belong in it
	nameExpected    // it is not named, though its notes mostly name it
	thinNamed
	thinFamousName // a well-known tool's
	thinProperName // that, or written as a name and not as an everyday word
	thinOpensSubject
	thinInShortSubject // a short body need not repeat it
	thinProperInSubject
	thinInProse
	thinEarly
	thinOnFence
	thinRivalsNamed // other folders and tools
	thinOnlyTool
	thinHostNamed      // the language that the folder's framework is used in
	thinFrameworkNamed // and the reverse
	thinUnnamed        // a topic, unlike a tool, need not be named
	glossTerms
	noneOfThese
	noneAmongMany
	strangerNamed // a well-known tool that has no folder
	strangerEarly
	strangerOnFence
	textFeatures // those above need no embedding
)

const (
	meaningOfName = textFeatures + iota
	meaningOfThinName
	meaningRepeatsName // a name that is spelt out is not to count twice
	meaningCentroid
	meaningNearest
	allFeatures
)

// builtInWeights gives each feature's weight without and with embeddings, and
// how far a vault is expected to differ. They were fitted, as a vault's are,
// on vaults of every size cut from the collections that docs/measurements.md names.
var builtInWeights = [allFeatures]struct{ text, meaning, spread float64 }{
	wordScore:           {15.9, 13.3, 10},
	wordCentroid:        {15.9, 5.3, 10},
	wordsInCommon:       {-24, -13, 10},
	wordsOfMachine:      {-11.1, -11.2, 1.32},
	wordsUnopposed:      {-10, -4.5, 0.54},
	nearCorrection:      {25, 25, 0.6},
	folderSize:          {-0.1, 0.1, 0.12},
	folderThin:          {0, 0.3, 0.48},
	nameInSubject:       {0.1, -0.3, 0.36},
	nameInProse:         {-0.9, -1.3, 0.3},
	nameEarly:           {1.5, 1.3, 0.6},
	nameInCode:          {0.2, 0, 0.6},
	nameOnFence:         {-0.5, -0.3, 0.12},
	namePart:            {0.8, 0.3, 0.48},
	namePhrase:          {1.5, 1.3, 0.24},
	nameReliability:     {0.4, 0.3, 0.12},
	nameExpected:        {0.9, 1, 0.18},
	thinNamed:           {2.6, 2.6, 0.54},
	thinFamousName:      {0.4, 0.1, 0.24},
	thinProperName:      {1, 0.6, 0.18},
	thinOpensSubject:    {1.6, 1.7, 0.48},
	thinInShortSubject:  {4.2, 2.7, 0.54},
	thinProperInSubject: {-1.2, -1, 0.42},
	thinInProse:         {1.4, 1.5, 0.18},
	thinEarly:           {1.2, 1.1, 0.6},
	thinOnFence:         {1.5, 1.4, 0.18},
	thinRivalsNamed:     {-0.6, -0.2, 0.36},
	thinOnlyTool:        {0.4, 0.6, 0.42},
	thinHostNamed:       {2.6, 2.1, 0.24},
	thinFrameworkNamed:  {-0.7, -1, 0.54},
	thinUnnamed:         {1, 1, 0.42},
	glossTerms:          {3, 3, 0.42},
	noneOfThese:         {2, 3.1, 0.42},
	noneAmongMany:       {0.3, 0.5, 0.6},
	strangerNamed:       {0.1, 0.1, 0.24},
	strangerEarly:       {0.8, 0.7, 0.3},
	strangerOnFence:     {1.1, 1.1, 0.36},
	meaningOfName:       {0, 0.3, 0.12},
	meaningOfThinName:   {0, 0.5, 0.24},
	meaningRepeatsName:  {0, -0.3, 0.36},
	meaningCentroid:     {0, 3.9, 0.6},
	meaningNearest:      {0, 0.3, 0.36},
}

func folderPrior(embedded bool) []belief {
	prior := make([]belief, allFeatures)
	for i, w := range builtInWeights {
		prior[i] = belief{w.text, w.spread}
		if embedded {
			prior[i].weight = w.meaning
		}
	}
	if embedded {
		return prior
	}
	return prior[:textFeatures]
}
