package engine

// OpenUnchanged opens a file of the workspace, unless it has changed since it was listed.
func (w *Workspace) OpenUnchanged(name string) (*Opened, error) {
	return w.fileAt(name).openUnchanged(name)
}
