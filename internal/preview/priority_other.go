//go:build !linux

package preview

// lowerPriority does nothing where a priority belongs to the whole process.
func lowerPriority() {}
