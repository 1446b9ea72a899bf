package page

// viewCache holds what the tabs beside the ranking have worked out.
type viewCache struct{}
