package app

// ProjectAt returns the project tied to the repository that holds dir, or "".
func (a *App) ProjectAt(dir string) string { return a.Config.Repositories[dir] }
