package wording

// Untuned is the note on a method whose step size a comparison did not search.
func Untuned(method string) string {
	return "The step size of " + method + " was not searched, because each try would decompose a large Jacobian several times. " +
		"Among the best step sizes it stands at the given one, so another may be faster; a sweep of lr can find it."
}
