package bench

// Setup says where things are.
type Setup struct {
	CLI string
	// Loader, TensorBoard and Python return the paths of the peers, and install them when they are first needed.
	Loader, TensorBoard, Python func() (string, error)
	BrowserEnv                  []string
	// Dir keeps the inputs between runs.
	Dir string
	// Filter is a table, perhaps followed by a slash and an input, or else a folder of the user's. "" is all but "scale".
	Filter string

	// rounds is that of the table in hand.
	rounds int
}
