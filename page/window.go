package page

const (
	// windowRows is how many rows of a table are sent at a time.
	windowRows = 44
	// mostChoices bounds a drop-down list. The rest can be chosen from their charts, or from the table of runs.
	mostChoices = 300
)

// Window is the rows of a table that are in view.
type Window[T any] struct {
	Total int `json:"total"`
	First int `json:"first"`
	Rows  []T `json:"rows"`
}

func window[S, T any](s *Session, table string, items []S) ([]S, Window[T]) {
	first := max(0, min(s.windows[table], len(items)-windowRows))
	return items[first:min(first+windowRows, len(items))], Window[T]{Total: len(items), First: first, Rows: []T{}}
}
